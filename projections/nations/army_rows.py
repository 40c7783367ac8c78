"""The past of the armies, for the map."""

from msgspec.json import encode

from ledger.core.entry import Entry
from ledger.rules.nations.state import World
from projections.database.tables import Rows

_Units = list[tuple[str | int, ...]]  # each as a `Body` of armies.py, which may stop at its count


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
        units: _Units = [
            (group.unit, group.cell, count)
            if group.owner == name
            else (group.unit, group.cell, count, group.owner)
            for group, count in state.nations[name].army.items()
        ]
        return sorted(units + self._afield.get(name, []))


def _afield(state: World) -> dict[str, _Units]:
    """By commander, those who would meet a counter-attack (N17), and those in a battle's defence."""
    found: dict[str, _Units] = {}
    for group, count in state.committed.items():
        battle = state.battles.get(group.stood)
        if group.stood in state.lost_this_turn and (not battle or battle.is_counter_attack):
            found.setdefault(group.commander, []).append(
                (group.unit, group.stood, count, group.owner, "took")
            )
    for cell, battle in state.battles.items():
        duty = "fights" if battle.engaged else ""
        for group, count in battle.sides["defender"].force.items():
            found.setdefault(group.commander, []).append((group.unit, cell, count, group.owner, duty))
    return found
