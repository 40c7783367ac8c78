"""The last signature, at which an agreement's promises are made (N27, N28)."""

from ledger.agreements.book import AgreementState
from ledger.agreements.terms import Agreement, Promise, Terms
from ledger.core.act import Act
from ledger.core.model import Event, Value
from ledger.errors import Refusal
from ledger.i18n import _, listing


class Duty(Value):
    clause: int
    kind: str
    debtor: str
    beneficiary: str


class Binding(Event):
    """An event from which an agreement binds."""

    agreement: str
    parties: list[str]
    signed_turn: int
    last_turn: int | None = None
    promises: list[Duty]

    def apply(self, state: AgreementState) -> None:
        agreement = state.agreements[self.agreement]
        agreement.status, agreement.signed_by, agreement.signed_in = "active", list(self.parties), state.entry
        agreement.signed_turn, agreement.last_turn = self.signed_turn, self.last_turn
        agreement.earlier = []
        agreement.promises = [
            Promise(number, duty.clause, duty.kind, duty.debtor, duty.beneficiary)
            for number, duty in enumerate(self.promises, start=1)
        ]

    def tell(self) -> str:
        parties = listing(self.parties)
        if self.last_turn is None:
            return _(
                "{agreement} now binds {parties}, with no term.", agreement=self.agreement, parties=parties
            )
        return _(
            "{agreement} now binds {parties}, to the end of turn {turn}.",
            agreement=self.agreement,
            parties=parties,
            turn=self.last_turn,
        )


class TreatySigned(Binding):
    TYPE = "treaty.signed"


class AllianceSigned(Binding):
    TYPE = "alliance.signed"


class ContractSigned(Binding):
    TYPE = "contract.signed"


_SIGNED = {"treaty": TreatySigned, "alliance": AllianceSigned, "contract": ContractSigned}


def duties_of(state: AgreementState, terms: Terms, *, checked: bool = True) -> list[Duty]:
    """Check every clause, and list the promises that they would make."""
    duties = []
    for number, clause in enumerate(terms.clauses, start=1):
        if checked:
            clause.check(state, terms)
        for debtor, beneficiary in clause.duties(state, terms):
            if outsider := next((name for name in (debtor, beneficiary) if name not in terms.parties), None):
                raise Refusal(
                    _("Clause {clause} concerns {name}, who is not a party.", clause=number, name=outsider),
                    "N27",
                )
            if debtor == beneficiary:
                raise Refusal(
                    _("In clause {clause}, {name} makes a promise to itself.", clause=number, name=debtor),
                    "N27",
                )
            duties.append(Duty(clause=number, kind=clause.PROMISE, debtor=debtor, beneficiary=beneficiary))
    return duties


def last_turn_of(terms: Terms, signed_turn: int) -> int | None:
    return signed_turn + terms.turns - 1 if terms.turns else None


def bind(state: AgreementState, act: Act, agreement: Agreement) -> None:
    terms = agreement.terms
    act.emit(
        _SIGNED[terms.kind](
            agreement=terms.name,
            parties=terms.parties,
            signed_turn=state.turn,
            last_turn=last_turn_of(terms, state.turn),
            promises=duties_of(state, terms),
        )
    )
    begin_clauses(state, act, agreement)


def begin_clauses(state: AgreementState, act: Act, agreement: Agreement) -> None:
    for promise in agreement.promises:
        if promise.status != "void":
            agreement.clause_of(promise).begin(state, act, agreement, promise)
