"""What the bot says and is told, before discord.py sees it. Every note is within Discord's limits."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from commands.receipts import recorded_orders
from commands.service import Receipt, Service
from ledger.core.entry import digest
from ledger.core.private import numbers_in
from ledger.i18n import _
from projections.reports.document import Block, Item, Report, Section
from projections.reports.markup import FOR_CHAT
from projections.reports.splitting import split

MESSAGE_CHARACTERS = 2_000
MOST_BUTTONS = 25
LABEL_CHARACTERS = 80
BOX_CHARACTERS = 4_000


class Button(NamedTuple):
    label: str
    action: str  # a verb and its arguments. It holds all that a press needs, so that it outlasts a restart
    is_main: bool = False


@dataclass(frozen=True)
class Note:
    parts: Sequence[str]  # a message each
    buttons: Sequence[Button] = ()  # under the last
    picture: bytes | None = None
    replaces: bool = False  # the private message whose button was pressed

    def in_one_message(self, action: str) -> "Note":
        """If it takes several, its start with a button for the whole: nobody confirms what they can't see."""
        if len(self.parts) == 1:
            return self
        return replace(self, parts=self.parts[:1], buttons=[Button(_("See it all"), action, True)])


class Press(NamedTuple):
    """Of a button, or a slash command."""

    account: str
    name: str
    id: int  # Discord gives it at that moment
    message: int = 0  # that the button is under
    is_direct: bool = False  # in the player's direct messages
    words: str = ""  # typed in a box

    @property
    def luck(self) -> str:
        """A phrase that nobody knew ahead, as the player's page adds before dice."""
        return f"discord {self.id}"


def note(*blocks: Block, heading: str = "", buttons: Sequence[Button] = ()) -> Note:
    """Its texts are plain, and none can act as markup or as a mention."""
    report = Report("", [Section(heading, [block for block in blocks if block] or ["…"])])
    fitted = [each._replace(label=cut(each.label, LABEL_CHARACTERS)) for each in buttons[:MOST_BUTTONS]]
    return Note(split(report, FOR_CHAT["markdown"], MESSAGE_CHARACTERS), fitted)


def cut(text: str, most: int) -> str:
    """Discord counts a rare character as two."""
    units = text.encode("utf-16-le", "replace")
    return text if len(units) <= 2 * most else units[: 2 * most - 2].decode("utf-16-le", "ignore") + "…"


def mark_of(*things: object) -> str:
    """Short enough for a button's action."""
    return digest(ascii(things).encode())[:10]


def entries_told(service: Service, numbers: Iterable[int], reader: str | None) -> list[Item]:
    """With no `reader`, no secret is told."""
    orders = recorded_orders(service, numbers, reader)
    results = [result.in_words() for each in orders for result in each.results if result.is_over]
    return [
        *(Item("", rest, lead=headline) for headline, *rest in results),
        *(Item(each.text, each.events, lead=_("Entry {n}:", n=each.n)) for each in orders),
    ]


def receipt_told(service: Service, receipt: Receipt, actor: str) -> list[Block]:
    """For that player alone."""
    outcome = receipt.outcome
    numbers = [record.n for record in outcome.records] or numbers_in(outcome.already)
    is_new = outcome.records or outcome.left
    return [
        _("It is recorded.") if is_new else _("It was recorded before, and nothing is doubled."),
        entries_told(service, numbers, actor),
        *outcome.left,
        *(warning.text for warning in outcome.warnings),
        str(outcome.refusal or ""),
    ]
