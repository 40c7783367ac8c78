"""A signature for a proposal whose text was changed under the same name."""

from typing import NamedTuple

from ledger.agreements.book import AgreementState
from ledger.agreements.forming import Sign, secret_of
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

    def awaits_signer(agreement: Agreement) -> bool:
        return signer in agreement.terms.parties and not order.objection(agreement, signer)

    public = book.get(order.name)
    entry = secret_of(state, signer, order.name, awaits_signer)
    signed = public if public and awaits_signer(public) else book.secret[entry].agreement if entry else None
    if signed is None:
        return None
    namesakes = [
        secret.agreement for secret in book.secret.values() if fold(secret.agreement.name) == fold(order.name)
    ]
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
