"""The past of the map and of the setup, from what each entry changed in the state."""

from collections.abc import Iterator

from pydantic_core import to_json

from ledger.core.entry import Entry
from ledger.rules.nations.state import World
from projections.database.tables import Rows

Landmark = tuple[str, str, str, str]  # its kind, cell, name and nation; the last two may be empty


def landmarks(state: World) -> Iterator[Landmark]:
    """What stands on cells. The map draws whatever is listed here, at every moment of the replay."""
    for name in state.players():
        yield "capital", state.nations[name].capital, "", name
    for cell, names in state.resources.items():
        for name in names:
            yield "resource", cell, name, ""
    for nation, name, cell in state.holdings:
        if cell:
            yield "holding", cell, name, nation


def _definitions(state: World) -> dict[str, dict[str, object]]:
    return {
        "unit": {**state.types},
        "holding": {**state.holding_types},
        "action": {**state.actions},
        "resource": {**state.resource_income},
        "house_rules": {"": state.house_rules},
        "board": {"": state.board},
    }


def _sources(state: World) -> list[object]:
    """All that `landmarks` and `_definitions` read, in a form that is quick to compare."""
    capitals = [nation.left_turn is None and nation.capital for nation in state.nations.values()]
    types = state.types, state.holding_types, state.actions, state.resource_income
    return [capitals, state.resources, state.holdings, *types, state.house_rules, state.board]


def _copied(value: object) -> object:
    """Its lists and dictionaries. What they hold is frozen, and compares at once with itself."""
    if isinstance(value, list):
        return [*map(_copied, value)]
    return {key: _copied(item) for key, item in value.items()} if isinstance(value, dict) else value


class HistoryRows:
    def __init__(self, rows: Rows, state: World) -> None:
        self.rows = rows
        self._landmarks, self._definitions = [*landmarks(state)], _definitions(state)
        self._sources = _copied(_sources(state))

    def after(self, state: World, entry: Entry) -> None:
        if entry.n == 1:  # all is new; but the entry holds the board, which is too large to keep twice
            self._landmarks, self._definitions = [], {"board": self._definitions["board"]}
        elif self._sources == _sources(state):  # as after nearly every entry
            return
        self._sources = _copied(_sources(state))
        if (marks := [*landmarks(state)]) != self._landmarks:
            standing = set(marks)
            for mark in sorted(standing ^ set(self._landmarks)):
                self.rows.put(
                    "landmark_changes",
                    entry.n,
                    entry.turn,
                    *(part or None for part in mark),
                    mark in standing,
                )
            self._landmarks = marks
        if (definitions := _definitions(state)) != self._definitions:
            for kind, now in definitions.items():
                before = self._definitions.get(kind, {})
                for name in before | now:
                    if now.get(name) != before.get(name):
                        data = to_json(now[name]).decode() if name in now else None
                        self.rows.put("definitions", entry.n, state.turn, kind, name, data)
            self._definitions = definitions
