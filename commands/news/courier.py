"""The rounds of a running site or desk, and the one that `tick` makes."""

from dataclasses import dataclass
from subprocess import Popen

from commands.news import has_news, start_sender
from commands.service import Service


@dataclass
class Courier:
    service: Service
    _sender: "Popen[bytes] | None" = None

    def go_round(self, *, wait: bool = False) -> None:
        """The first round tries again at once all that waits. Later ones give a failing service time."""
        ledger = self.service.ledger
        if ledger.folder is None or not has_news(ledger.folder):
            return
        from commands.news.gathering import gather
        from commands.news.outbox import Outbox

        gather(self.service)
        addresses = Outbox(ledger).addresses()
        if self._sender is None:
            if any(address.waiting for address in addresses):
                self._sender = start_sender(ledger.folder)
        elif self._sender.poll() is not None and any(address.is_due for address in addresses):
            self._sender = start_sender(ledger.folder, "patient")
        if wait and self._sender:
            self._sender.wait()
