"""Which offers each order stands for. Orders that answer one question come together, in the order to show."""

from collections.abc import Iterable

from ledger.core.model import Order
from ledger.options.offers import Offer
from ledger.options.seat import Seat
from ledger.rules.operations.battle.encounters import Choose, Peek
from ledger.rules.operations.battle.orders import Favour, Fight, Shoot, Stay
from ledger.rules.operations.battle.plans import Always, MakePlan
from ledger.rules.operations.battle.withdrawal import Withdraw
from ledger.rules.operations.day import GoFirst, Pass, Play
from ledger.rules.operations.movement import orders
from ledger.rules.operations.options.meetings import at_encounters
from ledger.rules.operations.options.planning import plans
from ledger.rules.operations.options.turns import at_dawn, in_turn, reforming
from ledger.rules.operations.state import Theatre

_TOGETHER = {
    at_dawn: (GoFirst,),
    in_turn: (
        orders.Move,
        Play,
        Pass,
        orders.Attack,
        orders.Consolidate,
        orders.Take,
        orders.Drop,
        orders.Give,
    ),
    reforming: (orders.Split, orders.Merge, orders.Block),
    at_encounters: (Choose, Peek, Fight, Stay, Shoot, Favour, Withdraw),
    plans: (MakePlan, Always),
}


def options_of(order: type[Order], seat: Seat[Theatre]) -> Iterable[Offer] | None:
    for offers, together in _TOGETHER.items():
        if order in together:
            is_wanted = seat.wants_menu or offers not in (reforming, plans)
            return offers(seat) if is_wanted and order is together[0] else ()
    return order.options(seat)
