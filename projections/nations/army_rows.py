"""The past of the armies, for the map."""

from pydantic_core import to_json

from ledger.core.entry import Entry
from ledger.rules.nations.state import World
from ledger.rules.nations.units import Force
from projections.database.tables import Rows

_Units = list[tuple[str, str, int]]  # each with its type, its cell or "" in the reserve, and its count


class ArmyRows:
    def __init__(self, rows: Rows, state: World) -> None:
        self.rows = rows
        self._armies = {name: dict(nation.army) for name, nation in state.nations.items()}
        self._afield = _afield(state)

    def after(self, state: World, entry: Entry) -> None:
        before, self._afield = self._afield, _afield(state)
        for name, nation in state.nations.items():
            afield = self._afield.get(name, [])
            if entry.n == 1 or nation.army != self._armies.get(name) or afield != before.get(name, []):
                self._armies[name] = dict(nation.army)
                units = [(group.unit, group.cell, count) for group, count in nation.army.items()]
                self.rows.put("army_changes", entry.n, name, to_json(sorted(units + afield)).decode())


def _afield(state: World) -> dict[str, _Units]:
    """By commander, those who hold a cell that they took this turn (N17), or are defending one."""
    placed: list[tuple[Force, str]] = [(state.committed, "")]
    placed += [(battle.sides["defender"].force, cell) for cell, battle in state.battles.items()]
    found: dict[str, _Units] = {}
    for force, cell in placed:
        for group, count in force.items():
            if (cell or group.stood) and not group.levy:
                found.setdefault(group.commander, []).append((group.unit, cell or group.stood, count))
    return found
