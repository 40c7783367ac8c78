"""Given / when / then, for every game's rule tests."""

import json
import os
import re
import tomllib
from contextlib import closing
from pathlib import Path
from typing import ClassVar

import pytest

from campaigns import shipped
from ledger.audit import verify
from ledger.campaign import Ledger
from ledger.core.entry import compact, digest
from ledger.errors import Refusal
from ledger.i18n import speaking
from ledger.inputs.setup import parse_setup
from ledger.intake.message import Terms
from projections.database.catching_up import catch_up, connect, tables_at
from projections.database.lookup import find_table, rows_of, turn_end
from projections.database.projection import Projection
from projections.database.record import tables_of
from projections.story import tell

ROOT = Path(__file__).parent.parent


def maps_to_try(made, *published):
    """The names of maps that a test makes, and of others' maps if CAMPAIGN_TEST_MAPS names their folder."""
    return [*made, *published] if os.environ.get("CAMPAIGN_TEST_MAPS") else [*made]


def map_file(name, made, folder):
    if name not in made:
        return Path(os.environ["CAMPAIGN_TEST_MAPS"], name)
    (folder / name).write_text(made[name], encoding="utf-8")
    return folder / name


class Play:
    """A campaign in memory, with its public tables kept current as a real one's are."""

    made: ClassVar = []  # each is given to `check_tables` when its test ends

    def __init__(self, setup, folder=Path()):
        self.ledger = Ledger.in_memory(parse_setup(setup, folder))
        self.db = connect(None)
        self.made.append(self)

    @classmethod
    def example(cls, name, *, played=False):
        folder = shipped()[name]
        play = cls((folder / "campaign.toml").read_text(encoding="utf-8"), folder)
        if played:
            play((folder / "orders.txt").read_text(encoding="utf-8"))
        return play

    def __call__(self, *orders, dry_run=False):
        """Give orders, and return their receipt."""
        outcome = self.ledger.submit("\n".join(orders), Terms(again=True, dry_run=dry_run))
        if outcome.refusal:
            raise outcome.refusal
        told = [event for line in outcome.lines for event in tell(line, self.ledger.rules).events]
        return "\n".join([*told, outcome.stopped or ""]).strip()

    def refused(self, order, rule=None):
        """The message of a refusal, which must cite the rule and leave no trace."""
        before = self.ledger.head()
        with pytest.raises(Refusal) as caught:
            self.ledger.order(order)
        assert self.ledger.head() == before
        assert rule is None or caught.value.rule == rule, str(caught.value)
        return str(caught.value)

    @property
    def state(self):
        return self.ledger.game().state

    def rows(self, table, *, turn_ended=None, **where):
        catch_up(self.db, self.ledger)
        db = self.db if turn_ended is None else tables_at(self.ledger, turn_end(self.db, turn_ended))
        rows = rows_of(db, find_table(self.ledger.opened.rules, table))
        return [row for row in rows if all(row[key] == value for key, value in where.items())]

    def row(self, table, **where):
        (row,) = self.rows(table, **where)
        return row

    def tables(self, *, rebuilt=False):
        catch_up(self.db, self.ledger)
        db = tables_at(self.ledger, self.ledger.head()[0]) if rebuilt else self.db
        return self._all_rows(db)

    def check_tables(self):
        """Tables that were kept current after every single entry are the same as rebuilt ones."""
        ledger = self.ledger
        newest = ledger.head()[0]
        game, voided = ledger.public_game(1), ledger.voided(newest)
        with closing(tables_at(ledger, 1)) as running, closing(tables_at(ledger, newest)) as rebuilt:
            (built_by,) = rebuilt.execute("SELECT built_by FROM campaign").fetchone()
            with speaking(game.state.language), running.atomic():
                for line in ledger.published(1):
                    Projection(running, game, voided, with_waypoints=False).run([line], built_by)
            assert self._all_rows(running) == self._all_rows(rebuilt)

    def _all_rows(self, db):
        return {table.name: list(rows_of(db, table)) for table in tables_of(self.ledger.opened.rules)}

    @property
    def lines(self):
        return list(self.ledger.published())

    @property
    def entries(self):
        return [json.loads(line) for line in self.lines]

    def events(self, kind):
        return [event for entry in self.entries for event in entry["events"] if event["type"] == kind]

    def audit(self):
        return verify(self.ledger.published)

    def check_expected(self, path):
        """Every row of an example's expected.toml."""
        for check in tomllib.loads(path.read_text(encoding="utf-8"))["check"]:
            for expected in check["rows"]:
                where = {key: None if value == "" else value for key, value in expected.items()}
                total = where.pop(check["sum"]) if "sum" in check else None
                rows = self.rows(check["table"], turn_ended=check.get("turn"), **where)
                assert rows, (expected, self.rows(check["table"], turn_ended=check.get("turn")))
                assert total is None or sum(row[check["sum"]] for row in rows) == total


def rechained(entries):
    """Lines for edited entries, with the chain redone as a forger would."""
    lines = []
    for entry in entries:
        lines.append(compact(entry | {"prev": digest(lines[-1]) if lines else entry["prev"]}).encode())
    return lines


def audit_of(lines, head=None):
    return verify(lambda: iter(lines), head)


def without_hashes(text):
    """Text with every hash, seed and time blanked, to compare two campaigns."""
    return re.sub(r"[0-9a-f]{64}|\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", "*", text)
