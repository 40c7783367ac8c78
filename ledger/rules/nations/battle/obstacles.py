"""What makes an attack impossible. An open one is refused for it, and a sealed one dropped (N13, N50)."""

from typing import Literal

from ledger.core.model import Model
from ledger.errors import Refusal
from ledger.i18n import N_, _, listing
from ledger.rules.nations.battle.coasts import INLAND, can_hold, may_stand, reached_by_sea, ships_in
from ledger.rules.nations.state import World
from ledger.rules.nations.units import Force

Reason = Literal["gone", "unowned", "held", "metropole", "units", "far", "inland", "ships alone", "promise"]

_SENTENCES: dict[Reason, str] = {
    "gone": N_("{nation} has left the game."),
    "unowned": N_("Nobody holds cell {cell}. Only the referee grants unowned cells."),
    "held": N_("{nation} holds cell {cell} already."),
    "metropole": N_("Cell {cell} is in the métropole of {nation}, which can't be invaded."),
    "units": N_("{nation} no longer has the units for it."),
    "far": N_("No cell of {nation} borders {cell}, as adjacent_attacks_only requires."),
    "inland": INLAND,
    "ships alone": N_("Ships alone can't take the land of {cell}: send land or air units with them."),
    "promise": N_("It would break a promise of {agreements}, and wasn't sealed with “anyway”."),
}
_RULES: dict[Reason, str] = {"metropole": "N2", "inland": "N37", "ships alone": "N37"}


class Obstacle(Model):
    reason: Reason
    nation: str  # the one that its sentence names
    agreements: list[str] | None = None

    def text(self, cell: str) -> str:
        agreements = listing(self.agreements or ())
        return _(_SENTENCES[self.reason], nation=self.nation, cell=cell, agreements=agreements)


def refuse_for(obstacle: Obstacle | None, cell: str) -> None:
    if obstacle:
        raise Refusal(obstacle.text(cell), _RULES.get(obstacle.reason))


def obstacle_to_target(state: World, attacker: str, cell: str) -> Obstacle | None:
    land = state.land.get(cell)
    if state.nations[attacker].left_turn is not None:
        return Obstacle(reason="gone", nation=attacker)
    if land is None:
        return Obstacle(reason="unowned", nation=attacker)
    if land.holder == attacker:
        return Obstacle(reason="held", nation=attacker)
    if land.metropole:
        return Obstacle(reason="metropole", nation=land.owner)
    return None


def obstacle_to_units(state: World, attacker: str, cell: str, force: Force) -> Obstacle | None:
    if not force:
        return Obstacle(reason="units", nation=attacker)
    if not may_stand(state, cell, force):
        return Obstacle(reason="inland", nation=attacker)
    if not can_hold(state, cell, force):
        return Obstacle(reason="ships alone", nation=attacker)
    if state.house_rules.adjacent_attacks_only and not _in_range(state, attacker, cell, force):
        return Obstacle(reason="far", nation=attacker)
    return None


def _in_range(state: World, attacker: str, cell: str, force: Force) -> bool:
    held = state.nations[attacker].held
    if not held.isdisjoint(state.board.cells[cell].neighbours):
        return True
    return bool(ships_in(state, force)) and cell in reached_by_sea(state.board, held)
