"""The rounds of a running site or desk, and the one that `tick` makes."""

from dataclasses import dataclass, field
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

    def go_round(self, *, wait: bool = False) -> None:
        """The first round tries again at once all that waits. Later ones give a failing service time."""
        ledger = self.service.ledger
        if ledger.folder is None or not has_news(ledger):
            return
        from commands.news.gathering import gather
        from commands.news.outbox import Outbox

        gather(self.service)
        addresses = Outbox(ledger).addresses()
        if self._sender is None:
            if any(address.may_be_tried for address in addresses):
                self._sender = start_sender(ledger.folder)
        elif self._sender.poll() is not None and any(address.is_due for address in addresses):
            self._sender = start_sender(ledger.folder, "patient")
        if wait and self._sender:
            self._sender.wait()
            addresses = Outbox(ledger).addresses()
        if self._sender is None or self._sender.poll() is not None:  # or it may yet get through
            self._warn_of(
                {(each.number, each.trouble) for each in addresses if each.waiting and each.trouble}
            )

    def _warn_of(self, troubles: set[tuple[int, str]]) -> None:
        """Tell the referee of each trouble, once for as long as it lasts."""
        for number, trouble in sorted(troubles - self._told):
            self.service.warn(_("News waits for address {number}. {why}", number=number, why=worded(trouble)))
        self._told = troubles
