"""The rounds of a running site or desk, and the one that `tick` makes."""

import time
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from subprocess import Popen

from commands.news import has_news, start_sender
from commands.news.troubles import worded
from commands.service import Service
from ledger.i18n import _


@dataclass
class Courier:
    """Queues the news, starts the sender when a message is due, and warns of addresses that fail."""

    service: Service
    _sender: "Popen[bytes] | None" = None
    _told: set[tuple[int, str]] = field(default_factory=set)

    @property
    def is_sending(self) -> bool:
        return self._sender is not None and self._sender.poll() is None

    def next_round(self, now: datetime) -> datetime | None:
        """When a message must be tried again or a reminder may be due, if nothing happens before."""
        if not has_news(ledger := self.service.ledger):
            return None
        from commands.news.gathering import reminder_times
        from commands.news.outbox import Outbox

        reminders = reminder_times(ledger.timetable(ledger.shared_game(private=False)))
        waits = (each.retry_at - time.time() for each in Outbox(ledger).addresses() if each.waiting)
        retries = [now] if self.is_sending else [now + timedelta(seconds=max(wait, 0)) for wait in waits]
        return min([*retries, *(moment for moment in reminders if moment > now)], default=None)

    def go_round(self, *, wait: bool = False, may_send: bool = True) -> None:
        """The first round tries again at once all that waits. Later ones give a failing service time."""
        ledger = self.service.ledger
        if ledger.folder is None or not has_news(ledger):
            return
        from commands.news.gathering import gather
        from commands.news.outbox import Outbox

        gather(self.service)
        if not may_send:
            return
        addresses = Outbox(ledger).addresses()
        if self._sender is None:
            if any(address.may_be_tried for address in addresses):
                self._sender = start_sender(ledger.folder)
        elif not self.is_sending and any(address.is_due for address in addresses):
            self._sender = start_sender(ledger.folder, "patient")
        if wait and self._sender:
            self._sender.wait()
            addresses = Outbox(ledger).addresses()
        if not self.is_sending:  # or it may yet get through
            self._warn_of(
                {(each.number, each.trouble) for each in addresses if each.waiting and each.trouble}
            )

    def _warn_of(self, troubles: set[tuple[int, str]]) -> None:
        """Tell the referee of each trouble, once for as long as it lasts."""
        for number, trouble in sorted(troubles - self._told):
            self.service.warn(_("News waits for address {number}. {why}", number=number, why=worded(trouble)))
        self._told = troubles
