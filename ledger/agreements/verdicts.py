"""Verdicts on promises, and the end of agreements (N28, N30, N31)."""

from collections.abc import Sequence
from typing import ClassVar

from ledger.agreements.book import AgreementState
from ledger.agreements.standing import update_standing
from ledger.agreements.terms import BREACHES, Agreement, Promise, Status
from ledger.core.act import Act
from ledger.core.model import Event
from ledger.core.state import GameState
from ledger.errors import NeedsAnyway
from ledger.i18n import N_, _, listing

Pledge = tuple[Agreement, Promise]

REASONS = {
    "term": N_("the term is over"),
    "paid": N_("paid in full"),
    "short": N_("{amount} UM short"),
    "arrears": N_("the arrears are paid"),
    "handed over": N_("handed over at signing"),
    "attacked": N_("attacked"),
    "turned": N_("hired units were ordered against their lessor"),
    "ignored": N_("was called, and sent nobody"),
    "recalled": N_("units recalled early"),
    "revoked": N_("revoked"),
    "lost": N_("what it rested on was lost"),
    "breach": N_("a breach ended the agreement"),
    "left": N_("a party left the game"),
    "confirmed": N_("confirmed by its beneficiary"),
    "pardoned": N_("nothing more is asked for it"),
    "admitted": N_("admitted"),
    "ruling": N_("by the referee's ruling"),
    "attested": N_("attested by the referee"),
}


class PromiseEvent(Event):
    agreement: str
    promise: int

    def of(self, state: AgreementState) -> Promise:
        return state.agreements[self.agreement].promises[self.promise - 1]


class Verdict(PromiseEvent):
    STATUS: ClassVar[Status]
    SENTENCE: ClassVar[str]
    clause: int
    kind: str
    debtor: str
    beneficiary: str
    reason: str
    amount: int | None = None

    def apply(self, state: AgreementState) -> None:
        promise = self.of(state)
        promise.status, promise.decided_by = self.STATUS, state.entry
        if self.STATUS not in BREACHES:
            promise.broken_in = None

    def tell(self) -> str:
        return _(
            "{verdict} (clause {clause} of {agreement}): {reason}.",
            verdict=_(self.SENTENCE, debtor=self.debtor, beneficiary=self.beneficiary),
            clause=self.clause,
            agreement=self.agreement,
            reason=_(REASONS[self.reason], amount=self.amount),
        )


class PromiseKept(Verdict):
    TYPE, STATUS = "promise.kept", "kept"
    SENTENCE = N_("{debtor} keeps a promise to {beneficiary}")


class PromiseBroken(Verdict):
    TYPE, STATUS = "promise.broken", "broken"
    DECISIVE = True
    SENTENCE = N_("{debtor} BREAKS a promise to {beneficiary}")

    def apply(self, state: AgreementState) -> None:
        super().apply(state)
        promise = self.of(state)
        if not (self.reason == "ruling" and promise.broken_in):  # which upholds a breach, and is none
            promise.broken_in = deed[0] if (deed := self.earlier_deed(state, state.entry)) else state.entry

    def earlier_deed(self, state: AgreementState, entry: int) -> tuple[int, int] | None:
        """Its entry and turn, if the verdict's own entry only disclosed the agreement."""
        agreement = state.agreements[self.agreement]
        if agreement.disclosed_in != entry:
            return None
        deeds = state.agreements.first_deeds.get((self.reason, self.debtor, self.beneficiary), ())
        return next((deed for deed in deeds if deed[0] > (agreement.signed_in or 0)), None)


def breach_dates(entry: int, turn: int, disclosed_in: int) -> str:
    return _(
        "This was done in turn {turn} (entry {entry}), and came to light with the disclosure (entry {n}).",
        turn=turn,
        entry=entry,
        n=disclosed_in,
    )


def dated(event: Event, entry: int, state: GameState) -> str:
    """The sentence of an entry's event, given any later state. A secret breach says when it was done."""
    if type(event) is not PromiseBroken or not isinstance(state, AgreementState):
        return event.tell()
    deed = event.earlier_deed(state, entry)
    return f"{event.tell()} {breach_dates(*deed, entry)}" if deed else event.tell()


class PromiseRepaired(Verdict):
    TYPE, STATUS = "promise.repaired", "repaired"
    SENTENCE = N_("{debtor} repairs a promise to {beneficiary}")


class PromiseForgiven(Verdict):
    TYPE, STATUS = "promise.forgiven", "forgiven"
    SENTENCE = N_("{beneficiary} forgives {debtor} a broken promise")

    def apply(self, state: AgreementState) -> None:
        super().apply(state)
        self.of(state).paid += self.amount or 0


class PromiseWaived(Verdict):
    TYPE, STATUS = "promise.waived", "waived"
    SENTENCE = N_("{beneficiary} releases {debtor} from a promise")


class PromiseUntested(Verdict):
    TYPE, STATUS = "promise.untested", "untested"
    SENTENCE = N_("The promise of {debtor} to {beneficiary} was never tested")


class PromiseVoid(Verdict):
    TYPE, STATUS = "promise.voided", "void"
    SENTENCE = N_("The promise of {debtor} to {beneficiary} is void")


class PromiseHonoured(PromiseEvent):
    """A promise to defend is put to the test, and holds."""

    TYPE = "promise.honoured"
    debtor: str
    beneficiary: str

    def apply(self, state: AgreementState) -> None:
        self.of(state).tested = True

    def tell(self) -> str:
        return _(
            "{debtor} answers the call of {beneficiary}, as promised in {agreement}.",
            debtor=self.debtor,
            beneficiary=self.beneficiary,
            agreement=self.agreement,
        )


class AgreementEnded(Event):
    TYPE = "agreement.ended"
    agreement: str
    last_turn: int
    by_breach: bool
    left: str | None = None  # the party whose departure ends it

    def apply(self, state: AgreementState) -> None:
        agreement = state.agreements[self.agreement]
        agreement.status, agreement.last_turn = "broken" if self.by_breach else "ended", self.last_turn

    def tell(self) -> str:
        if self.left:
            return _(
                "{agreement} ends with the departure of {party}.", agreement=self.agreement, party=self.left
            )
        if self.by_breach:
            return _("The breach puts an end to {agreement}.", agreement=self.agreement)
        return _("{agreement} reaches its term.", agreement=self.agreement)


_VERDICTS = {verdict.STATUS: verdict for verdict in Verdict.__subclasses__()}


def judge(
    state: AgreementState, act: Act, pledge: Pledge, status: Status, reason: str, amount: int | None = None
) -> None:
    _record(act, pledge, status, reason, amount)
    update_standing(state, act, pledge[0])


def breach(state: AgreementState, act: Act, pledges: Sequence[Pledge], reason: str) -> None:
    """The order breaks these promises: refuse it, unless it ends in "anyway" (N30)."""
    if pledges and not act.anyway:
        named = [
            _(
                "“{clause}” to {beneficiary} (clause {number} of {agreement})",
                clause=agreement.clause_of(promise),
                beneficiary=promise.beneficiary,
                number=promise.clause,
                agreement=agreement.name,
            )
            for agreement, promise in pledges
        ]
        raise NeedsAnyway(
            _(
                "This would break the promise {promises}. To do it all the same, "
                "end the order with “anyway”.",
                promises=listing(named),
            ),
            "N30",
            _("This would break the promise {promises}.", promises=listing(named)),
        )
    break_promises(state, act, pledges, reason, state.turn)


def break_promises(
    state: AgreementState, act: Act, pledges: Sequence[Pledge], reason: str, turn: int
) -> None:
    for pledge in pledges:
        _record(act, pledge, "broken", reason)
    for agreement, promise in pledges:
        if agreement.status == "active" and agreement.clause_of(promise).BREACH_ENDS_AGREEMENT:
            _cut_short(state, act, agreement, turn)
        update_standing(state, act, agreement)


def answer_call(state: AgreementState, act: Act, pledges: Sequence[Pledge], *, came: bool) -> None:
    """Judge promises to defend, when their debtor was called and could come."""
    if not came:
        break_promises(state, act, pledges, "ignored", state.turn)
        return
    for agreement, promise in pledges:
        act.emit(
            PromiseHonoured(
                agreement=agreement.name,
                promise=promise.number,
                debtor=promise.debtor,
                beneficiary=promise.beneficiary,
            )
        )


def expire_terms(state: AgreementState, act: Act) -> None:
    for agreement in state.agreements.live():
        if (
            agreement.status == "active"
            and agreement.last_turn is not None
            and agreement.last_turn <= state.turn
        ):
            expire(state, act, agreement)


def expire(state: AgreementState, act: Act, agreement: Agreement) -> None:
    assert agreement.last_turn is not None
    act.emit(AgreementEnded(agreement=agreement.name, last_turn=agreement.last_turn, by_breach=False))
    for promise in agreement.promises:
        if promise.status == "open" and (
            status := agreement.clause_of(promise).verdict_at_term(agreement, promise)
        ):
            _record(act, (agreement, promise), status, "term")
    _release(state, act, agreement)
    update_standing(state, act, agreement)


def _cut_short(state: AgreementState, act: Act, agreement: Agreement, turn: int) -> None:
    act.emit(AgreementEnded(agreement=agreement.name, last_turn=turn, by_breach=True))
    for promise in agreement.promises:
        if promise.status == "open" and not agreement.clause_of(promise).outlives_breach(agreement, promise):
            _record(act, (agreement, promise), "void", "breach")
    _release(state, act, agreement)


def _release(state: AgreementState, act: Act, agreement: Agreement) -> None:
    for promise in agreement.promises:
        agreement.clause_of(promise).release(state, act, agreement, promise)


def _record(act: Act, pledge: Pledge, status: Status, reason: str, amount: int | None = None) -> None:
    agreement, promise = pledge
    act.emit(
        _VERDICTS[status](
            agreement=agreement.name,
            promise=promise.number,
            clause=promise.clause,
            kind=promise.kind,
            debtor=promise.debtor,
            beneficiary=promise.beneficiary,
            reason=reason,
            amount=amount,
        )
    )
