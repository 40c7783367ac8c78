"""Taking back what was lent or granted, passing, and resigning (N25, N28, N46)."""

from collections.abc import Iterator
from typing import Any

from ledger.agreements.options import on_clause
from ledger.errors import passes
from ledger.i18n import _
from ledger.options.offers import Answer, Form
from ledger.options.seat import Seat
from ledger.rules.nations.end_of_turn import Pass
from ledger.rules.nations.leaving import Resign, check_out_of_battle
from ledger.rules.nations.state import World
from ledger.rules.nations.treaties.diplomacy import Recall, Revoke


def recalls(seat: Seat[Any]) -> Iterator[Form]:
    lent = [
        (loan.agreement, seat.state.agreements[loan.agreement].promises[loan.promise - 1])
        for loan in seat.state.loans.values()
        if loan.owner == seat.actor
    ]
    free = [promise for name, promise in lent if seat.accepts(Recall(name=name, clause=promise.clause))]
    return on_clause(
        Recall, seat, _("Recall lent units"), lambda promise: any(promise is one for one in free)
    )


def revocations(seat: Seat[Any]) -> Iterator[Form]:
    grant = "grant", seat.actor, "open"
    label = _("Stop granting a resource")
    return on_clause(
        Revoke, seat, label, lambda promise: (promise.kind, promise.debtor, promise.status) == grant
    )


def passing(seat: Seat[World]) -> Iterator[Answer]:
    yield Answer(Pass(), _("Pass"), _(Pass.HELP))


def resigning(seat: Seat[World]) -> Iterator[Answer]:
    if passes(check_out_of_battle, seat.state, seat.actor):
        yield Answer(Resign(), _("Leave the game"), _(Resign.HELP), confirm=True)
