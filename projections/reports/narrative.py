"""What happened, entry by entry."""

from collections.abc import Mapping
from itertools import groupby
from typing import ClassVar

from ledger.core.corrections import EntriesCorrected, TurnReopened
from ledger.core.entry import Entry, Roll
from ledger.core.history import is_void, sealed_order_of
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
    narrator, passages = narrator or Narrator(), period.passages
    behind = {
        n: _struck_by(passage.entry, passages) for n, passage in passages.items() if passage.entry.format
    }
    left_out = {*period.repeated, *(n for struck in behind.values() for n in struck)}
    items = [
        _told(period, passage, narrator, [passages[each] for each in behind.get(n, ())])
        for n, passage in passages.items()
        if n not in left_out
    ]
    return listed(_("What happened"), items, _("No order has been given yet."))


def subject(actor: str) -> str:
    """How a sentence about a player, or the referee, begins."""
    name = shown(actor_name(actor))
    return marked(name, "Le") if language() == "fr" else name


def predicate(sentence: str, actor: str) -> str | None:
    """What follows the actor's name, in a sentence that begins with it."""
    start = f"{subject(actor)} "
    return sentence.removeprefix(start) if sentence.startswith(start) else None


def _struck_by(entry: Entry, passages: Mapping[int, Passage]) -> list[int]:
    """The orders that a correction or a reopening takes out of the story. They are listed under it."""
    event = entry.events[0] if entry.events else {}
    if event.get("type") == TurnReopened.TYPE:
        return [n for n in range(event["first"], entry.n) if n in passages and passages[n].voided]
    is_correction = event.get("type") == EntriesCorrected.TYPE
    return [n for n in (*event["entries"], *event["dropped"]) if n in passages] if is_correction else []


def _told(period: Period, passage: Passage, narrator: Narrator, struck: list[Passage]) -> Item:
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
    details += [
        as_voided(f"#{each.entry.n} {entry_prose(each.entry, period.ledger.rules)}") for each in struck
    ]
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
        if (
            len(details) == 1
            or entry.n == 1
            or is_void(entry)
            or sealed_order_of(entry)
            or predicate(details[0], entry.actor)
        ):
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
