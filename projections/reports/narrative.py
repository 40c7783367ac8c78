"""What happened, entry by entry."""

from itertools import groupby
from typing import ClassVar

from ledger.core.entry import Roll
from ledger.core.history import sealed_order_of
from ledger.core.model import Json
from ledger.core.void import as_voided
from ledger.i18n import N_, _, language, ngettext
from ledger.i18n.naming import marked, shown
from ledger.language.writer import actor_name, entry_prose
from ledger.names import REFEREE
from projections.reports.document import Item, Section, listed
from projections.reports.period import Period
from projections.story import Passage, shortened


class Narrator:
    """How a game's entries are told in a report."""

    TOLD_ELSEWHERE: ClassVar[frozenset[str]] = frozenset(
        {"dice.committed", "dice.revealed", "standing.marked"}
    )
    # For the referee's orders, by verb. The order's fields fill them in.
    HEADINGS: ClassVar[dict[str, str]] = {
        "end turn": N_("End of the turn."),
        "end campaign": N_("End of the campaign."),
    }

    def retold(self, event: Json, told: str) -> str:
        """An event's sentence, where its neighbours say part of it already."""
        return shortened(told) if event["type"] == "secret.sealed" else told


def story(period: Period, narrator: Narrator | None = None) -> Section:
    items = [_told(period, passage, narrator or Narrator()) for passage in period.passages.values()]
    return listed(_("What happened"), items, _("No order has been given yet."))


def subject(actor: str) -> str:
    """How a sentence about a player, or the referee, begins."""
    name = shown(actor_name(actor))
    return marked(name, "Le") if language() == "fr" else name


def predicate(sentence: str, actor: str) -> str | None:
    """What follows the actor's name, in a sentence that begins with it."""
    start = f"{subject(actor)} "
    return sentence.removeprefix(start) if sentence.startswith(start) else None


def _told(period: Period, passage: Passage, narrator: Narrator) -> Item:
    entry = passage.entry
    if passage.voided:
        details = [_("This entry is void, and counts for nothing.")]
    else:
        details = [
            narrator.retold(event, told)
            for event, told in zip(entry.events, passage.events, strict=True)
            if event["type"] not in narrator.TOLD_ELSEWHERE
        ]
    first = _heading(period, passage, details, narrator) or details.pop(0)
    lead = f"#{entry.n} ·"
    return Item(
        first, [*details, *_dice(entry.rolls)], entry.source, lead=as_voided(lead) if passage.voided else lead
    )


def _heading(period: Period, passage: Passage, details: list[str], narrator: Narrator) -> str | None:
    """The order, unless its first sentence says the same."""
    entry = passage.entry
    if details and not passage.voided:
        if entry.order["verb"] in narrator.HEADINGS and entry.actor == REFEREE and not entry.absent:
            return _(narrator.HEADINGS[entry.order["verb"]], **entry.order)
        if len(details) == 1 or entry.n == 1 or sealed_order_of(entry) or predicate(details[0], entry.actor):
            return None
    return entry_prose(entry, period.ledger.rules)


def _dice(rolls: list[Roll]) -> list[str]:
    if not rolls:
        return []
    runs = groupby(rolls, key=lambda roll: roll["sides"])
    dice = _("; ").join(f"{', '.join(str(roll['value']) for roll in run)} (D{sides})" for sides, run in runs)
    if any(roll["source"] == "table" for roll in rolls):
        return [
            ngettext(
                "Die rolled at the table: {dice}.", "Dice rolled at the table: {dice}.", len(rolls), dice=dice
            )
        ]
    return [ngettext("Die: {dice}.", "Dice: {dice}.", len(rolls), dice=dice)]
