"""The addresses that news goes to, and the messages that wait. Private, and no part of the history."""

import time
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from commands.news.troubles import PAUSED
from ledger.campaign import Ledger
from ledger.store.migration import NEWS_FILE
from ledger.store.tables import Transaction

_ADDRESS = "campaign = :campaign AND number = :address"
_ITS_MESSAGES = "campaign = :campaign AND address = :address"
_FIRST_RETRY_SECONDS = 10
_LAST_RETRY_SECONDS = 3600

NEWS, REMINDER, TEST = "news", "reminder", "test"
BOT = "bot:"  # begins the URL of an address that the Discord bot keeps, and writes to itself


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
        """Whether a message may be tried, even before it is due: not if the service asked for the pause."""
        return self.is_due or (self.waiting > 0 and self.trouble != PAUSED)


class Outbox:
    def __init__(self, ledger: Ledger) -> None:
        ledger.store.move_in(NEWS_FILE)
        self._tables = ledger.store.private.shared
        self.sole_sender = ledger.store.sole_sender
        self.subject = ledger.opened.name

    def addresses(self, *, of_the_bot: bool = False) -> list[Address]:
        """Those that the referee gave, or else the bot's."""
        return [each for each in self.every_address() if each.url.startswith(BOT) == of_the_bot]

    def every_address(self) -> list[Address]:
        rows = self._tables.read(
            f"SELECT {', '.join(Address._fields[:-1])}, "
            "(SELECT count(*) FROM campaign_messages WHERE campaign = :campaign AND address = a.number) "
            "FROM campaign_addresses AS a WHERE campaign = :campaign ORDER BY number"
        )
        return [Address(*row) for row in rows]

    def add(self, url: str, actor: str | None, channel: Channel, head: tuple[int, str]) -> int:
        with self._tables.transaction() as db:
            return _add(db, url, channel, actor=actor, seen=head[0], head=head[1])

    def replace(self, address: Address, channels: Mapping[str, Channel]) -> None:
        """The first URL keeps the number. Each gets what waits, unless another process did this meanwhile."""
        (first, channel), *others = channels.items()
        with self._tables.transaction() as db:
            sql = f"SELECT seen, head, reminded FROM campaign_addresses WHERE {_ADDRESS} AND url = :url"
            if not (found := db.run(sql, address=address.number, url=address.url)):
                return
            ((seen, head, reminded),) = found
            _update(db, address, url=first, **channel._asdict())
            sql = f"SELECT kind, text FROM campaign_messages WHERE {_ITS_MESSAGES} ORDER BY number"
            waiting = db.run(sql, address=address.number)
            for url, channel in others:
                number = _add(db, url, channel, actor=address.actor, seen=seen, head=head, reminded=reminded)
                for kind, text in waiting:
                    db.add("campaign_messages", {"address": number, "kind": kind, "text": text})

    def remove(self, address: Address) -> None:
        with self._tables.transaction() as db:
            db.run(f"DELETE FROM campaign_addresses WHERE {_ADDRESS}", address=address.number)
            db.run(f"DELETE FROM campaign_messages WHERE {_ITS_MESSAGES}", address=address.number)

    def put(self, address: Address, kind: str, texts: Iterable[str], **marks: object) -> None:
        """Queue messages and set the address's marks, unless another process has set them meanwhile."""
        messages = [{"address": address.number, "kind": kind, "text": text} for text in texts]
        with self._tables.transaction() as db:
            sql = f"SELECT {', '.join(['trouble', *marks])} FROM campaign_addresses WHERE {_ADDRESS}"
            found = db.run(sql, address=address.number)
            if not found or found[0][1:] != tuple(getattr(address, mark) for mark in marks):
                return
            for message in messages:
                db.add("campaign_messages", message)
            if messages and found[0][0] != PAUSED:
                marks["retry_at"] = 0
            if marks:
                _update(db, address, **marks)

    def pass_over(self, addresses: Iterable[Address], seen: int, head: str) -> None:
        """Those that have nothing to hear of the entries so far, unless another process has moved them on."""
        sql = f"UPDATE campaign_addresses SET seen = :seen, head = :head WHERE {_ADDRESS} AND head = :former"
        with self._tables.transaction() as db:
            for address in addresses:
                db.run(sql, address=address.number, seen=seen, head=head, former=address.head)

    def drop(self, address: Address, kind: str) -> int:
        sql = f"DELETE FROM campaign_messages WHERE {_ITS_MESSAGES} AND kind = :kind RETURNING 1"
        return len(self._tables.write(sql, address=address.number, kind=kind))

    def oldest(self, address: Address, after: int = 0) -> tuple[int, str] | None:
        sql = (
            f"SELECT number, text FROM campaign_messages WHERE {_ITS_MESSAGES} AND number > :after "
            "ORDER BY number LIMIT 1"
        )
        return next(iter(self._tables.read(sql, address=address.number, after=after)), None)

    def sent(self, address: Address, message: int, rest: str = "") -> None:
        """Note that a message went. `rest` is the part of its text that has yet to go."""
        change = "UPDATE campaign_messages SET text = :rest" if rest else "DELETE FROM campaign_messages"
        with self._tables.transaction() as db:
            sql = f"{change} WHERE {_ITS_MESSAGES} AND number = :message"
            db.run(sql, address=address.number, message=message, rest=rest)
            _update(db, address, failures=0, retry_at=0, trouble=None)

    def failed(self, address: Address, trouble: str) -> None:
        """Note a failure. Each one in a row doubles the wait."""
        with self._tables.transaction() as db:
            sql = f"SELECT failures FROM campaign_addresses WHERE {_ADDRESS}"
            for (failures,) in db.run(sql, address=address.number):
                wait = min(_FIRST_RETRY_SECONDS << failures, _LAST_RETRY_SECONDS)
                _update(db, address, failures=failures + 1, trouble=trouble, retry_at=time.time() + wait)

    def pause(self, address: Address, seconds: float) -> None:
        """Wait as the service asks, for every address with the same URL."""
        sql = (
            "UPDATE campaign_addresses SET trouble = :trouble, retry_at = :until "
            "WHERE campaign = :campaign AND url = :url"
        )
        self._tables.write(sql, trouble=PAUSED, until=time.time() + seconds, url=address.url)


def _add(db: Transaction, url: str, channel: Channel, **columns: object) -> int:
    return db.add("campaign_addresses", {"url": url, **channel._asdict(), **columns})


def _update(db: Transaction, address: Address, **columns: object) -> None:
    changes = ", ".join(f"{column} = :{column}" for column in columns)
    db.run(f"UPDATE campaign_addresses SET {changes} WHERE {_ADDRESS}", address=address.number, **columns)
