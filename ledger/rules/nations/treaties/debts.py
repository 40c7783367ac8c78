"""Debts as they arise, fall due and go unpaid (N28)."""

from collections.abc import Iterator
from itertools import groupby

from ledger.agreements.instalments import instalments_text
from ledger.agreements.terms import Arrears
from ledger.agreements.verdicts import PromiseEvent, judge
from ledger.core.act import Act
from ledger.core.state import Automatic, Awaited, Overdue
from ledger.i18n import _, listing, ngettext
from ledger.rules.nations.state import World
from ledger.rules.nations.treaties.money_clauses import Repays, money_promises
from ledger.rules.nations.treaties.payments import short_standing_orders
from ledger.rules.nations.units import Force

MOST_NAMED = 5  # agreements, in a line of arrears


class DebtIncurred(PromiseEvent):
    TYPE = "debt.incurred"
    debtor: str
    beneficiary: str
    amount: int
    due: int

    def apply(self, state: World) -> None:
        self.of(state).debts += ((self.due, self.amount),)

    def tell(self) -> str:
        return _(
            "Under {agreement}, {debtor} owes {beneficiary} {amount} UM for these losses, "
            "by the end of turn {due}.",
            agreement=self.agreement,
            debtor=self.debtor,
            beneficiary=self.beneficiary,
            amount=self.amount,
            due=self.due,
        )


def charge_for_losses(state: World, act: Act, losses: Force) -> None:
    fallen: dict[int, int] = {}
    for group, count in sorted(losses.items()):
        if group.loan in state.loans:
            fallen[group.loan] = fallen.get(group.loan, 0) + count
    for number, count in fallen.items():
        loan = state.loans[number]
        agreement = state.agreements[loan.agreement]
        for promise, clause in money_promises(agreement):
            binds = promise.status in ("open", "broken", "repaired", "forgiven")
            if (
                isinstance(clause, Repays)
                and binds
                and (promise.debtor, promise.beneficiary) == (loan.host, loan.owner)
            ):
                act.emit(
                    DebtIncurred(
                        agreement=agreement.name,
                        promise=promise.number,
                        debtor=loan.host,
                        beneficiary=loan.owner,
                        amount=count * clause.price,
                        due=state.turn + 1,
                    )
                )


def judge_debts(state: World, act: Act) -> None:
    for agreement in state.agreements.live():
        for promise, clause in money_promises(agreement):
            if promise.status in ("open", "repaired", "forgiven") and (
                short := clause.owed(agreement, promise, state.turn)
            ):
                judge(state, act, (agreement, promise), "broken", "short", short)


def awaited_payments(state: World) -> Iterator[Awaited]:
    """The next instalment of each promise. Arrears are no longer awaited, but overdue."""
    short = short_standing_orders(state)
    for agreement in state.agreements.live():
        for promise, clause in money_promises(agreement):
            coming = [debt for debt in clause.unpaid(agreement, promise, state.turn) if debt[0] >= state.turn]
            if coming:
                due = coming[0][0]
                amount = sum(amount for turn, amount in coming if turn == due)
                what = _(
                    "pay {payee} {amount} UM for {agreement}",
                    payee=promise.beneficiary,
                    amount=amount,
                    agreement=agreement.name,
                )
                if due == state.turn and (agreement.name, promise.debtor) in short:
                    what = _("{payment} (the treasury can't cover the standing order)", payment=what)
                    yield Awaited(promise.debtor, what, due)
                elif promise.debtor in agreement.autopay:
                    yield Automatic(promise.debtor, _("{payment} (standing order)", payment=what), due)
                else:
                    yield Awaited(promise.debtor, what, due)


def agreements_text(arrears: list[Arrears]) -> str:
    names = list(dict.fromkeys(owed.agreement for owed in arrears))
    if (more := len(names) - MOST_NAMED) > 0:
        names[MOST_NAMED:] = [ngettext("{count} other agreement", "{count} other agreements", more)]
    return listing(names)


def overdue_payments(state: World) -> Iterator[Overdue]:
    for (debtor, payee), found in groupby(state.agreements.arrears(state.turn), key=lambda owed: owed[:2]):
        arrears = list(found)
        what = _(
            "pay {payee} {amount} UM of arrears for {agreements}",
            payee=payee,
            amount=sum(owed.amount for owed in arrears),
            agreements=agreements_text(arrears),
        )
        yield Overdue(debtor, what, instalments_text(debt for owed in arrears for debt in owed.instalments))
