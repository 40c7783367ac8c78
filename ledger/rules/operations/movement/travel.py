"""One move of one troop: what it costs, and what the places on its way give (O4, O9)."""

from ledger.rules.operations.changes import Cost, PlaceServed, TroopEvent, TroopMoved
from ledger.rules.operations.forces import Troop
from ledger.rules.operations.scores import mounts
from ledger.rules.operations.state import Theatre

HALVES_A_DAY = 2


def has_free_move(state: Theatre, troop: Troop) -> bool:
    used, more = troop.free_moves, state.commander(troop).free_moves
    beyond_one_a_half = len(used) - len(set(used))
    return len(used) < HALVES_A_DAY + more and (state.half not in used or beyond_one_a_half < more)


def journey(state: Theatre, troop: Troop, cell: str, *, riding: bool = False) -> list[TroopEvent]:
    """Fresh mounts pay for a move that would tire. With `riding`, they pay in any case."""
    if state.hearsay:
        return state.hearsay.journey(troop, cell)
    cost: Cost = "free"
    ridden = None
    if riding or not has_free_move(state, troop):
        ridden = mounts(state, troop, fresh=True) or None
        cost = "mounted" if ridden else "tiring"
    moved = TroopMoved(
        side=troop.side,
        troop=troop.name,
        origin=troop.cell,
        cell=cell,
        day=state.turn,
        half=state.half,
        cost=cost,
        mounts=ridden,
    )
    return [*service(state, troop, troop.cell), moved, *service(state, troop, cell)]


def service(state: Theatre, troop: Troop, cell: str) -> list[TroopEvent]:
    """What a place gives to a troop that arrives, or has yet to give to one that stands there."""
    if state.hearsay:
        return state.hearsay.service(troop, cell)
    place, name = state.place(cell), state.setup.sites.get(cell, "")
    repairs, feeds = place.repairs and troop.worn, place.feeds and not troop.provisioned
    boosts = place.passing_combat and (cell != troop.cell or dict(troop.boosts).get(name, 0) <= state.clock)
    if not (repairs or feeds or boosts):
        return []
    until = state.clock + HALVES_A_DAY if boosts else None
    return [
        PlaceServed(
            side=troop.side, troop=troop.name, place=name, repairs=repairs, feeds=feeds, bonus_until=until
        )
    ]
