"""The forces as one side knows them (O11)."""

from copy import copy

from ledger.rules.operations.forces import Forces
from ledger.rules.operations.sight import troop_of
from ledger.rules.operations.state import Theatre


def known_forces(state: Theatre, side: str) -> Forces:
    """Its own troops and the cells that they stand on as they are, and the rest as it is in view."""
    own = state.truth.of(side)
    held = {troop.cell for troop in own if troop.soldiers}
    in_view = [
        troop_of(seen.view)
        for key, seen in state.seen.items()
        if key[0] != side and not seen.hidden
        # One that slipped away unseen is still shown, but whoever stands there knows better.
        if seen.view.cell not in held or key[0] in state.truth.sides_at(seen.view.cell)
    ]
    troops = {troop.key: troop for troop in (*map(copy, own), *in_view)}
    return Forces(troops, state.known_piles(held), state.truth.harvested & held)
