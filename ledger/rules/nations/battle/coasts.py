"""Where ships may stand and fight, under the house rule `coasts` (N37)."""

from collections.abc import Mapping, Set
from typing import Protocol

from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.inputs.maps.board import Board
from ledger.rules.nations.state import HouseRules, World
from ledger.rules.nations.units import Force, Group, UnitType

INLAND = N_("Cell {cell} is inland: ships stand and fight only at sea or on a coast.")


class Setting(Protocol):
    """What of the world says where units stand. The map has it too, for any moment of the past."""

    board: Board
    types: dict[str, UnitType]
    house_rules: HouseRules


def touches_sea(board: Board, cell: str) -> bool:
    return any(board.cells[near].sea for near in (cell, *board.cells[cell].neighbours))


def reached_by_sea(board: Board, starts: Set[str]) -> set[str]:
    """The waters that a ship could sail from some cells, and their coasts."""
    ahead = [
        near for cell in starts for near in (cell, *board.cells[cell].neighbours) if board.cells[near].sea
    ]
    reached = set(ahead)
    while ahead:
        beyond = set(board.cells[ahead.pop()].neighbours) - reached
        reached |= beyond
        ahead += (near for near in beyond if board.cells[near].sea)
    return reached


def is_ship(state: Setting, unit: str) -> bool:
    """Without the house rule, no unit is bound to the sea."""
    return state.house_rules.coasts and state.types[unit].domain == "naval"


def ships_in(state: World, force: Mapping[Group, int]) -> Force:
    return {group: count for group, count in force.items() if is_ship(state, group.unit)}


def without_ships(state: World, force: Mapping[Group, int]) -> Force:
    return {group: count for group, count in force.items() if not is_ship(state, group.unit)}


def may_stand(state: World, cell: str, force: Mapping[Group, int]) -> bool:
    return not ships_in(state, force) or touches_sea(state.board, cell)


def check_may_stand(state: World, cell: str, force: Mapping[Group, int]) -> None:
    if not may_stand(state, cell, force):
        raise Refusal(_(INLAND, cell=cell), "N37")


def can_hold(state: World, cell: str, force: Mapping[Group, int]) -> bool:
    """Whether these units are enough to take or keep the cell."""
    return bool(force if state.board.cells[cell].sea else without_ships(state, force))
