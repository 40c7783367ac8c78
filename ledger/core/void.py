"""Cancelling the newest entries, in public."""

from collections.abc import Mapping

from ledger.core.entry import Entry
from ledger.core.seals import VOIDED, Seal, SecretSealed
from ledger.core.state import GameState
from ledger.errors import Refusal
from ledger.i18n import _

VOID_VERB = "void"


def as_voided(sentence: str) -> str:
    """A sentence about what was voided, which says so wherever it is quoted."""
    return _("[voided] {sentence}", sentence=sentence)


def check_void(state: GameState, first: int, because: str) -> None:
    """`state.entry` is the newest entry that counts."""
    if not because.strip():
        raise Refusal(_("A void needs a reason, which everyone will see."))
    if first < 1 or first > state.entry:
        raise Refusal(
            _("There is no entry {n} to void: the newest that counts is {last}.", n=first, last=state.entry)
        )
    if first == 1:
        raise Refusal(_("The first entry opens the campaign, and can't be voided."))
    if first <= state.void_floor:
        raise Refusal(
            _(
                "A void can't cross entry {n}, which revealed a seed or opened a seal. "
                "An older entry can still be corrected, by an adjustment.",
                n=state.void_floor,
            )
        )


def keep_traces(state: GameState, entry: Entry, known: Mapping[str, bytes]) -> None:
    """All that a voided entry leaves: it pins its streams' luck, and its seals are opened at the end."""
    for roll in entry.rolls:
        state.dice.pin(roll)
    for event in entry.events:
        if event["type"] == SecretSealed.TYPE:
            seal = event["seal"]
            state.seals.add(
                Seal(seal, entry.n, event["owner"], VOIDED, known.get(seal), event.get("carries"))
            )
