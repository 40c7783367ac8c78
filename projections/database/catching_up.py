"""Bringing a database of public tables up to an entry, wherever it is kept."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from sqlite_utils import Database

from ledger import second_core
from ledger.core.engine import Game
from ledger.core.history import voided_by
from ledger.core.packing import code_stamp
from ledger.i18n import speaking
from ledger.public import PublicLedger
from projections.database.building import LARGE_PAGES, Progress, build
from projections.database.lookup import check_entry
from projections.database.picture import copy_picture, has_present_picture
from projections.database.projection import Projection
from projections.database.read_only import address_of, reading
from projections.database.record import tables_of
from projections.database.waypoints import go_back, nearest

_LOCK_SECONDS = 60


def quietly(lines: Iterable[bytes], total: int) -> Iterable[bytes]:
    return lines


def connect(path: Path | None, *, to_read: bool = False) -> Database:
    """With no path, a temporary database, which stays in memory until it grows large."""
    if path and to_read:
        return Database(reading(path, _LOCK_SECONDS), execute_plugins=False)
    address = address_of(path, "rwc") if path else ""
    connection = sqlite3.connect(address, uri=True, timeout=_LOCK_SECONDS, isolation_level=None)
    return Database(connection, execute_plugins=False)


def catch_up(
    db: Database, ledger: PublicLedger, *, rebuild: bool = False, progress: Progress = quietly
) -> Game | None:
    if not rebuild and checkpoint(db, ledger) == ledger.head()[0] and has_present_picture(db.conn, ledger):
        return None
    # Some builds of SQLite zero what is deleted. Nothing here is secret, and a rebuild deletes it all.
    db.execute("PRAGMA secure_delete = OFF")
    with ExitStack() as after_commit, _writing(db, ledger):
        shown, newest = 0 if rebuild else checkpoint(db, ledger), ledger.head()[0]
        is_far_behind = second_core.is_worth_it(newest - shown) and shown < newest // 10
        if not shown or is_far_behind or not (game := _gone_back_for_voids(db, ledger, shown, newest)):
            return build(db, ledger, newest, _stamp(), progress, after_commit)
        start = game.n
        with speaking(game.state.language):
            projection = Projection(db, game, voided_by(ledger.published(start, newest)))
            projection.run(progress(ledger.published(start, newest), newest - start), _stamp())
    # After a void, older snapshots may be of no use.
    ledger.remember(game, newest if start < shown else newest - shown)
    return game


def _gone_back_for_voids(db: Database, ledger: PublicLedger, shown: int, newest: int) -> Game | None:
    """The game to play on from, which the tables then show. None if they must be built from the start."""
    first = min(voided_by(ledger.published(shown, newest)), default=newest + 1)
    if first > shown:
        return ledger.public_game(shown)
    if not (waypoint := nearest(db, first - 1)):
        return None
    go_back(db, waypoint)
    return waypoint.game


def tables_at(ledger: PublicLedger, n: int, progress: Progress = quietly) -> Database:
    """The public tables as they were just after an entry, in a temporary database."""
    check_entry(n, ledger.head()[0])
    db = connect(None)
    with ExitStack() as after_commit, _writing(db, ledger):
        build(db, ledger, n, _stamp(), progress, after_commit)
    return db


def checkpoint(db: Database, ledger: PublicLedger) -> int:
    """The entry up to which the tables can be trusted; 0 if not at all."""
    if not {table.name for table in tables_of(ledger.opened.rules)} <= set(db.table_names()):
        return 0
    n, head, built_by = db.execute("SELECT entries, head, built_by FROM campaign").fetchone() or (0, "", "")
    return n if built_by == _stamp() and isinstance(n, int) and n > 0 and ledger.head(n) == (n, head) else 0


def _stamp() -> str:
    return code_stamp()[:16] + code_stamp(Path(__file__).parents[1])[:16]


@contextmanager
def _writing(db: Database, ledger: PublicLedger) -> Iterator[None]:
    """One transaction, with the write lock from its start, so that two writers can't both catch up."""
    # With a write-ahead log, no reader holds up a writer. It is folded in as far as readers allow.
    for setting in (LARGE_PAGES, "journal_mode = WAL", "synchronous = NORMAL", "journal_size_limit = 0"):
        db.conn.execute(f"PRAGMA main.{setting}")
    db.conn.execute("BEGIN IMMEDIATE")
    try:
        yield
        copy_picture(db.conn, ledger)
        db.conn.execute("COMMIT")
    except BaseException:
        db.rollback()
        raise
    db.conn.execute("PRAGMA main.wal_checkpoint(PASSIVE)")
