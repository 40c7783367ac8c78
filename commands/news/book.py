"""What the referee does with addresses, from the command line or the desk."""

from uuid import uuid4

from commands.news import letters, start_sender
from commands.news.delivery import channel_of, check_reachable
from commands.news.outbox import NEWS, TEST, Address, Outbox
from commands.news.recipients import recipients_in, sort_out
from commands.news.troubles import NO_ANSWER, worded
from commands.service import Service
from ledger.core.engine import Game
from ledger.errors import Refusal
from ledger.i18n import _, speaking
from ledger.language.order_lines import find_actor
from projections.news import News


class AddressBook:
    """Never show an address's `url`, which is a password: `service` stands for it."""

    def __init__(self, service: Service) -> None:
        assert service.ledger.folder is not None
        self._service, self._folder = service, service.ledger.folder
        self._outbox = Outbox(service.ledger)

    def all(self) -> list[Address]:
        """Every address, with its trouble in words."""
        sort_out(self._outbox)
        addresses = self._outbox.addresses()
        return [each._replace(trouble=each.trouble and worded(each.trouble)) for each in addresses]

    def add(self, url: str, name: str | None = None) -> list[Address]:
        """One address for each recipient. With no name, for the common channel.

        A known recipient takes the new URL, so that a corrected password frees what waits.
        """
        game = self._service.ledger.public_game()
        actor = None if name is None else find_actor(name, game.state)
        recipients, known = recipients_in(_unwrapped(url)), sort_out(self._outbox)
        for recipient in recipients:
            check_reachable(recipient.url)
        numbers = []
        for recipient in recipients:
            if address := known.get((actor, recipient.identity)):
                self._outbox.replace(address, {recipient.url: channel_of(recipient.url)})
            numbers.append(address.number if address else self._welcome(recipient.url, actor, game))
        added = [each for each in self.all() if each.number in numbers]
        if any(each.waiting for each in added):
            start_sender(self._folder)
        return added

    def _welcome(self, url: str, actor: str | None, game: Game) -> int:
        """Add an address, queue what its player already owes, and return its number."""
        number = self._outbox.add(url, actor, channel_of(url), (game.n, game.head))
        (address,) = (each for each in self._outbox.addresses() if each.number == number)
        with speaking(game.state.language):
            owed = News(game, asked=set(game.rules.awaited(game.state)))
            self._outbox.put(address, NEWS, letters.for_player(self._service, address, owed))
        return number

    def chosen(self, which: str | None = None, name: str | None = None) -> list[Address]:
        """The addresses with this number or URL, or of this player; by default, all of them."""
        found = self.all()
        if which is not None and "/" in which:
            wanted = {each.identity for each in recipients_in(_unwrapped(which))}
            numbers = {each.number for (_actor, key), each in sort_out(self._outbox).items() if key in wanted}
            found = [each for each in found if each.number in numbers]
        elif which is not None:
            found = [each for each in found if str(each.number) == which.strip()]
        if name is not None:
            actor = find_actor(name, self._service.ledger.public_game().state)
            found = [each for each in found if each.actor == actor]
        if not found:
            raise Refusal(
                _("There is no such address.") if self.all() else _("No address gets the news yet.")
            )
        return found

    def remove(self, address: Address) -> None:
        self._outbox.remove(address)

    def test(self, addresses: list[Address]) -> list[tuple[Address, str | None]]:
        """Write to each, and wait. Returns why it failed, where it did."""
        kind = f"{TEST} {uuid4()}"  # so that two tests at once don't take each other's messages
        with speaking(self._service.ledger.opened.language):
            for address in addresses:
                self._outbox.put(address, kind, letters.trial(self._service, address))
        start_sender(self._folder).wait()
        troubles = {each.number: each.trouble for each in self._outbox.addresses()}
        results: list[tuple[Address, str | None]] = []
        for address in addresses:
            has_failed = self._outbox.drop(address, kind) or address.number not in troubles
            results.append(
                (address, worded(troubles.get(address.number) or NO_ANSWER) if has_failed else None)
            )
        return results


def _unwrapped(url: str) -> str:
    """The URL without the quotes or brackets that it was copied in."""
    url = url.strip()
    return url.strip("<>\"'«»“”` \xa0") if not url[:1].isalnum() else url
