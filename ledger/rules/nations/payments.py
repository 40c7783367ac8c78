"""Promises of money, and paying them (N28, N29)."""

from collections.abc import Iterable, Iterator, Sequence
from heapq import merge
from itertools import groupby, repeat
from typing import Annotated

from pydantic import Field

from ledger import limits
from ledger.act import Act
from ledger.agreements.book import Agreement, Promise
from ledger.agreements.forming import AgreementName, check_party
from ledger.agreements.terms import Clause, OneToOne, Status, Terms
from ledger.agreements.verdicts import PromiseEvent, judge
from ledger.errors import Refusal
from ledger.i18n import N_, _, listing, ngettext
from ledger.language.slots import Amount, Choice, Money, Name, Number, Player
from ledger.model import Event, Model, Order
from ledger.rules.nations.accounts import Accounted, Change, check_funds
from ledger.rules.nations.units import Force
from ledger.rules.nations.world import World
from ledger.state import Awaited

DEFAULT_BLOOD_PRICE = 10
MOST_NAMED = 5  # agreements, in a line of arrears

Instalment = tuple[int, int]  # the turn by whose end it is due, and the amount
Debt = tuple[int, Promise, int]  # the same, with the promise that it comes from


class MoneyClause(Clause):
    debtor: Player

    def instalments(self, agreement: Agreement, promise: Promise, horizon: int) -> Iterable[Instalment]:
        """Earliest first. A debt with no end is listed as far as the turn `horizon`."""
        raise NotImplementedError

    def is_complete(self, agreement: Agreement) -> bool:
        """Whether no further instalment can arise."""
        raise NotImplementedError

    def unpaid(self, agreement: Agreement, promise: Promise, horizon: int) -> Iterator[Instalment]:
        if promise.status in ("kept", "waived", "void", "untested"):
            return
        paid = promise.paid
        for due, amount in self.instalments(agreement, promise, horizon):
            if amount > paid:
                yield due, amount - paid
            paid = max(paid - amount, 0)

    def owed(self, agreement: Agreement, promise: Promise, by_turn: int | None = None) -> int:
        unpaid = self.unpaid(agreement, promise, by_turn or 0)
        return sum(amount for due, amount in unpaid if by_turn is None or due <= by_turn)

    def verdict_at_term(self, agreement: Agreement, promise: Promise) -> Status | None:
        return None if self.owed(agreement, promise) else "kept"

    def outlives_breach(self, agreement: Agreement, promise: Promise) -> bool:
        return self.owed(agreement, promise, agreement.last_turn) > 0


class Pays(OneToOne, MoneyClause):
    KIND = PROMISE = "pay"
    ENGLISH = (
        "{debtor} pays|pay {beneficiary} {amount} [by turn {by_turn}]",
        "{debtor} pays|pay {amount} to {beneficiary} [by turn {by_turn}]",
    )
    FRENCH = (
        "{debtor} paie|paye|verse|paient|versent (à) {beneficiary} {amount} [au|pour (le) tour {by_turn}] "
        "(au plus tard)",
        "{debtor} paie|paye|verse|paient|versent {amount} à {beneficiary} [au|pour (le) tour {by_turn}] (au "
        "plus tard)",
        "{debtor} paie|paye|verse|paient|versent (à) {beneficiary} {amount} d' ici (le|au) tour {by_turn}",
    )
    amount: Money
    by_turn: Annotated[int | None, Number()] = None

    def check(self, state: World, terms: Terms) -> None:
        if self.by_turn is not None and self.by_turn < state.turn:
            raise Refusal(
                _("Turn {turn} is past: this is turn {now}.", turn=self.by_turn, now=state.turn), "N28"
            )

    def instalments(self, agreement: Agreement, promise: Promise, horizon: int) -> Iterable[Instalment]:
        return [(self.by_turn or agreement.signed_turn or 0, self.amount)]

    def is_complete(self, agreement: Agreement) -> bool:
        return True


class PaysPerTurn(OneToOne, MoneyClause):
    KIND, PROMISE = "pay per turn", "pay"
    ENGLISH = (
        "{debtor} pays|pay {beneficiary} {amount} per|each|a turn",
        "{debtor} pays|pay {amount} per|each|a turn to {beneficiary}",
    )
    FRENCH = (
        "{debtor} paie|paye|verse|paient|versent (à) {beneficiary} {amount} par|chaque tour",
        "{debtor} paie|paye|verse|paient|versent {amount} par|chaque tour à {beneficiary}",
        "{debtor} paie|paye|verse|paient|versent {amount} à {beneficiary} par|chaque tour",
    )
    amount: Money

    def instalments(self, agreement: Agreement, promise: Promise, horizon: int) -> Iterable[Instalment]:
        first = agreement.signed_turn or 0
        # Those that are paid come as one, so that an old agreement takes no longer than a new one.
        paid = promise.paid // self.amount
        yield first, paid * self.amount
        yield from zip(range(first + paid, (agreement.last_turn or horizon) + 1), repeat(self.amount))

    def is_complete(self, agreement: Agreement) -> bool:
        return agreement.last_turn is not None


class Repays(MoneyClause):
    KIND = PROMISE = "repay"
    ENGLISH = ("{debtor} repays|repay (the) losses [at {price}]",)
    FRENCH = ("{debtor} rembourse|remboursent [les|ses] pertes [à {price}]",)
    price: Annotated[int, Field(ge=1), Amount()] = DEFAULT_BLOOD_PRICE

    def duties(self, state: World, terms: Terms) -> list[tuple[str, str]]:
        lenders = [
            lender
            for clause in terms.clauses
            if clause.PROMISE in ("lease", "station")
            for lender, host in clause.duties(state, terms)
            if host == self.debtor
        ]
        others = [party for party in terms.parties if party != self.debtor]
        return [(self.debtor, lender) for lender in dict.fromkeys(lenders or others)]

    def instalments(self, agreement: Agreement, promise: Promise, horizon: int) -> Iterable[Instalment]:
        return promise.debts

    def is_complete(self, agreement: Agreement) -> bool:
        return agreement.is_over

    def verdict_at_term(self, agreement: Agreement, promise: Promise) -> Status | None:
        return super().verdict_at_term(agreement, promise) if promise.debts else "untested"

    def outlives_breach(self, agreement: Agreement, promise: Promise) -> bool:
        return self.owed(agreement, promise) > 0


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


class Share(Model):
    promise: int
    amount: int


class PaymentMade(Accounted):
    TYPE = "payment.made"
    payer: str
    payee: str
    amount: int
    agreement: str | None = None
    settles: list[Share]
    standing_order: bool

    def changes(self) -> Sequence[Change]:
        return Change(self.payer, "treasury", -self.amount), Change(self.payee, "treasury", self.amount)

    def apply(self, state: World) -> None:
        super().apply(state)
        for share in self.settles:
            state.agreements[self.agreement or ""].promises[share.promise - 1].paid += share.amount

    def tell(self) -> str:
        if self.agreement is None:
            sentence = N_("{payer} pays {payee} {amount} UM, under no agreement.")
        elif self.standing_order:
            sentence = N_("{payer} pays {payee} {amount} UM for {agreement}, by standing order.")
        else:
            sentence = N_("{payer} pays {payee} {amount} UM for {agreement}.")
        return _(sentence, payer=self.payer, payee=self.payee, amount=self.amount, agreement=self.agreement)


class AutopaySet(Event):
    TYPE = "autopay.set"
    nation: str
    agreement: str
    on: bool

    def apply(self, state: World) -> None:
        agreement = state.agreements[self.agreement]
        agreement.autopay = [name for name in agreement.autopay if name != self.nation] + [
            self.nation
        ] * self.on

    def tell(self) -> str:
        if self.on:
            return _(
                "{nation} will pay what falls due under {agreement} as each turn ends.",
                nation=self.nation,
                agreement=self.agreement,
            )
        return _(
            "{nation} stops the standing order for {agreement}.", nation=self.nation, agreement=self.agreement
        )


class Pay(Order):
    VERB = "pay"
    ENGLISH = ("pay {payee} {amount} [for {name}]", "pay {amount} to {payee} [for {name}]")
    FRENCH = (
        "paie|paye|payer|verse|verser (à) {payee} {amount} [pour {name}]",
        "paie|paye|payer|verse|verser {amount} à {payee} [pour {name}]",
    )
    HELP = N_("Pay a nation. Only a payment “for” an agreement settles its debts, the earliest first.")
    EXAMPLE = "Avalon: pay Corsairs 5 for Blades"
    RULE = "N29"
    payee: Player
    amount: Money
    name: Annotated[str | None, Name("agreement", N_("AGREEMENT"), any_words=True)] = None

    def decide(self, state: World, act: Act) -> None:
        if self.payee == act.actor:
            raise Refusal(_("A nation doesn't pay itself."))
        if self.name is None:
            check_funds(state, act.actor, self.amount)
            act.emit(
                PaymentMade(
                    payer=act.actor, payee=self.payee, amount=self.amount, settles=[], standing_order=False
                )
            )
            return
        agreement = state.agreements[self.name]
        horizon = state.turn + limits.TERM_TURNS  # for instalments with no term
        to_payee = (
            debt for debt in _debts(agreement, act.actor, horizon) if debt[1].beneficiary == self.payee
        )
        debts = _covered(to_payee, self.amount)
        if self.amount > (owed := sum(amount for _due, _promise, amount in debts)):
            raise Refusal(
                _(
                    "{payer} owes {payee} {owed} UM under {agreement}, so can't pay {amount} for it.",
                    payer=act.actor,
                    payee=self.payee,
                    owed=owed,
                    agreement=agreement.name,
                    amount=self.amount,
                )
            )
        check_funds(state, act.actor, self.amount)
        _pay(state, act, agreement, debts, standing_order=False)


class Autopay(Order):
    VERB = "autopay"
    ENGLISH = ("autopay {name} [{off}]",)
    FRENCH = (
        "prélèvement|autopaie (automatique) (pour) {name} [{off}]",
        "paie|paye|payer automatiquement {name} [{off}]",
    )
    HELP = N_("Pay what falls due under an agreement as each turn ends, as far as your treasury goes.")
    EXAMPLE = "Avalon: autopay Blades"
    RULE = "N29"
    name: AgreementName
    off: Annotated[bool, Choice({True: ("off|stop", "arrêt|stop|non")})] = False

    def decide(self, state: World, act: Act) -> None:
        agreement = state.agreements[self.name]
        check_party(agreement, act.actor)
        # It may be set before the last signature, in the same post as the proposal.
        clauses = agreement.terms.clauses if agreement.promises or agreement.status == "proposed" else []
        if not any(isinstance(clause, MoneyClause) and clause.debtor == act.actor for clause in clauses):
            raise Refusal(
                _(
                    "{nation} has promised no money under {agreement}.",
                    nation=act.actor,
                    agreement=agreement.name,
                )
            )
        act.emit(AutopaySet(nation=act.actor, agreement=agreement.name, on=not self.off))


def money_promises(agreement: Agreement) -> Iterator[tuple[Promise, MoneyClause]]:
    for promise in agreement.promises:
        if promise.kind in ("pay", "repay") and isinstance(
            clause := agreement.clause_of(promise), MoneyClause
        ):
            yield promise, clause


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


def make_standing_payments(state: World, act: Act) -> None:
    for agreement in state.agreements.live():
        for payer in agreement.autopay:
            due = [debt for debt in _debts(agreement, payer, state.turn) if debt[0] <= state.turn]
            covered = _covered(due, state.nations[payer].treasury)
            for payee in dict.fromkeys(promise.beneficiary for _due, promise, _amount in covered):
                debts = [debt for debt in covered if debt[1].beneficiary == payee]
                _pay(state, act, agreement, debts, standing_order=True)


def judge_debts(state: World, act: Act) -> None:
    for agreement in state.agreements.live():
        for promise, clause in money_promises(agreement):
            if promise.status in ("open", "repaired", "forgiven") and (
                short := clause.owed(agreement, promise, state.turn)
            ):
                judge(state, act, (agreement, promise), "broken", "short", short)


def awaited_payments(state: World) -> Iterator[Awaited]:
    """The next instalment of each promise. Arrears are no longer awaited, but overdue."""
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
                if promise.debtor in agreement.autopay:
                    what = _("{payment} (standing order)", payment=what)
                yield Awaited(promise.debtor, what, due)


def overdue_payments(state: World) -> Iterator[Awaited]:
    for (debtor, payee), found in groupby(state.agreements.arrears(state.turn), key=lambda owed: owed[:2]):
        arrears = list(found)
        names = list(dict.fromkeys(owed.agreement for owed in arrears))
        if (more := len(names) - MOST_NAMED) > 0:
            names[MOST_NAMED:] = [ngettext("{count} other agreement", "{count} other agreements", more)]
        what = _(
            "pay {payee} {amount} UM of arrears for {agreements}",
            payee=payee,
            amount=sum(owed.amount for owed in arrears),
            agreements=listing(names),
        )
        yield Awaited(debtor, what)


def _debts(agreement: Agreement, debtor: str, horizon: int) -> Iterator[Debt]:
    """From the earliest due, ties in clause order."""
    by_promise = [
        zip(clause.unpaid(agreement, promise, horizon), repeat(promise))
        for promise, clause in money_promises(agreement)
        if promise.debtor == debtor
    ]
    for (due, amount), promise in merge(*by_promise, key=lambda debt: debt[0][0]):
        yield due, promise, amount


def _covered(debts: Iterable[Debt], money: int) -> list[Debt]:
    """As much of them as the money settles."""
    covered = []
    for due, promise, owed in debts:
        if money <= 0:
            break
        covered.append((due, promise, min(money, owed)))
        money -= owed
    return covered


def _pay(state: World, act: Act, agreement: Agreement, debts: list[Debt], *, standing_order: bool) -> None:
    shares: dict[int, int] = {}
    for _due, promise, share in debts:
        shares[promise.number] = shares.get(promise.number, 0) + share
    act.emit(
        PaymentMade(
            payer=debts[0][1].debtor,
            payee=debts[0][1].beneficiary,
            amount=sum(shares.values()),
            agreement=agreement.name,
            settles=[Share(promise=number, amount=share) for number, share in shares.items()],
            standing_order=standing_order,
        )
    )
    late = {promise.number for due, promise, _share in debts if due < state.turn}
    for promise, clause in money_promises(agreement):
        if promise.number not in shares:
            continue
        # One that the referee ruled broken before its time has no arrears: it takes the whole debt.
        by_turn = state.turn - 1 if promise.number in late else None
        if promise.status == "broken" and not clause.owed(agreement, promise, by_turn):
            judge(state, act, (agreement, promise), "repaired", "arrears")
        elif (
            promise.status == "open" and clause.is_complete(agreement) and not clause.owed(agreement, promise)
        ):
            judge(state, act, (agreement, promise), "kept", "paid")
