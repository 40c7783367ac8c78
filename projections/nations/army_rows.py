"""The past of the armies, for the map."""

from msgspec.json import encode

from ledger.core.entry import Entry
from ledger.rules.nations.state import World
from ledger.rules.nations.units import Force
from projections.database.tables import Rows

_Units = list[tuple[str, str, int]]  # each with its type, its cell or "" in the reserve, and its count


class ArmyRows:
    def __init__(self, rows: Rows, state: World) -> None:
        self.rows = rows
        self._afield = _afield(state)
        self._units = {name: self._units_of(state, name) for name in state.nations}

    def after(self, state: World, entry: Entry) -> None:
        changed, state.changed_armies = state.changed_armies, set()
        before, self._afield = self._afield, _afield(state)
        if before != self._afield:
            changed.update(
                name for name in before | self._afield if before.get(name) != self._afield.get(name)
            )
        for name in sorted(changed):
            if (units := self._units_of(state, name)) != self._units.get(name):
                self._units[name] = units
                self.rows.put("army_changes", entry.n, name, encode(units).decode())

    def _units_of(self, state: World, name: str) -> _Units:
        units = [(group.unit, group.cell, count) for group, count in state.nations[name].army.items()]
        return sorted(units + self._afield.get(name, []))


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
