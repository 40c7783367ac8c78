"""The private store: the one module that knows eventsourcing."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from eventsourcing.persistence import (
    AggregateRecorder,
    InfrastructureFactory,
    IntegrityError,
    PersistenceError,
    StoredEvent,
)
from eventsourcing.utils import Environment

from ledger.entry import Record
from ledger.errors import Damaged, Refusal
from ledger.i18n import _

STORE_FILE = "ledger.db"

_STREAM = "campaign"
_ENTRY_TOPIC = "entry/1"
_PAGE = 2_000
_LOCK_SECONDS = 60
_SNAPSHOTS_KEPT = 3


class Conflict(Exception):
    """Another writer appended first."""


class Store:
    """One stream of entries, and disposable snapshots beside it."""

    def __init__(self, settings: dict[str, str]) -> None:
        settings = {"ORIGINATOR_ID_TYPE": "text", **settings}
        with _explained():
            self._factory: Any = InfrastructureFactory.construct(Environment("", settings))
            self._entries: AggregateRecorder = self._factory.aggregate_recorder("events")
            self._snapshots: AggregateRecorder = self._factory.aggregate_recorder("snapshots")

    @classmethod
    def create(cls, path: Path) -> "Store":
        os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
        return cls(_sqlite_settings(path, create=True))

    @classmethod
    def open(cls, path: Path) -> "Store":
        return cls(_sqlite_settings(path, create=False))

    @classmethod
    def in_memory(cls) -> "Store":
        return cls({"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": ":memory:"})

    def close(self) -> None:
        self._factory.close()

    def append(self, records: Sequence[Record]) -> None:
        """All of them or none."""
        stored = [
            StoredEvent(_STREAM, n, _ENTRY_TOPIC, line + b"\n" + private) for n, line, private in records
        ]
        with _explained():
            try:
                self._entries.insert_events(stored)
            except IntegrityError:
                raise Conflict from None

    def records(self, after: int = 0, upto: int | None = None) -> Iterator[Record]:
        while True:
            with _explained():
                page = self._entries.select_events(_STREAM, gt=after, lte=upto, limit=_PAGE)
            yield from map(_record, page)
            if len(page) < _PAGE:
                return
            after = page[-1].originator_version

    def newest(self, upto: int | None = None) -> Record:
        with _explained():
            page = self._entries.select_events(_STREAM, lte=upto, desc=True, limit=1)
        if not page:
            raise Damaged(_("The campaign's store holds no entry: restore a backup."))
        return _record(page[0])

    def snapshot(self, name: str, upto: int) -> tuple[int, str, bytes] | None:
        """The newest snapshot of that name up to an entry: its entry, its stamp and its state."""
        with _explained():
            page = self._snapshots.select_events(name, lte=upto, desc=True, limit=1)
        return (page[0].originator_version, page[0].topic, page[0].state) if page else None

    def save_snapshot(self, name: str, n: int, stamp: str, state: bytes) -> None:
        try:
            with self._factory.datastore.transaction(commit=True) as cursor:
                cursor.execute(
                    "DELETE FROM stored_snapshots WHERE originator_id = :name AND (originator_version >= :n"
                    " OR originator_version NOT IN (SELECT originator_version FROM stored_snapshots"
                    " WHERE originator_id = :name ORDER BY originator_version DESC LIMIT :kept))",
                    {"name": name, "n": n, "kept": _SNAPSHOTS_KEPT - 1},
                )
            self._snapshots.insert_events([StoredEvent(name, n, stamp, state)])
        except (PersistenceError, sqlite3.Error):
            pass  # a snapshot only saves time


def _record(stored: StoredEvent) -> Record:
    if stored.topic != _ENTRY_TOPIC:
        raise Damaged(_("This campaign was stored by a newer version: upgrade campaign-ledger."))
    line, _separator, private = stored.state.partition(b"\n")
    return Record(stored.originator_version, line, private)


def _sqlite_settings(path: Path, *, create: bool) -> dict[str, str]:
    return {
        "PERSISTENCE_MODULE": "eventsourcing.sqlite",
        "SQLITE_DBNAME": f"{path.resolve().as_uri()}?mode=rw",
        "SQLITE_LOCK_TIMEOUT": str(_LOCK_SECONDS),
        "CREATE_TABLE": "yes" if create else "no",
    }


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (PersistenceError, sqlite3.Error) as error:
        raise Refusal(
            _("The campaign's store can't be used ({cause}). Nothing was changed.", cause=error)
        ) from None
