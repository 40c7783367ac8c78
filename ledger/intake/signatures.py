"""A signature for a proposal whose text was changed under the same name."""

from typing import NamedTuple

from ledger.agreements.book import AgreementState
from ledger.agreements.forming import Sign
from ledger.agreements.terms import Agreement, Terms, Version
from ledger.core.act import Command
from ledger.core.state import GameState
from ledger.errors import NeedsAnyway
from ledger.i18n import _
from ledger.names import fold


class Swapped(NeedsAnyway):
    """Held until the order ends in "anyway"."""


class Swap(NamedTuple):
    proposed_in: int  # the new text's entry
    told: str  # with both texts


def swap_under(command: Command, state: GameState) -> Swap | None:
    """If the signer may have read another than the one that they would sign."""
    order, signer = command.order, command.absent or command.actor
    if not isinstance(order, Sign) or command.anyway or not isinstance(state, AgreementState):
        return None
    book = state.agreements
    public = book.get(order.name)
    is_public = public and signer in public.terms.parties and not order.objection(public, signer)
    signed = public if is_public else order.secret_meant(state, signer)
    if signed is None:
        return None
    namesakes = [each for each in book.secret_agreements() if fold(each.name) == fold(order.name)]
    versions = [
        version for agreement in (public, *namesakes) if agreement for version in agreement.versions()
    ]
    earlier = _last_other(signed, sorted(versions, key=lambda version: -version.proposed_in), signer)
    if earlier is None:
        return None
    told = _(
        "{agreement} was proposed again, with another text.\n"
        "  Before (entry {first}): {before}\n"
        "  Now (entry {second}): {now}",
        agreement=signed.name,
        first=earlier.proposed_in,
        before=Terms.model_validate(earlier.terms).summary(),
        second=signed.proposed_in,
        now=signed.terms.summary(),
    )
    return Swap(signed.proposed_in, told)


def held(swap: Swap) -> Swapped:
    return Swapped(
        swap.told + "\n" + _("To sign the new text, end the order with “anyway”."), None, swap.told
    )


def _last_other(signed: Agreement, newest_first: list[Version], signer: str) -> Version | None:
    text = signed.terms.fields() | {"name": None}
    for version in newest_first:
        if version.proposed_in >= signed.proposed_in or signer not in version.terms["parties"]:
            continue
        if version.dropped_by == signer:  # they know that what came after is new
            return None
        if version.terms | {"name": None} != text:
            return version
    return None
