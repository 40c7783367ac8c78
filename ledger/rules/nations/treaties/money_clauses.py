"""Promises of money, and their instalments (N28)."""

from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import Annotated, ClassVar

from pydantic import Field

from ledger.agreements.terms import Agreement, Clause, OneToOne, Promise, Status, Terms
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.language.slots import Amount, Money, Number, Player
from ledger.rules.nations.state import World

DEFAULT_BLOOD_PRICE = 10

Instalment = tuple[int, int]  # the turn by whose end it is due, and the amount


class MoneyClause(Clause):
    debtor: Player

    def instalments(self, agreement: Agreement, promise: Promise, horizon: int) -> Iterable[Instalment]:
        """Earliest first. A debt with no end is listed as far as the turn `horizon`."""
        raise NotImplementedError

    def is_complete(self, agreement: Agreement) -> bool:
        """Whether no further instalment can arise."""
        raise NotImplementedError

    def unpaid(self, agreement: Agreement, promise: Promise, horizon: int) -> Iterator[Instalment]:
        if promise.cancelled or promise.status in ("kept", "waived", "void", "untested"):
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
        "{debtor} paie|paye|verse|paient|versent {amount} à|au|aux {beneficiary} "
        "[au|pour (le) tour {by_turn}] (au plus tard)",
        "{debtor} paie|paye|verse|paient|versent (à|au|aux) {beneficiary} {amount} "
        "[au|pour (le) tour {by_turn}] (au plus tard)",
        "{debtor} paie|paye|verse|paient|versent (à|au|aux) {beneficiary} {amount} d' ici (le|au) tour "
        "{by_turn}",
    )
    WORDS = ("give, send, payment, indemnity", "donner, régler, paiement, indemnité")
    SPELT_OUT: ClassVar = {
        "by_turn": (N_("A payment with no date is due in the turn of signing."), ""),
    }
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
        "{debtor} paie|paye|verse|paient|versent {amount} par|chaque tour à|au|aux {beneficiary}",
        "{debtor} paie|paye|verse|paient|versent (à|au|aux) {beneficiary} {amount} par|chaque tour",
        "{debtor} paie|paye|verse|paient|versent {amount} à|au|aux {beneficiary} par|chaque tour",
    )
    WORDS = (
        "pay, give, send, payment, tribute, rent",
        "payer, verser, donner, régler, paiement, tribut, loyer",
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
    WORDS = (
        "reimburse losses, cover losses, ~losses repaid",
        "rembourser, ~pertes remboursées, ~pertes charge",
    )
    SPELT_OUT: ClassVar = {
        "price": (
            N_("Each unit that is lost is repaid at {value}."),
            N_("Each unit that is lost is repaid at {value}."),
        ),
    }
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


def money_promises(agreement: Agreement) -> Iterator[tuple[Promise, MoneyClause]]:
    for promise in agreement.promises:
        if promise.kind in ("pay", "repay") and isinstance(
            clause := agreement.clause_of(promise), MoneyClause
        ):
            yield promise, clause
