"""Finding the campaign that a message or a command is for."""

from collections.abc import Callable, Iterable
from urllib.parse import quote

from commands.discord.connection import code_digest
from commands.discord.notes import LABEL_CHARACTERS, MOST_BUTTONS, Button, Note, cut, note
from commands.discord.served import Served
from commands.web import JOIN_PATH
from ledger.i18n import LANGUAGES, _, speaking


class Directory:
    """It opens no campaign, so the event loop may ask it."""

    def __init__(self, campaigns: Callable[[], Iterable[Served]]) -> None:
        self._campaigns = campaigns

    def bound(self) -> list[Served]:
        return [each for each in self._campaigns() if each.listing.channel]

    def at(self, channel: int | None) -> list[Served]:
        """One, or none."""
        return [each for each in self.bound() if each.listing.channel == channel][:1]

    def of_account(self, account: str) -> list[Served]:
        return [each for each in self.bound() if account in each.listing.accounts]

    def of_code(self, code: str) -> Served | None:
        wanted = code_digest(code)
        return next((each for each in self._campaigns() if each.listing.code == wanted), None)

    def of_link(self, text: str) -> Served | None:
        """On a host, a private link names its campaign's folder."""
        found = (each for each in self.bound() if not each.name or f"/{quote(each.name)}{JOIN_PATH}/" in text)
        return next(found, None)


def choice_among(campaigns: list[Served], action: str) -> tuple[str, list[tuple[int, Button]]]:
    """For someone who plays in several. Each is shown with its channel, which no referee can make up."""
    listings = list(enumerate((each.listing for each in campaigns[:MOST_BUTTONS]), 1))
    with speaking(campaigns[0].listing.language):
        lines = [_("Which campaign is this for?"), *(f"{n}. <#{each.channel}>" for n, each in listings)]
    buttons = [
        (each.channel, Button(cut(f"{n}. {each.title}", LABEL_CHARACTERS), action)) for n, each in listings
    ]
    return "\n".join(lines), buttons


def to_a_stranger(message: str) -> Note:
    """In every language, since theirs isn't known."""
    texts = []
    for language in LANGUAGES:
        with speaking(language):
            texts.append(_(message))
    return note(*texts)
