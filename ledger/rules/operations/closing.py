"""What the clock does once a day's deadline has passed: it answers for whoever keeps the others waiting."""

from ledger.core.model import Order
from ledger.core.ruleset import Closing
from ledger.rules.operations.battle.encounters import Choose
from ledger.rules.operations.battle.plans import Resolve
from ledger.rules.operations.day import GoFirst, Pass
from ledger.rules.operations.movement.orders import Move
from ledger.rules.operations.state import Theatre


def closing(state: Theatre) -> list[Closing]:
    def answer(side: str, order: Order) -> Closing:
        """A side that has had its grace today, and hasn't come back, gets no other."""
        return Closing(order, None if side in state.absent else state.asked_in, side, absent=side)

    if state.encounters:
        return [
            Closing(Resolve(cell=cell)) if side is None else answer(side, Choose(stance="wait", cell=cell))
            for cell, encounter in state.encounters.items()
            for side in ([None] if encounter.is_open else encounter.choosing)
        ]
    if state.chooser:
        return [answer(state.chooser, GoFirst(rank="last"))]
    return [answer(state.active, Pass() if state.stealthy is None else Move())]
