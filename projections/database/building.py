"""Building every public table from the first entry. A long campaign's are shared between two cores."""

import marshal
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from functools import partial
from itertools import islice
from operator import attrgetter
from pathlib import Path
from typing import Any

from sqlite_utils import Database

from ledger import second_core
from ledger.core.engine import Game, blank_game
from ledger.core.entry import digest, read_entry
from ledger.core.history import UNREADABLE, damaged
from ledger.i18n import speaking
from ledger.i18n.naming import naming
from ledger.public import PublicLedger
from projections.database import entry_rows, waypoints
from projections.database.projection import Projection, Told
from projections.database.record import tables_of
from projections.database.tables import Rows, Table

Progress = Callable[[Iterable[bytes], int], Iterable[bytes]]

LARGE_PAGES = "page_size = 16384"  # for a new file: a long rebuild then makes far fewer writes

_names_of = attrgetter("called", "shown_as", "plurals")
_PART = "part.db"
_RELAYED_AT_ONCE = 250  # entries


class _Renamed(Exception):
    """Entries that are told without the state are right only while no name changes."""


def build(
    db: Database,
    ledger: PublicLedger,
    upto: int,
    built_by: str,
    progress: Progress,
    after_commit: ExitStack | None = None,
) -> Game:
    """In place, never by swapping files: a running site keeps the old file open.

    SQLite holds on to the second core's file until the transaction ends, and only then can Windows delete it.
    """
    ledger, tables = ledger.public, tables_of(ledger.opened.rules)
    if ledger.folder and second_core.is_worth_it(upto):
        with suppress(OSError), ExitStack() as at_once:  # one core needs no room for a scratch folder
            tidying = after_commit or at_once
            scratch = Path(tidying.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
            if _built_on_two_cores(db, ledger, upto, built_by, progress, scratch):
                db.execute("ATTACH ? AS part", [str(scratch / _PART)])
                if after_commit:
                    after_commit.callback(db.execute, "DETACH part")
                _copy_game_tables(db, ledger.opened.rules)
                return ledger.public_game(upto)
    _start_afresh(db, tables)
    game, _setup = blank_game(ledger.opened)
    with speaking(ledger.opened.language):
        projection = Projection(db, game, ledger.voided(upto))
        projection.run(progress(ledger.published(0, upto), upto), built_by)
    _remember(ledger, game)
    _index(db, tables)
    return game


def _built_on_two_cores(
    db: Database, ledger: PublicLedger, upto: int, built_by: str, progress: Progress, scratch: Path
) -> bool:
    """The tables that tell the entries are built here, and the game's own in a file of the scratch folder."""
    tables = tables_of(ledger.opened.rules)
    assert ledger.folder is not None
    with second_core.started(partial(_build_game_tables, ledger.folder, upto, built_by, scratch)) as result:
        leave(scratch, "voided", voided := ledger.voided(upto))
        _start_afresh(db, tables)
        with naming(ledger.public_game(1).state), speaking(ledger.opened.language):
            _fill_entry_tables(db, ledger, progress(ledger.published(0, upto), upto), voided, scratch)
        _index(db, [table for table in tables if table.name in entry_rows.TABLE_NAMES])
        return bool(result())


def _start_afresh(db: Database, tables: list[Table]) -> None:
    names = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite_%'"
    for (name,) in db.execute(names).fetchall():
        db.table(name).drop(ignore=True)
    for table in tables:
        table.create(db)


def _remember(ledger: PublicLedger, game: Game) -> None:
    if game.n == ledger.head()[0]:
        ledger.remember(game, game.n)


def _fill_entry_tables(
    db: Database, ledger: PublicLedger, published: Iterable[bytes], voided: set[int], scratch: Path
) -> None:
    rows = Rows(db, tables_of(ledger.opened.rules))
    entries, remaining = entry_rows.EntryRows(rows, ledger.rules, voided), enumerate(published, 1)
    while batch := dict(islice(remaining, _RELAYED_AT_ONCE)):
        told: list[Told] = []
        for n, line in batch.items():
            try:
                told.append((head := digest(line), entries.put(read_entry(line), line, head)))
            except UNREADABLE as fault:
                raise damaged(n, fault) from None
        leave(scratch, min(batch), ([*batch.values()], told))
        rows.write()


def _build_game_tables(folder: Path, upto: int, built_by: str, scratch: Path) -> bool:
    part = Database(scratch / _PART, execute_plugins=False)
    with closing(PublicLedger.open(folder)) as ledger, closing(part) as db:
        db.executescript(f"PRAGMA {LARGE_PAGES}; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
        game, _setup = blank_game(ledger.opened)
        names = _names_of(ledger.public_game(1).state)
        heard: dict[int, Told] = {}

        def lines() -> Iterator[bytes]:
            for first in range(1, upto + 1, _RELAYED_AT_ONCE):
                if left := pick_up(scratch, first):
                    batch, relayed = left
                    heard.update(enumerate(relayed, first))
                    yield from batch
                else:
                    yield from ledger.published(first - 1, min(first - 1 + _RELAYED_AT_ONCE, upto))

        def told(n: int) -> Told | None:
            if n > 1 and _names_of(game.state) != names:
                raise _Renamed
            return heard.pop(n, None)

        with db.atomic(), speaking(ledger.opened.language):
            _start_afresh(db, tables_of(game.rules_name))
            if (voided := pick_up(scratch, "voided")) is None:
                voided = ledger.voided(upto)
            projection = Projection(db, game, voided, with_entries=False, told=told)
            projection.run(lines(), built_by)
        _remember(ledger, game)
        return _names_of(game.state) == names


def _copy_game_tables(db: Database, rules_name: str) -> None:
    tables = [table for table in tables_of(rules_name) if table.name not in entry_rows.TABLE_NAMES]
    for table in tables:
        name, columns = table.name, table.columns_with_rowid
        if table.key:  # waypoints know rows by their rowids, which `*` would leave behind
            db.execute(f'INSERT INTO main."{name}" ({columns}) SELECT {columns} FROM part."{name}"')
        else:
            db.execute(f'INSERT INTO main."{name}" SELECT * FROM part."{name}"')
    _index(db, tables)
    db.execute("UPDATE entries SET late = 1 WHERE n IN (SELECT entry FROM late_orders)")
    if db.execute("SELECT 1 FROM part.sqlite_master WHERE name = '_waypoints'").fetchone():
        waypoints.create(db, rules_name)
        for name in waypoints.TABLE_NAMES:
            db.execute(f"INSERT INTO main.{name} SELECT * FROM part.{name}")


def _index(db: Database, tables: list[Table]) -> None:
    for table in tables:
        table.create_indexes(db)


def leave(folder: Path, name: object, value: Any) -> None:
    draft = folder / "draft"
    draft.write_bytes(marshal.dumps(value))
    draft.replace(folder / str(name))


def pick_up(folder: Path, name: object) -> Any:
    """None if it is not there yet. Nobody waits: whoever is ahead does the work themselves."""
    path = folder / str(name)
    if not path.exists():
        return None
    value = marshal.loads(path.read_bytes())
    path.unlink()
    return value
