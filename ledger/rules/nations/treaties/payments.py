"""Paying, by an order or by a standing one (N29)."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from heapq import merge
from itertools import repeat
from typing import Annotated, ClassVar

from ledger import limits
from ledger.agreements.forming import AgreementName, check_party
from ledger.agreements.terms import Agreement, Promise
from ledger.agreements.verdicts import judge
from ledger.core.act import Act
from ledger.core.model import Event, Order, Value
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.language.slots import Choice, Money, Name, Player
from ledger.rules.nations.accounts import Accounted, Change, check_funds
from ledger.rules.nations.state import World
from ledger.rules.nations.treaties.money_clauses import MoneyClause, money_promises

Debt = tuple[int, Promise, int]  # the turn by whose end it is due, its promise, and the amount


class Share(Value):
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
        others = [name for name in agreement.autopay if name != self.nation]
        agreement.autopay = [*others, self.nation] if self.on else others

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
        "paie|paye|payer|verse|verser (à|au|aux) {payee} {amount} [pour {name}]",
        "paie|paye|payer|verse|verser {amount} à|au|aux {payee} [pour {name}]",
    )
    WORDS = (
        "transfer, wire, settle, donate, repay, remit, gift, ~give, ~send, ~offer, ~hand, ~grant, ~here is, "
        "~here are, enclose, ~tip, ~go {player}",
        "virer, virement, régler, paiement, rembourser, acquitter, don, cadeau, ~donner, ~envoyer, ~offrir, "
        "~transférer, ~transfert, ~remettre, ~filer, ~léguer, ~accorder, ~octroyer, ~allouer, ~céder, "
        "~expédier, ~adresser, ~parvenir, ~recevoir part, ~->, ~partir, ~livrer, ~dédommager, ~indemniser, "
        "~gratifier, ~récompenser, ~envoi, ~honorer, ~solder, ~lâcher, ~balancer, ~passer, ~porter, ~voici, "
        "~voilà, ci-joint, créditer, débourser, reverser, "
        "restituer {money}, rendre {money}, subvention, subside, aumône, tribut, dédommagement, indemnité, "
        "~refiler, ~glisser, ~transmettre, ~apporter, ~acheminer, ~attribuer, ~débloquer, ~fournir, "
        "déposer {money}, joindre {money}, ~aller {player}, ~accompagner",
    )
    ASKED_AS = (
        "pay {payee} {amount} of arrears [for {name}]",
        "paie|paye|payer {amount} d' arriérés à|au|aux {payee} [pour {name}]",
    )
    HELP = N_("Pay a nation. Only a payment “for” an agreement settles its debts, the earliest first.")
    EXAMPLE = "Avalon: pay Corsairs 5 for Blades"
    RULE = "N29"
    SPELT_OUT: ClassVar = {
        "amount": ("", N_("A payment of {value} UM, which everyone will see.")),
        "name": (N_("It settles no debt."), N_("It counts towards {value}.")),
    }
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
    WORDS = (
        "pay automatically, ~standing order, direct debit, automatic payment, +cancel=True",
        "paiement auto, "
        "virement automatique, paiement automatique, virement permanent, régler automatiquement, "
        "verser automatiquement, +arrêter=True, +annuler=True, +suspendre=True, +désactiver=True",
    )
    HELP = N_("Pay what falls due under an agreement as each turn ends, as far as your treasury goes.")
    EXAMPLE = "Avalon: autopay Blades"
    RULE = "N29"
    SPELT_OUT: ClassVar = {
        "off": (N_("The payments are made automatically."), N_("The automatic payments stop.")),
    }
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


def make_standing_payments(state: World, act: Act) -> None:
    for agreement in state.agreements.live():
        for payer in agreement.autopay:
            covered = _covered(_due_now(state, agreement, payer), state.nations[payer].treasury)
            for payee in dict.fromkeys(promise.beneficiary for _due, promise, _amount in covered):
                debts = [debt for debt in covered if debt[1].beneficiary == payee]
                _pay(state, act, agreement, debts, standing_order=True)


def short_standing_orders(state: World) -> set[tuple[str, str]]:
    """Each agreement and payer whose standing order would fall short, if the turn ended now."""
    short, received = set(), Counter[str]()
    for agreement in state.agreements.live():
        for payer in agreement.autopay:
            due = _due_now(state, agreement, payer)
            covered = _covered(due, state.nations[payer].treasury + received[payer])
            for _due, promise, amount in covered:
                received[payer] -= amount
                received[promise.beneficiary] += amount
            if covered != due:
                short.add((agreement.name, payer))
    return short


def _due_now(state: World, agreement: Agreement, payer: str) -> list[Debt]:
    return [debt for debt in _debts(agreement, payer, state.turn) if debt[0] <= state.turn]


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
