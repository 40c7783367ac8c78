"""Agreements and verdicts from before the ledger, on the referee's word."""

from ledger.agreements.book import AgreementState
from ledger.agreements.signing import Binding, Duty
from ledger.agreements.standing import update_standing
from ledger.agreements.terms import BREACHES, WORDS, Agreement, Promise, Status, Terms
from ledger.agreements.verdicts import AgreementEnded, PromiseEvent, judge
from ledger.core.act import Act
from ledger.core.model import Model
from ledger.i18n import _, listing
from ledger.rules.nations.state import World
from ledger.rules.nations.treaties.money_clauses import MoneyClause, Pays, Repays


class PastVerdict(Model):
    promise: int
    status: Status
    arrears: int = 0


class Attestation(Model):
    terms: Terms
    signed_turn: int
    last_turn: int | None = None
    by_breach: bool = False  # a breach ended it, in its last turn
    promises: list[Duty]
    verdicts: list[PastVerdict]


class AgreementAttested(Binding):
    TYPE = "agreement.attested"
    terms: Terms

    def apply(self, state: AgreementState) -> None:
        state.agreements.add(Agreement(self.terms, state.entry))
        super().apply(state)

    def tell(self) -> str:
        return _(
            "The referee attests that {parties} signed {agreement} ({kind}) in turn {turn}, {term}: "
            "{clauses}.",
            parties=listing(self.parties),
            agreement=self.agreement,
            kind=_(WORDS[self.terms.kind]),
            turn=self.signed_turn,
            term=_("to the end of turn {turn}", turn=self.last_turn) if self.last_turn else _("no term"),
            clauses=self.terms.clauses_text(),
        )


class PaymentsAttested(PromiseEvent):
    """What fell due before the opening. The treasuries have counted it already."""

    TYPE = "payments.attested"
    debtor: str
    beneficiary: str
    paid: int
    arrears: int
    due: int | None = None  # for arrears that no clause spells out: those for lost units

    def apply(self, state: World) -> None:
        promise = self.of(state)
        promise.paid += self.paid
        if self.due is not None:
            promise.debts += ((self.due, self.arrears),)

    def tell(self) -> str:
        return _(
            "Attested under {agreement}: {debtor} has settled {paid} UM with {beneficiary}, "
            "and is {arrears} UM behind.",
            agreement=self.agreement,
            debtor=self.debtor,
            beneficiary=self.beneficiary,
            paid=self.paid,
            arrears=self.arrears,
        )


class AnswerAttested(PromiseEvent):
    TYPE = "answer.attested"
    debtor: str
    beneficiary: str

    def apply(self, state: World) -> None:
        self.of(state).tested = True

    def tell(self) -> str:
        return _(
            "Attested under {agreement}: {debtor} has answered every call of {beneficiary}.",
            agreement=self.agreement,
            debtor=self.debtor,
            beneficiary=self.beneficiary,
        )


def attest(state: World, act: Act, past: Attestation) -> None:
    name, last_turn = past.terms.name, past.last_turn
    act.emit(
        AgreementAttested(
            agreement=name,
            parties=past.terms.parties,
            signed_turn=past.signed_turn,
            last_turn=last_turn,
            promises=past.promises,
            terms=past.terms,
        )
    )
    agreement = state.agreements[name]
    if last_turn is not None and (past.by_breach or last_turn < state.turn):
        act.emit(AgreementEnded(agreement=name, last_turn=last_turn, by_breach=past.by_breach))
    given = {verdict.promise: verdict for verdict in past.verdicts}
    verdicts = [
        given.get(p.number) or PastVerdict(promise=p.number, status="open") for p in agreement.promises
    ]
    # Breaches first, so that no standing is raised only to be lowered.
    for verdict in sorted(verdicts, key=lambda verdict: verdict.status not in BREACHES):
        promise = agreement.promises[verdict.promise - 1]
        _attest_payments(state, act, agreement, promise, verdict)
        if (status := _status(agreement, promise, verdict.status)) != "open":
            judge(state, act, (agreement, promise), status, "attested")
        elif verdict.status == "kept" and promise.kind == "defend":
            act.emit(
                AnswerAttested(
                    agreement=name,
                    promise=promise.number,
                    debtor=promise.debtor,
                    beneficiary=promise.beneficiary,
                )
            )
        lent_on = status == "waived" and promise.kind in ("lease", "station")
        if not agreement.is_over and (status == "open" or lent_on):
            agreement.clause_of(promise).begin(state, act, agreement, promise)
    update_standing(state, act, agreement)


def _attest_payments(
    state: World, act: Act, agreement: Agreement, promise: Promise, verdict: PastVerdict
) -> None:
    clause = agreement.clause_of(promise)
    if not isinstance(clause, MoneyClause) or verdict.status in ("waived", "void", "untested"):
        return
    paid_ahead = verdict.status == "kept" and isinstance(clause, Pays)
    due = clause.owed(agreement, promise, None if paid_ahead else state.turn - 1)
    if due or verdict.arrears:
        act.emit(
            PaymentsAttested(
                agreement=agreement.name,
                promise=promise.number,
                debtor=promise.debtor,
                beneficiary=promise.beneficiary,
                paid=max(due - verdict.arrears, 0),
                arrears=verdict.arrears,
                due=state.turn - 1 if isinstance(clause, Repays) else None,
            )
        )


def _status(agreement: Agreement, promise: Promise, given: Status) -> Status:
    """The referee's verdict or, without one, the one that the rules would have reached."""
    clause = agreement.clause_of(promise)
    if given not in ("open", "kept"):
        return given
    if promise.kind == "cede" or (isinstance(clause, Pays) and not clause.owed(agreement, promise)):
        return "kept"
    if given == "kept":  # while the agreement runs, that means "so far"
        return "kept" if agreement.is_over or promise.kind == "oath" else "open"
    if agreement.status == "broken":
        return "open" if clause.outlives_breach(agreement, promise) else "void"
    return (agreement.is_over and clause.verdict_at_term(agreement, promise)) or "open"
