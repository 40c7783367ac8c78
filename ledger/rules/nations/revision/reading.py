"""From a referee's file to the edits that it makes: a setup, some of its tables, or a sheet of units."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, cast

from ledger.core.model import Json
from ledger.core.state import CampaignOpened
from ledger.core.zones import zone_in_words
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.inputs.clock import ClockKeys, opening_fields
from ledger.inputs.maps.board import Board, Cell
from ledger.inputs.setup import under, validated
from ledger.inputs.sheets.tables import Faults
from ledger.names import Lexicon, check_actor_name, check_name, fold, near, spelled
from ledger.rules.nations.actions.definitions import Action, HoldingType
from ledger.rules.nations.actions.resolving import resolve_actions
from ledger.rules.nations.revision.applying import MODELS, foreseen, put, use_of, value_at
from ledger.rules.nations.revision.edit import BY_KEY, LOOKS, Edit, Place, Source, Table
from ledger.rules.nations.revision.keys import RevisionFile, take_removals
from ledger.rules.nations.revision.last_said import (
    covers,
    is_by_key,
    last_said,
    merged,
    said_by_cell,
    said_by_keys,
)
from ledger.rules.nations.revision.opening import check_opening, whole_setup, without_heading
from ledger.rules.nations.revision.places import Places
from ledger.rules.nations.revision.redrawing import new_cells
from ledger.rules.nations.revision.revising import Rewritten
from ledger.rules.nations.setup.definitions import declared_key, resolve_holdings, resolve_types, resources_of
from ledger.rules.nations.setup.keys import OpeningKeys, UnitKeys
from ledger.rules.nations.setup.opening import Setup
from ledger.rules.nations.setup.resolver import map_of
from ledger.rules.nations.setup.sheet_tables import read_tables
from ledger.rules.nations.setup.sheet_units import unit_rows
from ledger.rules.nations.state import World
from ledger.rules.nations.units import built_in_types, type_name

_MISSPELT = 0.8  # a new resource this like a known one is taken for a slip
_MOVED_BY_PLAY = ("population", "deposits")


class Changes(NamedTuple):
    edits: list[Edit]
    places: Places | None
    file: Rewritten | None  # None if nothing in it is to be remembered
    outdated: list[Edit]  # what it still says as it used to, though the referee has since decided otherwise


def changes_of_sheet(path: Path, state: World, opened: CampaignOpened) -> Changes:
    """A sheet with all the types that the opening defined, if there are several, is a whole file."""
    built_in, first = built_in_types(), Setup.model_validate(opened.setup)
    defined = {key for key, kind in first.units.items() if kind != built_in.get(key)}
    whole, plain = _Reading(state, opened, "units"), _Reading(state, opened, None)
    whole.add_types(OpeningKeys(units=path.name), path.parent, [])
    if len(defined) > 1 and defined <= {edit.name for edit in whole.said.values()}:
        return whole.changes()
    plain.add_types(OpeningKeys(units=path.name), path.parent, [])
    return plain.changes()


def changes_of_map(board: Board, state: World, opened: CampaignOpened) -> Changes:
    reading = _Reading(state, opened, "map")
    reading.redraw(board, Setup.model_validate(opened.setup).board)
    return reading.changes()


def changes_of_setup(data: Json, folder: Path, state: World, opened: CampaignOpened) -> Changes:
    clock, has_heading = data.get("clock"), {"rules", "map"} <= data.keys()
    data, removals = take_removals(without_heading(data, opened))
    file = validated(RevisionFile, data)
    whole = whole_setup(data, folder, opened)
    check_opening(file, whole, state, opened)
    reading = _Reading(state, opened, "setup" if whole or has_heading else "map" if file.map.file else None)
    for name, keys in file.resources.items():
        with under("resources", name):
            resource = reading.resource(name)
            if "income" in keys.model_fields_set:
                reading.set("resources", resource, keys.income)
    first = Setup.model_validate(opened.setup)
    if whole:
        reading.redraw(whole.board, first.board, dict(said_by_keys(whole)))
        reading.repeople(whole, file)
    else:
        if file.map.file or file.map.grid:
            # A size alone says nothing of the sea on the cells that there are.
            drawn = map_of(file.map.model_copy(update={"borders": None}), folder).board
            (reading.redraw if file.map.file else reading.add_cells)(drawn, first.board)
        reading.describe_cells(file)
    if clock is not None:
        reading.set_clock(clock)
    reading.add_borders(file.map.borders or {})
    for resource in resources_of(file.actions):
        with under("actions"):
            reading.resource(resource)
    reading.add_types(file.opening, folder, list(file.unit_rows()))
    reading.add_definitions(data)
    reading.add_names(file)
    for rule, value in file.house_rules.model_dump(exclude_unset=True).items():
        reading.set("house_rules", rule, value)
    for table, name, fields in removals:
        with under(*table.split("."), name):
            reading.remove(table, name, fields)
    return reading.changes()


class _Reading:
    """Gathers what a file says. An edit is what differs from the world to come and, in a whole file,
    also from what that file said last time: play and other revisions may have come in between.
    """

    def __init__(self, state: World, opened: CampaignOpened, source: Source | None) -> None:
        self.future = future = foreseen(state)
        self.source, self.board_before = source, future.board
        self.last = last_said(source, state, opened) if source else {}
        self.said: dict[Place, Edit] = {}
        self.new_cells: list[Edit] = []
        self.nations = future.lexicon("player")
        self.incomes = self._as_last_said("resources", future.resource_income)
        self.types = self._as_last_said("units", future.types)

    def set(self, table: Table, name: str, value: Any, item: str | None = None) -> None:
        self.said[table, name, item] = Edit(table=table, name=name, item=item, value=value)

    def changes(self) -> Changes:
        edits, rewritten, outdated, is_edited = [], [], [], False
        looks: dict[Table, dict[str, Any]] = {table: {} for table in LOOKS}
        for place, said in self.said.items():
            now, value = value_at(self.future, place), self._outcome(place)
            if said.table in looks and not said.item and (said.table, said.name, BY_KEY) in self.said:
                value = said.value  # the map is overruled here
            elif value != now and said.table in looks:
                looks[said.table][said.name] = value
            elif value != now:
                edits.append(said.model_copy(update={"value": value}))
            if self.source and covers(self.source, place) and self.last.get(place, ...) != said.value:
                rewritten.append(said)
                is_edited |= said.value not in self._earlier(place)
            if value != said.value and (said.table not in _MOVED_BY_PLAY or place in self.future.edited):
                outdated.append(said)
        places = Places(labels=looks["label"], landscapes=looks["landscape"]) if any(looks.values()) else None
        (places.put_on(self.future.board) if places else self.future.board).check_labels(self.board_before)
        edits = [*self.new_cells, *edits, *self._needed_again(edits)]
        # A file that only catches up with the ledger is remembered too, or its next edit would be misjudged.
        file = (
            self.source
            and rewritten
            and (edits or places or is_edited)
            and Rewritten(source=self.source, said=rewritten)
        )
        return Changes(edits, places, file or None, outdated)

    def _earlier(self, place: Place) -> list[Any]:
        """A setup's map or sheet may also have been taken alone."""
        parts = self.future.files_said.values() if self.source == "setup" else ()
        return [said[place] for said in (self.last, *parts) if place in said]

    def _outcome(self, place: Place) -> Any:
        return merged(self.said[place].value, self._earlier(place), value_at(self.future, place))

    def _as_last_said(self, table: Table, now: Mapping[str, Any]) -> dict[str, Any]:
        """What the file's keys complete, and its names refer to."""
        read = MODELS[table].model_validate if table in MODELS else int
        said = ((name, value) for (of, name, _item), value in self.last.items() if of == table)
        return {**now, **{name: read(value) for name, value in said if value is not None}}

    def _needed_again(self, edits: list[Edit]) -> Iterator[Edit]:
        """What another revision removed comes back if an edit names it."""
        after = self.future  # its last use
        for edit in edits:
            put(after, edit)
        for place, removal in self.future.edited.items():
            if self.last.get(place) is not None and value_at(after, place) is None and use_of(after, removal):
                yield removal.model_copy(update={"value": self.last[place]})

    @property
    def cells(self) -> Lexicon:
        return self.future.lexicon("cell")

    @property
    def resources(self) -> Lexicon:
        return Lexicon(N_("There is no resource “{name}”."), self.incomes)

    def resource(self, name: str) -> str:
        """As at the opening, naming a resource is enough to make it."""
        if not (known := spelled(name, self.incomes)):
            self.incomes[check_name(name)] = 0
            self.set("resources", name, 0)
        return known or name

    def add_types(self, sheets: OpeningKeys, folder: Path, tables: list[tuple[str, UnitKeys]]) -> None:
        """As at the opening, a sheet's types come first, and the setup's own tables complete them."""
        faults, before = Faults(), self.types
        rows = read_tables(sheets, folder, faults, tables)["units"] or ()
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
        for key, kind in self.types.items():
            if kind is not before.get(key):  # the file speaks of it
                self.set("units", key, kind.fields())

    def describe_cells(self, file: RevisionFile) -> None:
        for name, keys in file.cells.items():
            with under("cells", name):
                is_bordered, fields = name in (file.map.borders or ()), keys.on_board()
                if self.future.board.layout == "borders" and is_bordered and not self.cells.knows(name):
                    self._add_cell(check_name(name), Cell(neighbours=[], sea=fields.get("sea")))
                cell = self.cells.find(name)
                if keys.population is not None:
                    self.set("population", cell, keys.population)
                if "sea" in fields:
                    self.set("sea", cell, bool(fields["sea"]))
                for table in filter(fields.__contains__, LOOKS):
                    self.set(table, cell, fields[table], BY_KEY)
                if "resources" in keys.model_fields_set:
                    self._deposits(cell, keys.resources)

    def repeople(self, setup: Setup, file: RevisionFile) -> None:
        for cell, figure in setup.figures.items():
            self.set("population", cell, figure)
        listed = [name for name, keys in file.cells.items() if "resources" in keys.model_fields_set]
        emptied: dict[str, list[str]] = {self.cells.find(name): [] for name in listed}
        for cell, resources in (emptied | setup.resources).items():
            self._deposits(cell, resources)

    def redraw(self, board: Board, first: Board, by_keys: Mapping[Place, Any] | None = None) -> None:
        self.add_cells(board, first)
        said = dict(pair for name, drawn in board.cells.items() for pair in said_by_cell(name, drawn))
        said.update(by_keys or {})
        for place, value in said.items():
            if self.last.get(place) != value or place in self.future.edited or is_by_key(place):
                self.set(place[0], place[1], value, place[2])

    def add_cells(self, board: Board, first: Board) -> None:
        for name, cell in list(new_cells(self.future.board, board, first)):
            self._add_cell(name, cell)

    def _add_cell(self, name: str, cell: Cell) -> None:
        self.new_cells.append(edit := Edit(table="cells", name=name, value=cell.fields()))
        put(self.future, edit)
        if self.source:
            self.last.update(said_by_cell(name, cell))

    def set_clock(self, keys: Any) -> None:
        """A whole setup's table stands alone, so that deleting its `auto` turns that off."""
        now, last = self.future.schedule, self.last.get(("clock", "", None))
        if now and isinstance(keys, dict):
            kept = now.fields() | {"zone": zone_in_words(now.zone)}
            keys = ({"grace_hours": last["grace_hours"]} if last else kept) | keys
        # An untouched zone keeps the meaning that it was stored with, even if its name now has another.
        stored = last["zone"] if last and isinstance(keys, dict) else None
        zone = stored if stored and stored in (keys.get("zone"), f"Etc/{keys.get('zone')}") else None
        keys = validated(ClockKeys, keys | {"zone": "UTC"} if zone else keys, ["clock"])
        clock = opening_fields(keys, may_be_automatic=True)["clock"]
        self.set("clock", "", clock.fields() | {"zone": zone or clock.zone})

    def _deposits(self, cell: str, written: Sequence[str]) -> None:
        old = self.future.resources.get(cell, [])
        if self.source == "setup":
            old = [name for name in self.incomes if self.last.get(("deposits", cell, name))]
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
        holdings = self._as_last_said("holdings", self.future.holding_types)
        for name, fields in _completed(data.get("holdings", {}), holdings):
            holdings[name] = validated(HoldingType, fields, ["holdings", name])
            self.set("holdings", name, holdings[name].fields())
        holdings = resolve_holdings(holdings, self.resources)
        known, revised = self._as_last_said("actions", self.future.actions), {}
        for name, fields in _completed(data.get("actions", {}), known):
            action = validated(Action, fields, ["actions", name])
            # An action whose words have since become a built-in order's still works with `do`: leave it be.
            if action != known.get(name):
                action = resolve_actions({name: action}, holdings, self.resources, self.types)[name]
            self.set("actions", name, action.fields())
            place: Place = ("actions", name, None)
            if (outcome := self._outcome(place)) != value_at(self.future, place):
                revised[name] = validated(Action, outcome, ["actions", name])
        resolve_actions(revised, holdings, self.resources, self.types)
        self._check_verbs(revised)

    def _check_verbs(self, revised: dict[str, Action]) -> None:
        actions = self.future.lexicon("action")
        for name, action in revised.items():
            for verb in (name, *action.verbs):
                if actions.knows(verb) and (other := actions.find(verb)) not in revised:
                    message = _("“{name}” already means the action “{other}”.", name=verb, other=other)
                    raise Refusal(message, "N41", key=["actions", name, "verbs"])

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
        earlier = next((edit for edit in gone if fold(type_name(edit.name)) == fold(name)), None)
        if earlier and "nation" not in keys:  # the file has been taken before
            if value_at(future, earlier.place) is None:
                self.set(earlier.table, earlier.name, None)
            return
        if table == "map.borders":
            self.add_borders({name: keys["remove"]}, there=False)
        elif table == "units":
            nation = self.nations.find(keys["nation"]) if "nation" in keys else None
            key = declared_key(future.types, future.canonical("unit", name), nation)
            if key not in future.types:
                raise Refusal(_("{nation} has no {name}.", nation=nation, name=name))
            self.set("units", key, None)
        else:
            self.set(cast(Table, table), future.canonical(table.removesuffix("s"), name), None)


def _completed(tables: Json, known: dict[str, Any]) -> Iterator[tuple[str, Json]]:
    for name, keys in tables.items():
        old = spelled(name, known)
        yield old or name, (known[old].fields() if old else {}) | keys
