"""What the referee does with addresses, from the command line or the desk."""

from commands.news import letters, start_sender
from commands.news.delivery import channel_of
from commands.news.outbox import NEWS, TEST, Address, Outbox
from commands.news.troubles import NO_ANSWER, worded
from commands.service import Service
from ledger.errors import Refusal
from ledger.i18n import _, speaking
from ledger.language.parser import find_actor
from projections.news import News


class AddressBook:
    """Never show an address's `url`, which is a password: `service` stands for it."""

    def __init__(self, service: Service) -> None:
        assert service.ledger.folder is not None
        self._service, self._folder = service, service.ledger.folder
        self._outbox = Outbox(service.ledger)

    def all(self) -> list[Address]:
        """With each one's trouble in words."""
        addresses = self._outbox.addresses()
        return [each._replace(trouble=each.trouble and worded(each.trouble)) for each in addresses]

    def add(self, url: str, name: str | None = None) -> Address:
        """With no name, for the common channel. A player hears at once what he already owes."""
        url, game = url.strip().strip("<>\"'"), self._service.ledger.public_game()
        actor = None if name is None else find_actor(name, game.state)
        if known := [each for each in self.all() if (each.url, each.actor) == (url, actor)]:
            return known[0]
        number = self._outbox.add(url, actor, channel_of(url), (game.n, game.head))
        (address,) = self.chosen(str(number))
        with speaking(game.state.language):
            texts = letters.news(
                self._service, address, News(game, asked=set(game.rules.awaited(game.state)))
            )
        if texts:
            self._outbox.put(address, NEWS, texts)
            start_sender(self._folder)
        return address

    def chosen(self, which: str | None = None, name: str | None = None) -> list[Address]:
        """By number or URL, by player, or all of them."""
        found = [
            each for each in self.all() if which is None or which.strip() in (str(each.number), each.url)
        ]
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
        with speaking(self._service.ledger.opened.language):
            for address in addresses:
                self._outbox.put(address, TEST, letters.trial(self._service, address))
        start_sender(self._folder).wait()
        troubles = {each.number: each.trouble or worded(NO_ANSWER) for each in self.all()}
        return [
            (each, troubles[each.number] if self._outbox.drop(each, TEST) else None) for each in addresses
        ]
