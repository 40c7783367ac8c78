"""The addresses that news goes to, and the messages that wait. Private, and apart from the ledger."""

import sqlite3
import time
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from typing import NamedTuple

from commands.news import NEWS_FILE
from commands.news.troubles import PAUSED
from ledger.i18n import N_
from ledger.public import PublicLedger
from ledger.store.side_file import side_file

_SCHEMA = """
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS addresses (
    number INTEGER PRIMARY KEY AUTOINCREMENT, campaign TEXT NOT NULL, url TEXT NOT NULL, actor TEXT,
    service TEXT NOT NULL, markup TEXT NOT NULL, room INTEGER NOT NULL,
    seen INTEGER NOT NULL, head TEXT NOT NULL, reminded TEXT,
    failures INTEGER NOT NULL DEFAULT 0, retry_at REAL NOT NULL DEFAULT 0, trouble TEXT
);
CREATE TABLE IF NOT EXISTS messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT, address INTEGER NOT NULL, kind TEXT NOT NULL, text TEXT NOT NULL
);
"""
_WHERE_TO, _WHAT_FOR = "url, service, markup, room", "campaign, actor, seen, head, reminded"
_DAMAGED = N_("{file} can't be used ({cause}). If it is damaged, delete it and give the addresses again.")
_FIRST_RETRY_SECONDS = 10
_LAST_RETRY_SECONDS = 3600

NEWS, REMINDER, TEST = "news", "reminder", "test"


class Channel(NamedTuple):
    """What a URL leads to."""

    service: str  # safe to show, unlike the URL
    markup: str
    room: int  # characters in a message


class Address(NamedTuple):
    number: int
    url: str
    actor: str | None  # or the common channel
    service: str
    markup: str
    room: int
    seen: int  # the newest entry whose news it has, and its hash
    head: str
    reminded: str | None  # its last reminder
    retry_at: float
    trouble: str | None
    waiting: int

    @property
    def is_due(self) -> bool:
        return self.waiting > 0 and self.retry_at <= time.time()

    @property
    def may_be_tried(self) -> bool:
        """Even before it is due, unless the service itself asked for the pause."""
        return self.is_due or (self.waiting > 0 and self.trouble != PAUSED)


class Outbox:
    def __init__(self, ledger: PublicLedger) -> None:
        assert ledger.folder is not None
        self._path = ledger.folder / NEWS_FILE
        # The next campaign in the same folder must not write to this one's players.
        self._campaign = ledger.head(1)[1]
        self.subject = ledger.opened.name

    def addresses(self) -> list[Address]:
        if not self._path.exists():
            return []
        with self._open() as db:
            rows = db.execute(
                f"SELECT {', '.join(Address._fields[:-1])}, "
                "(SELECT count(*) FROM messages WHERE address = number) "
                "FROM addresses WHERE campaign = ? ORDER BY number",
                (self._campaign,),
            )
            return [Address(*row) for row in rows]

    def add(self, url: str, actor: str | None, channel: Channel, head: tuple[int, str]) -> int:
        with self._open() as db:
            added = db.execute(
                "INSERT INTO addresses (campaign, url, actor, service, markup, room, seen, head) "
                "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                (self._campaign, url, actor, *channel, *head),
            )
            return added.lastrowid or 0

    def replace(self, address: Address, channels: Mapping[str, Channel]) -> None:
        """The first URL keeps the number. Each gets what waits, unless another process did this meanwhile."""
        (first, channel), *others = channels.items()
        with self._open() as db, db:
            db.execute("BEGIN IMMEDIATE")
            sql = f"UPDATE addresses SET ({_WHERE_TO}) = (?, ?, ?, ?) WHERE number = ? AND url = ?"
            if not db.execute(sql, (first, *channel, address.number, address.url)).rowcount:
                return
            for url, channel in others:
                added = db.execute(
                    f"INSERT INTO addresses ({_WHERE_TO}, {_WHAT_FOR}) "
                    f"SELECT ?, ?, ?, ?, {_WHAT_FOR} FROM addresses WHERE number = ?",
                    (url, *channel, address.number),
                )
                db.execute(
                    "INSERT INTO messages "
                    "SELECT NULL, ?, kind, text FROM messages WHERE address = ? ORDER BY id",
                    (added.lastrowid, address.number),
                )

    def remove(self, address: Address) -> None:
        with self._open() as db:
            db.execute("DELETE FROM addresses WHERE number = ?", (address.number,))
            db.execute("DELETE FROM messages WHERE address = ?", (address.number,))

    def put(self, address: Address, kind: str, texts: Iterable[str], **marks: object) -> None:
        """Queue messages and set the address's marks, unless another process has set them meanwhile."""
        with self._open() as db, db:
            db.execute("BEGIN IMMEDIATE")
            for column, value in marks.items():
                sql = f"UPDATE addresses SET {column} = ? WHERE number = ? AND {column} IS ?"
                if not db.execute(sql, (value, address.number, getattr(address, column))).rowcount:
                    return db.rollback()
            for text in texts:
                db.execute("INSERT INTO messages VALUES (NULL, ?, ?, ?)", (address.number, kind, text))
                sql = "UPDATE addresses SET retry_at = 0 WHERE number = ? AND trouble IS NOT ?"
                db.execute(sql, (address.number, PAUSED))
        return None

    def drop(self, address: Address, kind: str) -> int:
        with self._open() as db:
            sql = "DELETE FROM messages WHERE address = ? AND kind = ?"
            return db.execute(sql, (address.number, kind)).rowcount

    def oldest(self, address: Address, after: int = 0) -> tuple[int, str] | None:
        with self._open() as db:
            sql = "SELECT id, text FROM messages WHERE address = ? AND id > ? ORDER BY id"
            return next(iter(db.execute(sql, (address.number, after)).fetchmany(1)), None)

    def sent(self, address: Address, message: int, rest: str = "") -> None:
        """`rest` is the part of its text that has yet to go."""
        with self._open() as db:
            if rest:
                db.execute("UPDATE messages SET text = ? WHERE id = ?", (rest, message))
            else:
                db.execute("DELETE FROM messages WHERE id = ?", (message,))
            sql = "UPDATE addresses SET failures = 0, retry_at = 0, trouble = NULL WHERE number = ?"
            db.execute(sql, (address.number,))

    def failed(self, address: Address, trouble: str) -> None:
        """Each failure in a row doubles the wait."""
        with self._open() as db:
            db.execute(
                "UPDATE addresses SET failures = failures + 1, trouble = ?, "
                "retry_at = ? + min(? << min(failures, 16), ?) WHERE number = ?",
                (trouble, time.time(), _FIRST_RETRY_SECONDS, _LAST_RETRY_SECONDS, address.number),
            )

    def pause(self, address: Address, seconds: float) -> None:
        """At the service's request, which holds for whoever else is told at the same URL."""
        with self._open() as db:
            sql = "UPDATE addresses SET trouble = ?, retry_at = ? WHERE url = ?"
            db.execute(sql, (PAUSED, time.time() + seconds, address.url))

    def _open(self) -> AbstractContextManager[sqlite3.Connection]:
        return side_file(self._path, _SCHEMA, _DAMAGED)
