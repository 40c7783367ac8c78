"""`ledger.db`: what is this host's own, and either the campaign or the address of the server that has it."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from zlib import crc32

from eventsourcing.persistence import IntegrityError, PersistenceError, StoredEvent
from eventsourcing.sqlite import SQLiteAggregateRecorder, SQLiteConnection, SQLiteCursor, SQLiteDatastore

from ledger.errors import Damaged, Unavailable
from ledger.i18n import _
from ledger.i18n.terminal import terminal_or_page
from ledger.sqlite_files import has_log, sqlite_address
from ledger.store.disk import can_write, disk_full, folder_lock, read_only
from ledger.store.rows import LAYOUT, newer_layout
from ledger.store.tables import CREATE_TABLES, TABLE_NAMES, Execute, Row

_APPLICATION_ID = int.from_bytes(b"CLdg")
_LOCK_SECONDS = 60
_READER_SECONDS = 2
_OLDEST_SQLITE = (3, 35)
_FAULTS = (PersistenceError, sqlite3.Error, UnicodeDecodeError)
_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
_NO_RIGHT = (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM)

_SCHEMA = (
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {LAYOUT}",
    "CREATE TABLE server (address TEXT NOT NULL, stream TEXT NOT NULL)",
    # The library's columns, but with a rowid: without one, each look-up reads whole states.
    "CREATE TABLE stored_snapshots (originator_id TEXT, originator_version INTEGER, topic TEXT, state BLOB,"
    " PRIMARY KEY (originator_id, originator_version))",
    "CREATE TRIGGER entries_are_never_updated BEFORE UPDATE ON stored_events"
    " BEGIN SELECT RAISE(ABORT, 'entries are never updated'); END",
    "CREATE TRIGGER entries_are_never_deleted BEFORE DELETE ON stored_events"
    " BEGIN SELECT RAISE(ABORT, 'entries are never deleted'); END",
    # This one also stops INSERT OR REPLACE, which fires no delete trigger.
    "CREATE TRIGGER entries_follow_each_other BEFORE INSERT ON stored_events"
    " WHEN NEW.originator_version IS NOT 1 + coalesce("
    "(SELECT max(originator_version) FROM stored_events WHERE originator_id = NEW.originator_id), 0)"
    " BEGIN SELECT RAISE(ABORT, 'entries are only added after the newest'); END",
)


class LocalFile:
    stream = "campaign"

    def __init__(self, path: Path | None, mode: str = "mode=rw", *, new: bool = False) -> None:
        self.path = path
        self.server: tuple[str, str] | None = None  # its address, and the campaign's stream there
        self.unwritable: Unavailable | None = None
        self.has_tables = (
            False  # those of `tables.py`, which a file from before them gets if it can be written
        )
        _check_sqlite()
        self._is_frozen = mode == "immutable=1"  # SQLite then sees no later write
        self._opened = (path.resolve(), path.stat()) if path else None
        name = sqlite_address(path.resolve(), mode) if path else ":memory:"
        self._datastore = SQLiteDatastore(
            name,
            lock_timeout=_LOCK_SECONDS,
            pool_timeout=_LOCK_SECONDS,
            pool_size=5 if path else 1,  # in memory, a second connection would be another database
            max_overflow=10 if path else 0,
            originator_id_type="text",
        )
        # Or the library would write to a file that may turn out not to be a ledger.
        self._datastore.pool.is_journal_mode_wal = not new
        self.entries = SQLiteAggregateRecorder(self._datastore, "stored_events")
        self._snapshots = SQLiteAggregateRecorder(self._datastore, "stored_snapshots")
        try:
            if new:
                self._create(*self.entries.create_table_statements, *_SCHEMA, *CREATE_TABLES)
            self._read_heading()
            if not self.has_tables and mode == "mode=rw":
                self._create(*CREATE_TABLES)
        except BaseException:
            self.close()
            raise

    @classmethod
    def create(cls, path: Path | None) -> "LocalFile":
        """With no path, in memory. SQLite gives its -wal and -shm files the mode of this one."""
        if path:
            os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
        with _explained(path and path.parent):
            return cls(path, new=True)

    @classmethod
    def open(cls, path: Path) -> "LocalFile":
        if not os.access(path, os.R_OK):
            raise Unavailable(_("{file} is private: only its owner may open this campaign.", file=path))
        unwritable = read_only(path)
        with _explained(path):
            if can_write(path):
                try:
                    return cls(path)
                except _FAULTS as error:
                    if _code(error) not in _NO_ROOM + _NO_RIGHT:
                        raise
                    unwritable = _refusal(path, error)
            # Even to read, SQLite makes two files. It can do without them if no commit waits in the log.
            local = cls(path, "mode=ro" if has_log(path) else "immutable=1")
        local.unwritable = unwritable
        return local

    def close(self) -> None:
        self._datastore.close()

    def explained(self) -> AbstractContextManager[None]:
        return _explained(self.path)

    def check_in_place(self) -> None:
        """A site that runs for weeks must not go on with a file that was moved aside or replaced."""
        if self._opened is None:
            return
        path, status = self._opened
        with suppress(OSError):
            now = path.stat()
            if os.path.samestat(now, status) and (not self._is_frozen or now.st_mtime == status.st_mtime):
                return
        raise Unavailable(
            terminal_or_page(
                _(
                    "{file} was moved or replaced since it was opened. Nothing was changed: "
                    "stop this command, and start it again.",
                    file=path,
                ),
                _(
                    "The campaign's ledger was moved or replaced since it was opened. Nothing was "
                    "changed: the desk must be started again."
                ),
            )
        )

    def exclusive(self) -> AbstractContextManager[None]:
        if self.unwritable:
            raise self.unwritable
        return folder_lock(self.path.parent) if self.path else nullcontext()

    def insert(self, rows: Sequence[StoredEvent]) -> bool:
        """False if another writer got in first."""
        values = ((row.originator_id, row.originator_version, row.topic, row.state) for row in rows)
        with self.explained():
            try:
                with self._writing() as cursor:
                    # `insert_events` would first copy every row of a long file.
                    cursor.executemany(self.entries.insert_events_statement, values)
            except IntegrityError:
                return False
        with suppress(Unavailable):  # the entries are safe in the log, and the next write tries again
            self.fold_log_in()
        return True

    @contextmanager
    def transaction(self, *, write: bool) -> Iterator[Execute]:
        def execute(sql: str, values: dict[str, object]) -> list[Row]:
            cursor.execute(sql, values)
            return [tuple(row) for row in cursor.fetchall()]

        if write:
            self.check_in_place()
            if self.unwritable:
                raise self.unwritable
        with (
            self.explained(),
            self._writing() if write else self._datastore.transaction(commit=False) as cursor,
        ):
            if write:
                cursor.execute("PRAGMA secure_delete = ON")  # an address is a password
                cursor.execute(
                    "DELETE FROM server WHERE FALSE"
                )  # takes the write lock before anything is read
            yield execute
        if write:
            with suppress(Unavailable):
                self.fold_log_in()

    def entries_with(self, mark: bytes, upto: int) -> list[int]:
        sql = (
            "SELECT originator_version FROM stored_events"
            " WHERE originator_id = ? AND originator_version <= ? AND instr(state, ?)"
        )
        with self.explained(), self._datastore.transaction(commit=False) as cursor:
            cursor.execute(sql, (self.stream, upto, mark))
            return [row[0] for row in cursor.fetchall()]

    def point_to(self, address: str, stream: str) -> None:
        with self.explained(), self._writing() as cursor:
            cursor.execute("INSERT INTO server VALUES (?, ?)", (address, stream))

    def fold_log_in(self) -> None:
        """So that a copy of this file alone is whole, even while a site has it open."""
        with self.explained(), self._durable_connection() as connection:
            cursor = connection.cursor()
            cursor.execute(f"PRAGMA busy_timeout = {_READER_SECONDS * 1000}")
            try:
                cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            finally:
                cursor.execute(f"PRAGMA busy_timeout = {_LOCK_SECONDS * 1000}")

    def snapshot(self, name: str, upto: int) -> tuple[int, str, bytes] | None:
        with suppress(*_FAULTS, TypeError):  # a snapshot only saves time
            while page := self._snapshots.select_events(name, gt=0, lte=upto, desc=True, limit=1):
                stamp, _space, checksum = str(page[0].topic).rpartition(" ")
                if checksum == str(crc32(page[0].state)):
                    return page[0].originator_version, stamp, page[0].state
                upto = page[0].originator_version - 1
        return None

    def save_snapshot(self, name: str, n: int, stamp: str, state: bytes, kept: int) -> None:
        with suppress(*_FAULTS):
            with self._datastore.transaction(commit=True) as cursor:
                cursor.execute(
                    "DELETE FROM stored_snapshots WHERE originator_id = :name AND (originator_version >= :n"
                    " OR originator_version NOT IN (SELECT originator_version FROM stored_snapshots"
                    " WHERE originator_id = :name ORDER BY originator_version DESC LIMIT :kept))",
                    {"name": name, "n": n, "kept": kept - 1},
                )
            self._snapshots.insert_events([StoredEvent(name, n, f"{stamp} {crc32(state)}", state)])

    @contextmanager
    def _durable_connection(self) -> Iterator[SQLiteConnection]:
        with self._datastore.get_connection(commit=True) as connection:
            # Some builds of SQLite leave a commit in the system's cache by default.
            connection.cursor().execute("PRAGMA synchronous = FULL")
            connection.cursor().execute("PRAGMA fullfsync = ON")
            yield connection

    @contextmanager
    def _writing(self) -> Iterator[SQLiteCursor]:
        with self._durable_connection() as connection, connection.transaction(commit=True) as cursor:
            yield cursor

    def _create(self, *statements: str) -> None:
        with self._durable_connection() as connection:
            for statement in ("BEGIN IMMEDIATE", *statements, "COMMIT"):
                connection.cursor().execute(statement)
        self.has_tables = True

    def _read_heading(self) -> None:
        with self._datastore.transaction(commit=False) as cursor:
            cursor.execute("SELECT * FROM pragma_application_id, pragma_user_version")
            application, layout = cursor.fetchone()
            if application != _APPLICATION_ID:
                raise _damaged_file(self.path)
            if layout > LAYOUT:
                raise newer_layout()
            cursor.execute("SELECT address, stream FROM server")
            if row := cursor.fetchone():
                self.server = str(row["address"]), str(row["stream"])
            cursor.execute("SELECT name FROM sqlite_master")
            self.has_tables = set(TABLE_NAMES) <= {row["name"] for row in cursor.fetchall()}


def _check_sqlite() -> None:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise Unavailable(
            _(
                "This Python has SQLite {version}, and {needed} or later is needed: install a newer Python.",
                version=".".join(map(str, sqlite3.sqlite_version_info)),
                needed=".".join(map(str, _OLDEST_SQLITE)),
            )
        )


@contextmanager
def _explained(path: Path | None) -> Iterator[None]:
    try:
        yield
    except _FAULTS as error:
        raise _refusal(path, error) from None


def _code(error: BaseException) -> int:
    return int(getattr(error.__cause__ or error, "sqlite_errorcode", 0)) & 0xFF


def _refusal(path: Path | None, error: BaseException) -> Unavailable:
    """Never in SQLite's own words, which may quote a row and its secrets."""
    code = _code(error)
    if code in _NO_ROOM:
        return disk_full(path)
    if code in _NO_RIGHT:
        return read_only(path)
    if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_PROTOCOL):
        return Unavailable(
            _("Another program keeps {file} locked. Nothing was changed: try again.", file=path)
        )
    return _damaged_file(path)


def _damaged_file(path: Path | None) -> Damaged:
    return Damaged(
        terminal_or_page(
            _(
                "{file} is damaged, or is not a campaign's ledger. Nothing was changed: "
                "restore a backup into a new folder, with “campaign restore”.",
                file=path,
            ),
            _("The campaign's ledger is damaged. Nothing was changed: restore a backup."),
        )
    )
