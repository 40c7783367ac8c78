"""`public.db`: kept current after each order, and rebuilt in place whenever it can't be trusted."""

import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from sqlite_utils import Database

from ledger import second_core
from ledger.campaign import Ledger
from ledger.core.engine import Game
from ledger.core.history import voided_by
from ledger.core.model import Json
from ledger.core.packing import code_stamp
from ledger.errors import Refusal, Unavailable
from ledger.i18n import _, speaking
from ledger.names import suggesting
from ledger.store import STORE_FILE
from ledger.store.disk import folder_lock
from ledger.store.snapshots import SNAPSHOT_EVERY, save_game
from projections.database.building import Progress, build
from projections.database.projection import Projection
from projections.database.record import tables_of
from projections.database.tables import Table

PUBLIC_FILE = "public.db"

_LOCK_SECONDS = 60
_CHECKED_BYTES = 4 * 2**20
_FAULTS = (sqlite3.Error, UnicodeDecodeError)
_NOT_THE_FILES_FAULT = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)


class OutOfDate(Unavailable):
    """`public.db` is behind the ledger and can't be written, so it must not be shown."""


def _quietly(lines: Iterable[bytes], total: int) -> Iterable[bytes]:
    return lines


def public_path(ledger: Ledger) -> Path:
    assert ledger.folder is not None
    return ledger.folder / PUBLIC_FILE


def connect(path: Path | None) -> Database:
    """With no path, a temporary database, which stays in memory until it grows large."""
    connection = sqlite3.connect(path or "", timeout=_LOCK_SECONDS, isolation_level=None)
    return Database(connection, execute_plugins=False)


def refresh(ledger: Ledger, *, rebuild: bool = False, progress: Progress = _quietly) -> Game | None:
    """Bring `public.db` up to the ledger. Returns the public game if there was anything to do."""
    path = public_path(ledger)
    if not rebuild and (db := _opened_if_current(ledger, ledger.head()[0])):
        db.close()
        return None
    try:
        # SQLite's own lock is on the file, and is worth nothing once someone deletes that.
        with folder_lock(path.parent):
            return _write(path, ledger, rebuild, progress)
    except (*_FAULTS, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise OutOfDate(
            _("{file} can't be written ({cause}). The ledger is unharmed.", file=path, cause=cause)
        ) from None


def current_tables(ledger: Ledger, progress: Progress = _quietly) -> Database:
    """`public.db` if it is up to date and sound, or else the same tables built aside."""
    newest = ledger.head()[0]
    for rebuild in (False, True):
        try:
            refresh(ledger, rebuild=rebuild, progress=progress)
        except OutOfDate:
            break
        if db := _opened_if_current(ledger, newest, checked=True):
            return db
    return tables_at(ledger, newest, progress)


def _opened_if_current(ledger: Ledger, newest: int, *, checked: bool = False) -> Database | None:
    path = public_path(ledger)
    with suppress(*_FAULTS, OSError), ExitStack() as unless_current:
        if path.exists() and not _is_the_ledger(path):
            db = unless_current.enter_context(closing(connect(path)))
            if _checkpoint(db, ledger) >= newest and (not checked or _is_sound(db, path)):
                unless_current.pop_all()
                return db
    return None


def _write(path: Path, ledger: Ledger, rebuild: bool, progress: Progress) -> Game | None:
    if _is_the_ledger(path):
        path.unlink()
    for _attempt in range(2):
        try:
            with closing(connect(path)) as db:
                names = db.table_names()
                is_foreign = bool(names) and "campaign" not in names
                if not is_foreign and (not rebuild or _is_sound(db, path)):
                    return catch_up(db, ledger, rebuild=rebuild, progress=progress)
        except _FAULTS as error:
            is_deleted = not path.exists()
            is_hopeless = getattr(error, "sqlite_errorcode", 0) & 0xFF in _NOT_THE_FILES_FAULT
            if not os.access(path.parent, os.W_OK) or (is_hopeless and not is_deleted):
                raise
        _empty(path)
    with closing(connect(path)) as db:
        return catch_up(db, ledger, rebuild=rebuild, progress=progress)


def _is_the_ledger(path: Path) -> bool:
    try:
        return path.samefile(path.with_name(STORE_FILE))
    except OSError:
        return False


def _is_sound(db: Database, path: Path) -> bool:
    """A large file is taken on trust until a read fails, since checking it would slow every command."""
    return path.stat().st_size > _CHECKED_BYTES or db.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok"


def _empty(path: Path) -> None:
    """In place if possible: a running site keeps the file open. Never a file that a link points to."""
    for suffix in ("-journal", "-wal", "-shm"):
        Path(f"{path}{suffix}").unlink(missing_ok=True)
    if not path.is_symlink() and os.access(path, os.W_OK) and path.stat().st_nlink == 1:
        os.truncate(path, 0)
    else:
        path.unlink(missing_ok=True)


def catch_up(
    db: Database, ledger: Ledger, *, rebuild: bool = False, progress: Progress = _quietly
) -> Game | None:
    if not rebuild and _checkpoint(db, ledger) == ledger.head()[0]:
        return None
    # Some builds of SQLite zero what is deleted. Nothing here is secret, and a rebuild deletes it all.
    db.execute("PRAGMA secure_delete = OFF")
    with _writing(db):
        shown, newest = 0 if rebuild else _checkpoint(db, ledger), ledger.head()[0]
        is_far_behind = second_core.is_worth_it(newest - shown) and shown < newest // 10
        if not shown or is_far_behind or voided_by(ledger.published(shown, newest)):
            return build(db, ledger, newest, _stamp(), progress)
        game = ledger.public_game(shown)
        with speaking(game.state.language):
            Projection(db, game, set()).run(
                progress(ledger.published(shown, newest), newest - shown), _stamp()
            )
    if newest - shown >= SNAPSHOT_EVERY:
        save_game(ledger.store, game, private=False)
    return game


def check_entry(n: int, newest: int) -> None:
    if not 1 <= n <= newest:
        raise Refusal(_("There is no entry {n}: the ledger has {count}.", n=n, count=newest))


def tables_at(ledger: Ledger, n: int, progress: Progress = _quietly) -> Database:
    """The public tables as they were just after an entry, in a temporary database."""
    check_entry(n, ledger.head()[0])
    db = connect(None)
    with _writing(db):
        build(db, ledger, n, _stamp(), progress)
    return db


def turn_end(db: Database, turn: int) -> int:
    """The entry that ended a turn, or the newest if the turn is still open."""
    # As text, which SQLite compares as a number: a bound integer can overflow.
    if ended := db.execute("SELECT ended_by FROM turns WHERE turn = ?", [str(turn)]).fetchone():
        return int(ended[0])
    current, newest = db.execute("SELECT turn, entries FROM campaign").fetchone()
    if turn != current:
        first = db.execute("SELECT turn FROM entries WHERE n = 1").fetchone()[0]
        raise Refusal(
            _(
                "There is no turn {turn}: the ledger runs from turn {first} to turn {last}.",
                turn=turn,
                first=first,
                last=current,
            )
        )
    return int(newest)


def find_table(rules_name: str, name: str) -> Table:
    tables = {table.name: table for table in tables_of(rules_name)}
    if name.lower() not in tables:
        message = _(
            "There is no table “{name}”: there are {names}.", name=name, names=", ".join(sorted(tables))
        )
        raise Refusal(suggesting(message, name, tables))
    return tables[name.lower()]


def rows_of(db: Database, table: Table) -> Iterator[Json]:
    columns = ", ".join(f'"{name}"' for name in table.columns)
    return db.query(f'SELECT {columns} FROM "{table.name}" ORDER BY {table.ordered_by}')


def _checkpoint(db: Database, ledger: Ledger) -> int:
    """The entry up to which the tables can be trusted; 0 if not at all."""
    if not {table.name for table in tables_of(ledger.opened.rules)} <= set(db.table_names()):
        return 0
    n, head, built_by = db.execute("SELECT entries, head, built_by FROM campaign").fetchone() or (0, "", "")
    return n if built_by == _stamp() and isinstance(n, int) and n > 0 and ledger.head(n) == (n, head) else 0


def _stamp() -> str:
    return code_stamp()[:16] + code_stamp(Path(__file__).parents[1])[:16]


@contextmanager
def _writing(db: Database) -> Iterator[None]:
    """One transaction, with the write lock from its start, so that two writers can't both catch up."""
    db.conn.execute("BEGIN IMMEDIATE")
    try:
        yield
        db.conn.execute("COMMIT")
    except BaseException:
        db.rollback()
        raise
