"""The past of the map and of the setup, from what each entry changed in the state."""

from collections import defaultdict
from collections.abc import Iterator, Set
from typing import Any

from pydantic_core import to_json

from ledger.core.copying import copied
from ledger.core.entry import Entry
from ledger.rules.nations.state import World
from projections.database.tables import Rows

Landmark = tuple[str, str, str, str]  # its kind, cell, name and nation; the last two may be empty


def _landmarks(state: World, cells: Set[str]) -> Iterator[Landmark]:
    """What stands on some cells. The map draws whatever is listed here, at every moment of the replay."""
    for name in state.players():
        if (capital := state.nations[name].capital) in cells:
            yield "capital", capital, "", name
    for cell in state.resources.keys() & cells:
        for name in state.resources[cell]:
            yield "resource", cell, name, ""
    for nation, name, cell in state.holdings.on(cells):
        if cell:
            yield "holding", cell, name, nation


def _definitions(state: World) -> dict[str, dict[str, Any]]:
    return {
        "unit": state.types,
        "holding": state.holding_types,
        "action": state.actions,
        "resource": state.resource_income,
        "house_rules": {"": state.house_rules},
        "board": {"": state.board},
    }


def _capitals(state: World) -> list[str]:
    return [nation.capital for nation in state.nations.values() if nation.left_turn is None]


class HistoryRows:
    def __init__(self, rows: Rows, state: World) -> None:
        self.rows = rows
        self.cells: set[str] = set()  # where the landmarks may have changed in this entry
        self._capitals, self._resources = _capitals(state), copied(state.resources)
        self._definitions = copied(_definitions(state))
        self._standing: defaultdict[str, set[Landmark]] = defaultdict(set)
        for mark in _landmarks(state, state.board.cells.keys()):
            self._standing[mark[1]].add(mark)

    def after(self, state: World, entry: Entry) -> None:
        if entry.n == 1:  # all is new; but the entry holds the board, which is too large to keep twice
            self._standing.clear()
            self.cells, self._definitions = set(state.board.cells), {"board": self._definitions["board"]}
        if (capitals := _capitals(state)) != self._capitals:
            self.cells.update(capitals, self._capitals)
            self._capitals = capitals
        if (now := state.resources) != (before := self._resources):
            self.cells.update(cell for cell in now | before if now.get(cell) != before.get(cell))
            self._resources = {cell: [*names] for cell, names in now.items()}
        if self.cells:
            self._note_landmarks(state, entry)
        self._note_definitions(state, entry)

    def _note_landmarks(self, state: World, entry: Entry) -> None:
        standing = set(_landmarks(state, self.cells))
        for mark in sorted(standing ^ {mark for cell in self.cells for mark in self._standing[cell]}):
            self._standing[mark[1]] ^= {mark}
            parts = (part or None for part in mark)
            self.rows.put("landmark_changes", entry.n, entry.turn, *parts, mark in standing)
        self.cells.clear()

    def _note_definitions(self, state: World, entry: Entry) -> None:
        if (definitions := _definitions(state)) != self._definitions:
            for kind, now in definitions.items():
                before = self._definitions.get(kind, {})
                for name in before | now:
                    if now.get(name) != before.get(name):
                        data = to_json(now[name]).decode() if name in now else None
                        self.rows.put("definitions", entry.n, state.turn, kind, name, data)
            self._definitions = copied(definitions)
