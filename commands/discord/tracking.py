"""The bot's messages that it keeps up to date: its replies to posts, and the cards of what is awaited."""

import json
from typing import NamedTuple

from ledger.campaign import Ledger
from ledger.store.shelves import Shelf


class Sent(NamedTuple):
    place: str
    message: int = 0  # none while it is only owed
    basis: str = ""  # a mark of what it shows


class Tracked:
    """By a name: a post's key, or a card's."""

    def __init__(self, ledger: Ledger) -> None:
        self._shelf = Shelf(ledger.store.private.for_play, "discord messages")

    def all(self) -> dict[str, Sent]:
        return {name: Sent(*json.loads(body)) for name, body in self._shelf.all().items()}

    def keep(self, name: str, sent: Sent | None) -> None:
        if sent:
            self._shelf.put(name, json.dumps(sent))
        else:
            self._shelf.remove(name)

    def owe(self, name: str, place: str) -> None:
        self.keep(name, Sent(place))

    def set_aside(self, message: int) -> None:
        """A card that is answered loses its buttons, and comes anew if the same is asked again."""
        for name, sent in self.all().items():
            if sent.message == message:
                self.keep(f"answered {message}", sent)
                self.keep(name, None)
