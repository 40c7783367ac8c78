"""Disclosing a secret agreement, and judging all that happened since it was signed (N34)."""

from collections.abc import Iterator
from itertools import count

from ledger.agreements.book import SECRET, AgreementState, Deed, SecretAgreement
from ledger.agreements.forming import AgreementName, secret_of
from ledger.agreements.leaving import release_from
from ledger.agreements.options import on_agreement
from ledger.agreements.signing import Binding, begin_clauses, duties_of
from ledger.agreements.terms import Agreement, Terms
from ledger.agreements.verdicts import answer_call, break_promises, expire
from ledger.core.act import Act
from ledger.core.model import Order
from ledger.errors import Refusal
from ledger.i18n import N_, _, listing
from ledger.options.offers import Offer
from ledger.options.seat import Seat


class AgreementDisclosed(Binding):
    TYPE = "agreement.disclosed"
    terms: Terms
    proposed_in: int

    def apply(self, state: AgreementState) -> None:
        state.agreements.drop_secret(self.proposed_in)
        state.agreements.add(Agreement(self.terms, self.proposed_in))
        super().apply(state)
        agreement = state.agreements[self.agreement]
        agreement.signed_in, agreement.disclosed_in = state.agreements.opened_signature, state.entry

    def tell(self) -> str:
        return _(
            "{agreement} is disclosed, signed in secret by {parties} in turn {turn}: {clauses}. "
            "It is judged on what was done since.",
            agreement=self.agreement,
            parties=listing(self.parties),
            turn=self.signed_turn,
            clauses=self.terms.clauses_text(),
        )


class Disclose(Order):
    VERB = "disclose"
    ENGLISH = ("disclose {name}",)
    FRENCH = ("divulgue|divulguer|dévoile|dévoiler|révèle|révéler {name}",)
    HELP = N_(
        "Make a secret agreement public. It is then judged on all that has happened since it was signed."
    )
    EXAMPLE = "Avalon: disclose Whisper"
    RULE = "N34"
    name: AgreementName

    def decide(self, state: AgreementState, act: Act) -> None:
        secret = secret_of(state, act.actor, self.name, lambda agreement: agreement.status == "active")
        if secret is None:
            raise Refusal(
                _("{name} has no signed secret agreement “{agreement}”.", name=act.actor, agreement=self.name)
            )
        _disclose(state, act, state.agreements.all_secret()[secret.proposed_in])

    @classmethod
    def options(cls, seat: Seat[AgreementState]) -> Iterator[Offer]:
        def is_signed_in_secret(agreement: Agreement) -> bool:
            return agreement.status == "active" and seat.state.agreements.is_secret(agreement)

        return on_agreement(cls, seat, _("Disclose a secret agreement"), is_signed_in_secret)


def disclose_all(state: AgreementState, act: Act) -> None:
    """Disclose every secret agreement in force, as the campaign ends."""
    act.consult(state.seals.select(SECRET))
    for secret in state.agreements.all_secret().values():
        if secret.agreement.status == "active":
            _disclose(state, act, secret)


def secret_brief(state: AgreementState, actor: str | None) -> list[str]:
    """One line for each secret agreement that a player is party to; with None, for all of them."""
    lines = []
    for agreement in state.agreements.secret_agreements():
        if actor not in (None, *agreement.terms.parties) or agreement.status not in ("proposed", "active"):
            continue
        if agreement.unsigned:
            stage = _("awaiting the signature of {names}", names=listing(agreement.unsigned))
        elif agreement.last_turn:
            stage = _("signed, to the end of turn {turn}", turn=agreement.last_turn)
        else:
            stage = _("signed, with no term")
        lines.append(
            _(
                "Secret agreement {agreement} between {parties} ({stage}): {clauses}.",
                agreement=agreement.name,
                parties=listing(agreement.terms.parties),
                stage=stage,
                clauses=agreement.terms.clauses_text(),
            )
        )
    return lines


def _disclose(state: AgreementState, act: Act, secret: SecretAgreement) -> None:
    hidden = secret.agreement
    assert hidden.signed_turn is not None
    act.open(seal for seal in state.seals.select(SECRET) if seal.entry in secret.entries)
    terms = hidden.terms.model_copy(update={"name": _free_name(state, hidden.name)})
    act.emit(
        AgreementDisclosed(
            agreement=terms.name,
            parties=terms.parties,
            signed_turn=hidden.signed_turn,
            last_turn=hidden.last_turn,
            promises=duties_of(state, terms),
            terms=terms,
            proposed_in=hidden.proposed_in,
        )
    )
    agreement = state.agreements[terms.name]
    for deed in secret.deeds:
        if agreement.status == "active":
            _judge_deed(state, act, agreement, deed)
    if agreement.status != "active":
        return
    if agreement.last_turn is not None and agreement.last_turn < state.turn:
        expire(state, act, agreement)
    else:
        begin_clauses(state, act, agreement)


def _judge_deed(state: AgreementState, act: Act, agreement: Agreement, deed: Deed) -> None:
    if deed.what == "left":
        release_from(state, act, agreement, deed.by, deed.turn)
        return
    kind = "peace" if deed.what == "attacked" else "defend"
    pledges = [
        pledge
        for pledge in state.agreements.open_promises(kind, deed.by, deed.toward)
        if pledge[0] is agreement
    ]
    if deed.what == "attacked":
        break_promises(state, act, pledges, "attacked", deed.turn)
    else:
        answer_call(state, act, pledges, came=deed.what == "answered")


def _free_name(state: AgreementState, name: str) -> str:
    """Refusing a public agreement the name of a secret one would have given the secret away."""
    if not state.agreements.is_taken(name):
        return name
    return next(other for n in count(2) if not state.agreements.is_taken(other := f"{name}-{n}"))
