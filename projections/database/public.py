"""`public.db`: kept current after each order, and rebuilt in place whenever it can't be trusted."""

import os
import sqlite3
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from sqlite_utils import Database

from ledger.core.engine import Game
from ledger.errors import Unavailable
from ledger.i18n import _
from ledger.public import PublicLedger
from projections.database.building import Progress
from projections.database.catching_up import catch_up, checkpoint, connect, quietly, tables_at
from projections.database.picture import has_present_picture
from projections.database.read_only import reading

PUBLIC_FILE = "public.db"

_CHECKED_BYTES = 4 * 2**20
_FAULTS = (sqlite3.Error, UnicodeDecodeError)
_NOT_THE_FILES_FAULT = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)


class OutOfDate(Unavailable):
    """`public.db` is behind the ledger and can't be written, so it must not be shown."""


def public_path(ledger: PublicLedger) -> Path:
    assert ledger.folder is not None
    return ledger.folder / PUBLIC_FILE


def refresh(ledger: PublicLedger, *, rebuild: bool = False, progress: Progress = quietly) -> Game | None:
    """Bring `public.db` up to the ledger. Returns the public game if there was anything to do."""
    ledger, path = ledger.public, public_path(ledger)
    if not rebuild and (db := _opened_if_current(ledger, ledger.head()[0])):
        db.close()
        return None
    try:
        # SQLite's own lock is on the file, and is worth nothing once someone deletes that.
        with ledger.folder_lock():
            return _write(path, ledger, rebuild, progress)
    except (*_FAULTS, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise OutOfDate(
            _("{file} can't be written ({cause}). The ledger is unharmed.", file=path, cause=cause)
        ) from None


def current_tables(ledger: PublicLedger, progress: Progress = quietly) -> Database:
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


def tables_in_memory(ledger: PublicLedger) -> bytes:
    """What `public.db` would hold if it could be written. It takes no room on any disk."""

    def caught_up(image: bytes) -> bytes:
        memory = sqlite3.connect(":memory:", isolation_level=None)
        with closing(Database(memory, execute_plugins=False)) as db:
            if image:  # two bytes of its header say that it has a log, which memory can't have
                memory.deserialize(image[:18] + b"\1\1" + image[20:])
            db.execute("PRAGMA temp_store = MEMORY")
            catch_up(db, ledger.public)
            return memory.serialize()

    with suppress(*_FAULTS), closing(reading(public_path(ledger))) as file:
        return caught_up(file.serialize())
    return caught_up(b"")


def _opened_if_current(ledger: PublicLedger, newest: int, *, checked: bool = False) -> Database | None:
    path = public_path(ledger)
    with suppress(*_FAULTS, OSError), ExitStack() as unless_current:
        if path.exists() and not ledger.is_stored_in(path):
            db = unless_current.enter_context(closing(connect(path, to_read=True)))
            is_current = checkpoint(db, ledger) >= newest and has_present_picture(db.conn, ledger)
            if is_current and (not checked or _is_sound(db, path)):
                unless_current.pop_all()
                return db
    return None


def _write(path: Path, ledger: PublicLedger, rebuild: bool, progress: Progress) -> Game | None:
    if ledger.is_stored_in(path):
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
