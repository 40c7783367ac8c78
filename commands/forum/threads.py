"""The threads that a campaign follows, and when each is next fetched."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from urllib.parse import parse_qsl, urlsplit

from pydantic import TypeAdapter

from commands.forum.code_blocks import Breaks
from ledger.core import times
from ledger.i18n import _
from ledger.store.shelves import THREADS, Shelf
from ledger.store.tables import Tables

_BUSY, _QUIET, _AT_MOST = timedelta(minutes=2), timedelta(minutes=15), timedelta(hours=1)
_QUIET_AFTER = timedelta(days=2)
# Any other may be a member's own key to a closed forum.
_PLAIN_PARAMETERS = {"f", "t", "tid", "fid", "topic", "topic_id", "mode", "action", "type", "feed", "format"}


def takes_no_key(feed: str) -> bool:
    return _PLAIN_PARAMETERS.issuperset(name for name, _value in parse_qsl(urlsplit(feed).query))


@dataclass
class Thread:
    address: str  # as the referee gave it
    feed: str
    board: str  # which the keys of its posts name, even once it has moved
    is_open_to_guests: bool
    title: str = ""
    conditions: dict[str, str] = field(default_factory=dict)  # the headers of a conditional request
    window: dict[str, str] = field(
        default_factory=dict
    )  # by key, when each post of the last feed was written
    code_breaks: Breaks = field(default_factory=dict)
    tried_at: str = ""
    fetched_at: str = ""
    changed_at: str = ""
    failures: int = 0
    paused_until: str = ""  # as the forum asked
    trouble: str = ""
    notices: dict[str, int] = field(default_factory=dict)  # for the referee, with the turn of each

    @property
    def next_at(self) -> datetime:
        """Each failure in a row doubles the wait."""
        tried = times.instant(self.tried_at or "2000-01-01")
        is_quiet = tried - times.instant(self.changed_at or "2000-01-01") > _QUIET_AFTER
        wait = min((_QUIET if is_quiet else _BUSY) * 2 ** min(self.failures, 8), _AT_MOST)
        return max(tried + wait, times.instant(self.paused_until or "2000-01-01"))

    def warnings(self, turn: int) -> list[str]:
        """A notice lasts to the end of the turn after its own."""
        recent = [text for text, since in self.notices.items() if since >= turn - 1]
        return [*recent, *[self.trouble_in_words] * bool(self.trouble)]

    @property
    def trouble_in_words(self) -> str:
        return _("The thread {address} can't be read. {reason}", address=self.address, reason=self.trouble)


_STORED = TypeAdapter(Thread)


class Threads:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables

    def all(self) -> list[Thread]:
        return list(map(_STORED.validate_json, Shelf(self._tables, THREADS).all().values()))

    def put(self, thread: Thread, *, is_new: bool = False) -> None:
        """One that was removed meanwhile stays so."""
        with self._tables.transaction() as db:
            if is_new or Shelf(db, THREADS).get(thread.address):
                Shelf(db, THREADS).put(thread.address, _STORED.dump_json(thread).decode())

    def remove(self, thread: Thread) -> None:
        Shelf(self._tables, THREADS).remove(thread.address)
