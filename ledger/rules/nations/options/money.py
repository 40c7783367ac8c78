"""Paying what is due or late, paying ahead, standing orders and gifts (N29)."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ledger import limits
from ledger.agreements.instalments import instalments_text
from ledger.agreements.options import own_agreements
from ledger.agreements.terms import Agreement, players
from ledger.i18n import _
from ledger.options.offers import Answer, Chosen, Decision, Form, Offer, Option, Pick, Quantity
from ledger.options.seat import Seat
from ledger.rules.nations.state import World
from ledger.rules.nations.treaties.money_clauses import MoneyClause, money_promises
from ledger.rules.nations.treaties.payments import Autopay, Pay


class Bill(NamedTuple):
    """What the player owes one nation under one agreement."""

    agreement: Agreement
    payee: str
    late: int
    instalments: str  # of what is late
    due: int  # by the end of this turn, with what is late
    whole: int  # all that may be paid, ahead too
    clauses: list[str]


def bills(seat: Seat[Any]) -> list[Bill]:
    turn, found = seat.state.turn, []
    for agreement in own_agreements(seat):
        own = [
            (promise, clause) for promise, clause in money_promises(agreement) if promise.debtor == seat.actor
        ]
        for payee in dict.fromkeys(promise.beneficiary for promise, _clause in own):
            owed = [(promise, clause) for promise, clause in own if promise.beneficiary == payee]
            unpaid = [
                debt
                for promise, clause in owed
                for debt in clause.unpaid(agreement, promise, turn + limits.TERM_TURNS)
            ]
            late, due = (sum(amount for when, amount in unpaid if when <= last) for last in (turn - 1, turn))
            if whole := sum(amount for _when, amount in unpaid):
                clauses = [
                    _("Clause {number}: {clause}.", number=one.clause, clause=text) for one, text in owed
                ]
                instalments = instalments_text(debt for debt in unpaid if debt[0] < turn)
                found.append(Bill(agreement, payee, late, instalments, due, whole, clauses))
    return found


def payments(seat: Seat[World]) -> Iterator[Offer]:
    treasury, owed = seat.state.nations[seat.actor].treasury, bills(seat)
    for bill in owed:
        if bill.due:
            yield from _settlements(seat, bill, treasury)
    if treasury > 0:
        yield _any_sum(owed, treasury)
        others = [name for name in seat.state.players() if name != seat.actor]
        fields = {"payee": Pick(_("To whom?"), players(others)), "amount": _amount(treasury)}
        yield Form(
            Pay, _("Give money"), fields, hint=_("Under no agreement: it settles no debt."), group=_("Money")
        )


def _settlements(seat: Seat[World], bill: Bill, treasury: int) -> Iterator[Answer]:
    name, is_standing = bill.agreement.name, seat.actor in bill.agreement.autopay
    facts = list(bill.clauses)
    if bill.late:
        facts.append(_("Arrears: {amount} UM.", amount=bill.late))
        facts.append(_("Unpaid: {instalments}", instalments=bill.instalments) + ".")
    if bill.due > bill.late:
        facts.append(
            _(
                "Due by the end of this turn, or the promise is broken: {amount} UM.",
                amount=bill.due - bill.late,
            )
        )
    facts.append(_("Your treasury: {amount} UM.", amount=treasury))
    if is_standing:
        facts.append(
            _("Your standing order pays it as the turn ends, before income, as far as your treasury goes.")
        )
    title = _(
        "You owe {payee} {amount} UM for {agreement}", payee=bill.payee, amount=bill.due, agreement=name
    )
    decision = Decision(title, facts, urgent=not is_standing, may_roll=False)
    for amount in dict.fromkeys(min(treasury, owed) for owed in (bill.due, bill.late)):
        if amount > 0:
            effect = (
                _("You keep {left} UM, and still owe {owed}.", left=treasury - amount, owed=bill.due - amount)
                if amount < bill.due
                else _("You keep {left} UM, and are up to date.", left=treasury - amount)
            )
            pay = Pay(payee=bill.payee, amount=min(amount, limits.NUMBER), name=name)
            yield Answer(pay, _("Pay {amount} UM", amount=pay.amount), effect, about=decision)
    if is_standing:
        by_hand = _("You will have to pay by hand.")
        yield Answer(Autopay(name=name, off=True), _("Stop the standing order"), by_hand, about=decision)
    else:
        by_itself = _("What is due is paid as each turn ends, as far as your treasury goes.")
        yield Answer(Autopay(name=name), _("Pay by standing order"), by_itself, about=decision)


def _any_sum(owed: list[Bill], treasury: int) -> Form:
    options = [
        Option(
            n,
            _("{agreement}, to {payee}", agreement=bill.agreement.name, payee=bill.payee),
            " ".join(bill.clauses),
        )
        for n, bill in enumerate(owed)
    ]

    def amount(chosen: Chosen) -> Quantity:
        bill = owed[chosen["bill"]]
        return _amount(min(treasury, bill.whole), min(treasury, bill.due) or None)

    def make(chosen: Chosen) -> Pay:
        bill = owed[chosen["bill"]]
        return Pay(payee=bill.payee, amount=chosen["amount"], name=bill.agreement.name)

    return Form(
        Pay,
        _("Pay under an agreement"),
        {"bill": Pick(_("Which agreement?"), options, 0 if len(owed) == 1 else None), "amount": amount},
        hint=_("A part of what is due, or ahead of time."),
        group=_("Money"),
        make=make,
    )


def _amount(most: int, default: int | None = None) -> Quantity:
    return Quantity(
        _("How much?"), 1, min(most, limits.NUMBER), default and min(default, limits.NUMBER), "UM"
    )


def standing_orders(seat: Seat[Any]) -> Iterator[Form]:
    def may_owe(agreement: Agreement) -> bool:
        clauses = agreement.terms.clauses if agreement.status in ("proposed", "active") else []
        return any(isinstance(clause, MoneyClause) and clause.debtor == seat.actor for clause in clauses)

    for label, off in ((_("Set a standing order"), False), (_("Stop a standing order"), True)):
        names = [
            each.name
            for each in own_agreements(seat)
            if may_owe(each) and (seat.actor in each.autopay) == off
        ]
        fields = {"name": Pick(_("Which agreement?"), [Option(name, name) for name in names])}
        yield Form(
            Autopay, label, fields, fixed={"off": off}, hint=_(Autopay.HELP) * (not off), group=_("Money")
        )
