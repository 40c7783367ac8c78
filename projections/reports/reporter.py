"""Putting a report together, and what a game adds to it."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import ClassVar

from sqlite_utils import Database

from ledger.campaign import Ledger
from ledger.core.model import Json
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.registry import PACKAGES
from projections.database.projector import projector_of
from projections.reports import sections
from projections.reports.document import Report, Section
from projections.reports.period import Period, turn_entries, usual_turn

BATTLE_OUTCOMES = {"open": N_("the battle goes on"), "repelled": N_("the attack is repelled")}


class Reporter:
    """A game's subclass is `REPORTER`, in the module of this package that is named after the game."""

    ENDED_TURN: ClassVar[str] = N_("{name}: report on turn {turn}")
    OPEN_TURN: ClassVar[str] = N_("{name}: turn {turn} so far")

    def __init__(self, ledger: Ledger, db: Database) -> None:
        self.ledger, self.db = ledger, db

    def period(self, turn: int | None, battle: int | None) -> Period:
        if battle is None:
            turn = usual_turn(self.db) if turn is None else turn
            return Period(self.ledger, self.db, turn_entries(self.db, turn), turn, None)
        numbers = self.battle_entries(battle)
        if not numbers:
            raise Refusal(self.no_battle(battle))
        (fought,) = self.db.execute("SELECT turn FROM entries WHERE n = ?", [numbers[-1]]).fetchone()
        if turn not in (None, fought):
            raise Refusal(_("Battle {battle} belongs to turn {turn}.", battle=battle, turn=fought))
        return Period(self.ledger, self.db, numbers, fought, battle)

    def report(self, period: Period) -> Report:
        name = period.campaign["name"]
        if period.battle is None:
            title = _(self.ENDED_TURN if period.is_over else self.OPEN_TURN, name=name, turn=period.turn)
            closing = [self.standings(period), sections.awaited(period)]
        else:
            title = _("{name}: battle {battle}", name=name, battle=period.battle)
            closing = (
                [sections.awaited(self.period(period.turn, None))] if self.is_open(period.battle) else []
            )
        return Report(
            title, [sections.story(period), *self.changes(period), *closing, sections.proofs(period)]
        )

    def changes(self, period: Period) -> list[Section]:
        """What the period changed, in the game's own terms."""
        raise NotImplementedError

    def standings(self, period: Period) -> Section:
        # The earlier state first: it leaves a snapshot, from which the later one carries on.
        before = self.standings_before(period)
        after = projector_of(period.game.rules_name).standings(period.game.state)
        return sections.standings(list(map(self.worded, before)), list(map(self.worded, after)))

    def worded(self, row: Json) -> Json:
        """A row of the standings, as the forum should read it."""
        return row

    def standings_before(self, period: Period) -> list[Json]:
        game = self.ledger.public_game(period.start)
        return projector_of(game.rules_name).standings(game.state)

    def battles(self, period: Period, outcomes: Mapping[str, str]) -> Iterator[tuple[int, str]]:
        """Each battle's id, and a line that says how it ended."""
        column, value = ("turn", period.turn) if period.battle is None else ("id", period.battle)
        for battle in self.db.query(f"SELECT * FROM battles WHERE {column} = ? ORDER BY id", [value]):
            words = battle | {"outcome": _(outcomes[battle["outcome"]])}
            yield (
                battle["id"],
                _("Battle {id}, cell {cell}, {attacker} against {defender}: {outcome}", **words),
            )

    def battle_entries(self, battle: int) -> list[int]:
        sql = "SELECT entry FROM battle_entries WHERE battle = ? ORDER BY entry"
        return [n for (n,) in self.db.execute(sql, [battle])]

    def is_open(self, battle: int) -> bool:
        return bool(
            self.db.execute("SELECT outcome = 'open' FROM battles WHERE id = ?", [battle]).fetchone()[0]
        )

    def no_battle(self, battle: int) -> str:
        return _("There is no battle {battle}. “campaign show battles” lists them.", battle=battle)


def reporter_of(ledger: Ledger, db: Database) -> Reporter:
    reporter: Reporter = import_module(f"projections.{PACKAGES[ledger.opened.rules]}.report").REPORTER(
        ledger, db
    )
    return reporter
