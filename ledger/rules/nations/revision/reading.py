"""From a referee's file to the edits that it makes: a setup, some of its tables, or a sheet of units."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ledger.core.model import Json
from ledger.core.state import CampaignOpened
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.inputs.clock import ClockKeys, opening_fields
from ledger.inputs.maps.board import Board, Cell
from ledger.inputs.setup import under, validated
from ledger.inputs.sheets.tables import Faults
from ledger.names import Lexicon, check_actor_name, check_name, fold, near, spelled
from ledger.rules.nations.actions.definitions import Action, HoldingType
from ledger.rules.nations.actions.resolving import resolve_actions
from ledger.rules.nations.revision.applying import foreseen, put, value_at
from ledger.rules.nations.revision.edit import Edit, Table
from ledger.rules.nations.revision.keys import RevisionFile, take_removals
from ledger.rules.nations.revision.opening import check_opening, whole_setup, without_heading
from ledger.rules.nations.revision.redrawing import new_cells
from ledger.rules.nations.setup.definitions import declared_key, resolve_holdings, resolve_types, resources_of
from ledger.rules.nations.setup.keys import OpeningKeys, UnitKeys
from ledger.rules.nations.setup.opening import Setup
from ledger.rules.nations.setup.resolver import map_of
from ledger.rules.nations.setup.sheet_tables import read_tables
from ledger.rules.nations.setup.sheet_units import unit_rows
from ledger.rules.nations.state import World
from ledger.rules.nations.units import type_name

_MISSPELT = 0.8  # a new resource this like a known one is taken for a slip


def edits_of_sheet(path: Path, state: World) -> list[Edit]:
    reading = _Reading(state)
    reading.add_types(OpeningKeys(units=path.name), path.parent, [])
    return reading.changes()


def edits_of_map(board: Board, state: World, opened: CampaignOpened) -> list[Edit]:
    reading = _Reading(state)
    reading.redraw(board, Setup.model_validate(opened.setup).board)
    return reading.changes()


def edits_of_setup(data: Json, folder: Path, state: World, opened: CampaignOpened) -> list[Edit]:
    clock = data.get("clock")
    data, removals = take_removals(without_heading(data, opened))
    file = validated(RevisionFile, data)
    whole = whole_setup(data, folder, opened)
    check_opening(file, whole, state, opened)
    reading = _Reading(state)
    for name, keys in file.resources.items():
        with under("resources", name):
            resource = reading.resource(name)
            if "income" in keys.model_fields_set:
                reading.incomes[resource] = keys.income
    first = Setup.model_validate(opened.setup)
    if whole:
        reading.redraw(whole.board, first.board)
        reading.repeople(whole, first, file)
    else:
        if file.map.file or file.map.grid:
            # A size alone says nothing of the sea on the cells that there are.
            drawn = map_of(file.map.model_copy(update={"borders": None}), folder).board
            (reading.redraw if file.map.file else reading.add_cells)(drawn, first.board)
        reading.describe_cells(file)
    if clock is not None:
        reading.set_clock(clock, opened, is_whole=bool(whole))
    reading.add_borders(file.map.borders or {})
    for resource in resources_of(file.actions):
        with under("actions"):
            reading.resource(resource)
    reading.add_types(file.opening, folder, list(file.unit_rows()))
    reading.add_definitions(data)
    reading.add_names(file)
    for rule, value in file.house_rules.model_dump(exclude_unset=True).items():
        # A whole setup that repeats its last word doesn't undo an amendment.
        said = state.edited.get(("house_rules", rule, None))
        if not whole or value != (said.value if said else opened.setup["house_rules"].get(rule)):
            reading.set("house_rules", rule, value)
    for table, name, fields in removals:
        with under(*table.split("."), name):
            reading.remove(table, name, fields)
    return reading.changes()


class _Reading:
    """Gathers what a file says. Only what differs from the world to come is an edit."""

    def __init__(self, state: World) -> None:
        self.future = future = foreseen(state)
        self.new_cells: list[Edit] = []
        self.nations = future.lexicon("player")
        self.incomes, self.types = dict(future.resource_income), dict(future.types)
        self.edits: list[Edit] = []

    def set(self, table: Table, name: str, value: Any, item: str | None = None) -> None:
        self.edits.append(Edit(table=table, name=name, item=item, value=value))

    def changes(self) -> list[Edit]:
        edits = [
            *(Edit(table="resources", name=name, value=income) for name, income in self.incomes.items()),
            *(Edit(table="units", name=key, value=kind.fields()) for key, kind in self.types.items()),
            *self.edits,
        ]
        last = {edit.place: edit for edit in edits}
        changed = (edit for edit in last.values() if edit.value != value_at(self.future, edit.place))
        return [*self.new_cells, *changed]

    @property
    def cells(self) -> Lexicon:
        return self.future.lexicon("cell")

    @property
    def resources(self) -> Lexicon:
        return Lexicon(N_("There is no resource “{name}”."), self.incomes)

    def resource(self, name: str) -> str:
        """As at the opening, naming a resource is enough to make it."""
        name = spelled(name, self.incomes) or check_name(name)
        self.incomes.setdefault(name, 0)
        return name

    def add_types(self, sheets: OpeningKeys, folder: Path, tables: list[tuple[str, UnitKeys]]) -> None:
        """As at the opening, a sheet's types come first, and the setup's own tables complete them."""
        faults = Faults()
        rows = read_tables(sheets, folder, faults)["units"] or ()
        for name, keys, row in sorted(
            unit_rows(rows, self.nations.find), key=lambda unit: bool(unit.keys.nation)
        ):
            for written, table in tables:
                if fold(written) == fold(name) and table.nation in (None, keys.nation):
                    keys = keys.model_copy(update=table.model_dump(exclude_none=True))
            with row.checking("requires"):
                for resource in keys.requires or ():
                    if near(resource, self.incomes, _MISSPELT):
                        self.resources.find(resource)
                    self.resource(resource)
            if row.is_sound:
                with row.checking("name"):
                    self.types = resolve_types([(name, keys)], self.resources, self.nations, self.types)
        faults.check()
        self.types = resolve_types(tables, self.resources, self.nations, self.types)

    def describe_cells(self, file: RevisionFile) -> None:
        for name, keys in file.cells.items():
            with under("cells", name):
                is_bordered = name in (file.map.borders or ())
                if self.future.board.layout == "borders" and is_bordered and not self.cells.knows(name):
                    self._add_cell(check_name(name), Cell(neighbours=[], sea=keys.sea or None))
                cell = self.cells.find(name)
                if keys.population is not None:
                    self.set("population", cell, keys.population)
                if keys.sea is not None:
                    self.set("sea", cell, keys.sea)
                if "resources" in keys.model_fields_set:
                    self._deposits(cell, self.future.resources.get(cell, []), keys.resources)

    def repeople(self, setup: Setup, first: Setup, file: RevisionFile) -> None:
        """Play moves cells' people and resources, so a whole setup is compared with its last word."""
        edited = self.future.edited
        for cell, figure in setup.figures.items():
            said = edited.get(("population", cell, None))
            if figure != (said.value if said else first.figures.get(cell)):
                self.set("population", cell, figure)
        listed = [name for name, keys in file.cells.items() if "resources" in keys.model_fields_set]
        emptied: dict[str, list[str]] = {self.cells.find(name): [] for name in listed}
        for cell, resources in (emptied | setup.resources).items():
            since = {
                item: edit.value
                for (table, name, item), edit in edited.items()
                if (table, name) == ("deposits", cell)
            }
            stated = dict.fromkeys(first.resources.get(cell, ()), True) | since
            self._deposits(cell, [name for name, there in stated.items() if name and there], resources)

    def redraw(self, board: Board, first: Board) -> None:
        """Only what differs from the last word on a cell is a change, as other revisions may have come."""
        self.add_cells(board, first)
        edited = self.future.edited
        for name, drawn in board.cells.items():
            before, said = (
                first.cells.get(name) or self.future.board.cells[name],
                edited.get(("sea", name, None)),
            )
            if bool(drawn.sea) != (said.value if said else bool(before.sea)):
                self.set("sea", name, bool(drawn.sea))
            for other in sorted({*drawn.neighbours} - {*before.neighbours}):
                self._border(name, other, True)

    def add_cells(self, board: Board, first: Board) -> None:
        for name, cell in list(new_cells(self.future.board, board, first)):
            self._add_cell(name, cell)

    def _add_cell(self, name: str, cell: Cell) -> None:
        self.new_cells.append(edit := Edit(table="cells", name=name, value=cell.fields()))
        put(self.future, edit)

    def set_clock(self, keys: Any, opened: CampaignOpened, *, is_whole: bool) -> None:
        """A whole setup that repeats its last word doesn't undo the order `clock`."""
        now = self.future.schedule
        if now and not is_whole and isinstance(keys, dict):
            keys = now.fields() | keys
        clock = opening_fields(validated(ClockKeys, keys, ["clock"]), may_be_automatic=True)["clock"].fields()
        said = self.future.edited.get(("clock", "", None))
        if not is_whole or clock != (said.value if said else opened.clock and opened.clock.fields()):
            self.set("clock", "", clock)

    def _deposits(self, cell: str, old: Sequence[str], written: Sequence[str]) -> None:
        new = list(map(self.resource, written))
        for resource in (*old, *new):
            self.set("deposits", cell, resource in new or None, resource)

    def add_borders(self, borders: dict[str, list[str]], *, there: bool = True) -> None:
        for name, others in borders.items():
            with under("map", "borders", name):
                for other in others:
                    self._border(self.cells.find(name), self.cells.find(other), there)

    def _border(self, cell: str, other: str, there: bool) -> None:
        if cell != other:
            self.set("borders", min(cell, other), there or None, max(cell, other))

    def add_definitions(self, data: Json) -> None:
        future = self.future
        holdings = dict(future.holding_types)
        for name, fields in _merged(data.get("holdings", {}), future.holding_types):
            holdings[name] = validated(HoldingType, fields, ["holdings", name])
        holdings = resolve_holdings(holdings, self.resources)
        revised = {
            name: validated(Action, fields, ["actions", name])
            for name, fields in _merged(data.get("actions", {}), future.actions)
        }
        # An action whose words have since become a built-in order's still works with `do`: leave it be.
        kept = {name: action for name, action in future.actions.items() if name not in revised}
        for name, action in revised.items():
            for verb in (name, *action.verbs):
                if (
                    future.lexicon("action").knows(verb)
                    and (other := future.canonical("action", verb)) in kept
                ):
                    message = _("“{name}” already means the action “{other}”.", name=verb, other=other)
                    raise Refusal(message, "N41", key=["actions", name, "verbs"])
        for name, kind in holdings.items():
            self.set("holdings", name, kind.fields())
        for name, action in resolve_actions(revised, holdings, self.resources, self.types).items():
            self.set("actions", name, action.fields())

    def add_names(self, file: RevisionFile) -> None:
        players = self.future.lexicon("player")
        taken = dict(players.spellings)
        for name, keys in file.nations.items():
            nation = players.find(name)
            if keys.called and nation not in self.future.shown_as:
                self.set("called", nation, keys.called)
            for alias in keys.aliases:
                if taken.get(spelled(alias, taken) or "") != nation:
                    with under("nations", name, "aliases"):
                        check_actor_name(alias, taken)
                    taken[alias] = nation
                    self.set("aliases", nation, True, alias)

    def remove(self, table: str, name: str, keys: Json) -> None:
        future = self.future
        gone = (edit for edit in future.edited.values() if edit.table == table and edit.value is None)
        if "nation" not in keys and any(fold(type_name(edit.name)) == fold(name) for edit in gone):
            return  # the file has been taken before
        if table == "map.borders":
            self.add_borders({name: keys["remove"]}, there=False)
        elif table == "units":
            nation = self.nations.find(keys["nation"]) if "nation" in keys else None
            key = declared_key(future.types, future.canonical("unit", name), nation)
            if key not in future.types:
                raise Refusal(_("{nation} has no {name}.", nation=nation, name=name))
            self.set("units", key, None)
        else:
            tables: dict[str, Table] = {
                "resources": "resources",
                "holdings": "holdings",
                "actions": "actions",
            }
            self.set(tables[table], future.canonical(table.removesuffix("s"), name), None)


def _merged(tables: Json, known: dict[str, Any]) -> Iterator[tuple[str, Json]]:
    for name, keys in tables.items():
        old = spelled(name, known)
        yield old or name, (known[old].fields() if old else {}) | keys
