"""Building every public table from the first entry. A long campaign's are shared between two cores."""

import tempfile
from collections.abc import Callable, Iterable
from contextlib import closing
from functools import partial
from pathlib import Path

from sqlite_utils import Database

from ledger import second_core
from ledger.core.engine import Game, blank_game
from ledger.core.entry import Entry, digest
from ledger.i18n import speaking
from ledger.i18n.naming import Names, naming
from ledger.public import PublicLedger
from projections.database import entry_rows, waypoints
from projections.database.projection import Projection, in_batches
from projections.database.record import tables_of
from projections.database.tables import Rows, Table
from projections.database.waypoints import Waypoints

Progress = Callable[[Iterable[bytes], int], Iterable[bytes]]


def build(db: Database, ledger: PublicLedger, upto: int, built_by: str, progress: Progress) -> Game:
    """In place, never by swapping files: a running site keeps the old file open."""
    names = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite_%'"
    ledger, tables = ledger.public, tables_of(ledger.opened.rules)

    def start_afresh() -> None:
        for (name,) in db.execute(names).fetchall():
            db.table(name).drop(ignore=True)
        for table in tables:
            table.create(db)

    if ledger.folder and second_core.is_worth_it(upto):
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            part = Path(scratch, "part.db")
            with second_core.started(
                partial(_build_game_tables, ledger.folder, upto, built_by, part)
            ) as result:
                start_afresh()
                with naming(first := Names.of(ledger.public_game(1).state)):
                    _fill_entry_tables(db, ledger, upto, progress)
                _index(db, [table for table in tables if table.name in entry_rows.TABLE_NAMES])
                # Entries told without the state are right only if no name has changed since the first.
                if result() and Names.of((game := ledger.public_game(upto)).state) == first:
                    _copy(db, part, ledger.opened.rules)
                    db.execute("UPDATE entries SET late = 1 WHERE n IN (SELECT entry FROM late_orders)")
                    return game
    start_afresh()
    game = _project(db, ledger, upto, built_by, progress, with_entries=True)
    _index(db, tables)
    return game


def _project(
    db: Database, ledger: PublicLedger, upto: int, built_by: str, progress: Progress, *, with_entries: bool
) -> Game:
    game, _setup = blank_game(ledger.opened)
    with speaking(ledger.opened.language):
        projection = Projection(
            db, game, ledger.voided(upto), with_entries=with_entries, waypoints=Waypoints(db)
        )
        projection.run(progress(ledger.published(0, upto), upto), built_by)
    if upto == ledger.head()[0]:
        ledger.remember(game, upto)
    return game


def _fill_entry_tables(db: Database, ledger: PublicLedger, upto: int, progress: Progress) -> None:
    rows, rules = Rows(db, tables_of(ledger.opened.rules)), ledger.rules
    voided = ledger.voided(upto)

    def take(entry: Entry, line: bytes) -> None:
        entry_rows.put_entry(rows, rules, entry, line, digest(line), entry.n in voided)

    with speaking(ledger.opened.language):
        in_batches(progress(ledger.published(0, upto), upto), 1, take, rows.write)
    rows.write()


def _build_game_tables(folder: Path, upto: int, built_by: str, part: Path) -> bool:
    with closing(PublicLedger.open(folder)) as ledger, closing(Database(part, execute_plugins=False)) as db:
        db.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
        with db.atomic():
            for table in tables_of(ledger.opened.rules):
                table.create(db)
            _project(db, ledger, upto, built_by, lambda lines, total: lines, with_entries=False)
    return True


def _copy(db: Database, part: Path, rules_name: str) -> None:
    tables = [table for table in tables_of(rules_name) if table.name not in entry_rows.TABLE_NAMES]
    db.execute("ATTACH ? AS part", [str(part)])
    for table in tables:
        name, columns = table.name, table.columns_with_rowid
        if table.key:  # waypoints know rows by their rowids, which `*` would leave behind
            db.execute(f'INSERT INTO main."{name}" ({columns}) SELECT {columns} FROM part."{name}"')
        else:
            db.execute(f'INSERT INTO main."{name}" SELECT * FROM part."{name}"')
    _index(db, tables)
    if db.execute("SELECT 1 FROM part.sqlite_master WHERE name = '_waypoints'").fetchone():
        waypoints.create(db, rules_name)
        for name in waypoints.TABLE_NAMES:
            db.execute(f"INSERT INTO main.{name} SELECT * FROM part.{name}")


def _index(db: Database, tables: list[Table]) -> None:
    for table in tables:
        table.create_indexes(db)
