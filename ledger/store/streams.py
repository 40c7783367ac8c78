"""One campaign's stream of entries and its private tables, wherever they are, and this host's snapshots."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ledger.core.engine import Game
from ledger.core.entry import Record, digest
from ledger.core.history import damaged
from ledger.errors import Damaged, Unavailable
from ledger.i18n import _
from ledger.store.local import LocalFile
from ledger.store.migration import INVITATIONS_FILE, NEWS_FILE, move_in
from ledger.store.rows import PAGE, Rows, record_of
from ledger.store.tables import PrivateTables, Tables

if TYPE_CHECKING:
    from ledger.store.postgres import Server

STORE_FILE = "ledger.db"

_SNAPSHOTS_KEPT = 3  # of each name


class Conflict(Exception):
    """Another writer appended first."""


class Store:
    def __init__(self, local: LocalFile, server: "Server | None" = None) -> None:
        self._local = local
        self._home = server or local
        # A read-only file from before the private tables gets them in memory.
        self._own = local if local.has_tables else LocalFile.create(None)
        own = Tables(self._own)
        shared = Tables(server) if server else own
        self.private = PrivateTables(shared, own, shared if server and server.has_rights else own)
        self.old_files: dict[str, Path] = {}  # by name: those that have yet to move in
        # For `snapshots.py`. By their snapshots' name: the last that was saved, and the last that was folded.
        self.kept_games: dict[str, tuple[Game | None, Game]] = {}
        self.folding = threading.Lock()

    @classmethod
    def open(cls, path: Path) -> "Store":
        local = LocalFile.open(path)
        try:
            store = cls(local, connect(*local.server) if local.server else None)
        except BaseException:
            local.close()
            raise
        for name in (INVITATIONS_FILE, NEWS_FILE):
            if path.with_name(name).is_file():
                store.old_files[name] = path.with_name(name)
                with suppress(Unavailable):  # orders need neither, and what does will say why
                    store.move_in(name)
        store._own.unwritable = local.unwritable
        return store

    @classmethod
    def in_memory(cls) -> "Store":
        return cls(LocalFile.create(None))

    @property
    def shared_as(self) -> str | None:
        """The campaign's id on its PostgreSQL server, if it is on one."""
        return None if self._home is self._local else self._home.stream

    @property
    def address(self) -> str | None:
        """That of its PostgreSQL server, if it is on one."""
        return self._local.server[0] if self._local.server else None

    def close(self) -> None:
        self.kept_games.clear()
        self._home.close()
        self._local.close()
        self._own.close()

    def move_in(self, name: str) -> None:
        """Take in and remove the file of that name, if an earlier version left one."""
        if path := self.old_files.get(name):
            move_in(path, digest(self.newest(1).line), self.private)
            if not self._local.unwritable:
                with suppress(OSError):  # the next command tries again
                    path.unlink()
            self.old_files.pop(name, None)

    def sole_sender(self) -> AbstractContextManager[Callable[[], object]]:
        """Make other hosts' senders wait. Gives a function that raises if they no longer do."""
        return nullcontext(lambda: None) if isinstance(self._home, LocalFile) else self._home.sole_sender()

    def exclusive(self) -> AbstractContextManager[None]:
        """Make other writers wait, so that short ones can't starve a long one. `append` is safe without."""
        return self._home.exclusive()

    def append(self, records: Sequence[Record]) -> None:
        """All of them or none."""
        self._local.check_in_place()
        if not self._home.insert(Rows(self._home.stream, records)):
            raise Conflict

    def records(self, after: int = 0, upto: int | None = None) -> Iterator[Record]:
        home = self._home
        while True:
            with home.explained():
                page = home.entries.select_events(home.stream, gt=after, lte=upto, limit=PAGE)
            for row in page:
                after += 1
                if row.originator_version != after:
                    raise _missing(after)
                yield record_of(row)
            if len(page) < PAGE:
                return

    def lines_with(self, mark: bytes, upto: int) -> Iterator[bytes]:
        return (record.line for record in self.records_with(mark, upto))

    def records_with(self, mark: bytes, upto: int) -> Iterator[Record]:
        """The few entries that hold some text. SQLite finds them without handing the others over."""
        if self._home is self._local:
            return map(self.newest, self._local.entries_with(mark, upto))
        return (each for each in self.records(0, upto) if mark in each.line or mark in each.private)

    def newest(self, upto: int | None = None) -> Record:
        self._local.check_in_place()
        home = self._home
        with home.explained():
            page = home.entries.select_events(home.stream, lte=upto, desc=True, limit=1)
        if not page or not isinstance(page[0].originator_version, int):
            raise _missing(1)
        return record_of(page[0])

    def snapshot(self, name: str, upto: int) -> tuple[int, str, bytes] | None:
        """The newest whole snapshot of that name up to an entry: its entry, its stamp and its state."""
        return self._local.snapshot(name, upto)

    def save_snapshot(self, name: str, n: int, stamp: str, state: bytes) -> None:
        self._local.save_snapshot(name, n, stamp, state, _SNAPSHOTS_KEPT)


def connect(address: str, stream: str, *, create: bool = False) -> "Server":
    from ledger.store.address import connection_options

    options = connection_options(address)  # first, since it says what to do if psycopg is missing
    from ledger.store.postgres import Server

    return Server(options, stream, create=create)


def _missing(n: int) -> Damaged:
    return damaged(n, Damaged(_("It is missing.")))
