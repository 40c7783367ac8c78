"""The past of the map and of the setup, from what each entry changed in the state."""

from collections import defaultdict
from collections.abc import Iterable, Set
from typing import Any

from pydantic_core import to_json

from ledger.core.copying import copied
from ledger.core.entry import Entry
from ledger.rules.nations.actions.definitions import Holding
from ledger.rules.nations.state import World
from projections.database.tables import Rows

Landmark = tuple[str, str, str, str]  # its kind, cell, name and nation; the last two may be empty


def _landmarks(state: World, cells: Set[str], holdings: Iterable[Holding]) -> set[Landmark]:
    """What stands on some cells. The map draws whatever is listed here, at every moment of the replay."""
    nations = (nation for nation in state.nations.values() if nation.capital in cells)
    marks = {("capital", nation.capital, "", nation.name) for nation in nations if nation.left_turn is None}
    marks.update(("resource", cell, name, "") for cell in cells for name in state.resources.get(cell, ()))
    marks.update(("holding", cell, name, nation) for nation, name, cell in holdings if cell)
    return marks


def _definitions(state: World) -> dict[str, dict[str, Any]]:
    return {
        "unit": state.types,
        "holding": state.holding_types,
        "action": state.actions,
        "resource": state.resource_income,
        "house_rules": {"": state.house_rules},
        "board": {"": state.board},
    }


class HistoryRows:
    def __init__(self, rows: Rows, state: World) -> None:
        self.rows = rows
        self.cells: set[str] = set()  # where the landmarks may have changed in this entry
        self._definitions = copied(_definitions(state))
        self._standing: defaultdict[str, set[Landmark]] = defaultdict(set)
        for mark in _landmarks(state, state.board.cells.keys(), state.holdings):
            self._standing[mark[1]].add(mark)

    def after(self, state: World, entry: Entry) -> None:
        if entry.n == 1:  # all is new; but the entry holds the board, which is too large to keep twice
            self._standing.clear()
            self.cells, self._definitions = set(state.board.cells), {"board": self._definitions["board"]}
        if self.cells:
            self._note_landmarks(state, entry)
        self._note_definitions(state, entry)

    def _note_landmarks(self, state: World, entry: Entry) -> None:
        holdings = (holding for cell in self.cells for holding in state.holdings.on(cell))
        standing = _landmarks(state, self.cells, holdings)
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
