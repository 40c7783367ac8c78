"""Checking a setup's names against its map and each other, and making the stored setup of them."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from ledger.core.model import Json
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.inputs.maps.board import board_from_borders
from ledger.inputs.maps.files import MapFile, read_map_file
from ledger.inputs.maps.spreadsheet import blank_grid
from ledger.inputs.setup import under
from ledger.names import Lexicon, check_actor_name, check_name, fold
from ledger.rules.nations.actions.resolving import resolve_actions
from ledger.rules.nations.battle.coasts import INLAND, touches_sea
from ledger.rules.nations.founding import Start, check_metropole
from ledger.rules.nations.nation_names import nation_lexicon
from ledger.rules.nations.revision.edit import LOOKS, Edit
from ledger.rules.nations.setup.definitions import resolve_holdings, resolve_types, resources_of
from ledger.rules.nations.setup.keys import CellKeys, MapKeys, NationKeys, SetupFile, UnitKeys
from ledger.rules.nations.setup.opening import Setup
from ledger.rules.nations.units import (
    Force,
    Group,
    add,
    built_in_types,
    troops_of,
    type_key,
    unit_lexicon,
)


class Resolver:
    def __init__(
        self,
        file: SetupFile,
        folder: Path,
        more_resources: Sequence[str],
        aliases: Mapping[str, Sequence[str]],
    ) -> None:
        """`aliases` lists every nation: the file's, and those that its sheets add."""
        self.file = file
        self.board, self.states = map_of(file.map, folder)
        self.cells = self.board.lexicon()
        named = [*file.resources, *(resource for keys in file.cells.values() for resource in keys.resources)]
        self.resources = _resource_lexicon([*named, *more_resources, *resources_of(file.actions)])
        self.aliases = aliases
        self.nations = nation_lexicon(self.aliases)
        self.types = built_in_types()
        self.units = unit_lexicon(self.types)
        self.described: dict[str, CellKeys] = {}
        self.figures = {
            name: cell.population for name, cell in self.board.cells.items() if cell.population is not None
        }
        drawn, changes = self.board, dict[str, Json]()
        for name, keys in file.cells.items():
            with under("cells", name):
                self.describe(cell := self.cells.find(name), keys)
                changes.setdefault(cell, {}).update(keys.on_board())
        self.board = drawn.with_changes(changes)
        self.overruled = [
            Edit(table=table, name=cell, value=getattr(drawn.cells[cell], table))
            for cell, fields in changes.items()
            for table in LOOKS
            if table in fields
        ]
        if any("label" in fields for fields in changes.values()):
            self.board.check_labels(drawn)
            self.cells = self.board.lexicon(
                (cell.label, name) for name, cell in drawn.cells.items() if cell.label
            )

    def declare(self, units: Iterable[tuple[str, UnitKeys]]) -> None:
        self.types = resolve_types(units, self.resources, self.nations, self.types)
        self.units = unit_lexicon(self.types)

    def add_resource(self, name: str) -> None:
        self.resources = _resource_lexicon([*self.resources.spellings, name])

    def describe(self, cell: str, keys: CellKeys) -> None:
        known = self.described.get(cell, CellKeys())
        self.described[cell] = known.model_copy(update=keys.model_dump(exclude_defaults=True))
        if keys.population is not None:
            self.figures[cell] = keys.population

    def check_population(self, name: str, population: int | None, held: Iterable[str]) -> None:
        declared = sum(self.described[cell].population or 0 for cell in held if cell in self.described)
        if population is not None and population < declared:
            message = _(
                "The population of {nation} includes its cells' own, which come to {figures}.",
                nation=name,
                figures=declared,
            )
            raise Refusal(message, "N18")

    def check_garrison(self, nation: str, unit: str, cell: str) -> None:
        is_ship = self.types[type_key(self.types, unit, nation)].domain == "naval"
        if is_ship and cell and self.file.house_rules.coasts and not touches_sea(self.board, cell):
            raise Refusal(_(INLAND, cell=cell), "N37")

    @staticmethod
    def cannot_occupy(nation: str, cell: str) -> str:
        return _(
            "{nation} can't occupy {cell}: it must be another nation's, outside its métropole, "
            "with one occupier.",
            nation=nation,
            cell=cell,
        )

    def resolve(self, nations: dict[str, NationKeys]) -> Setup:
        if not nations:
            raise Refusal(
                _("A campaign needs at least one nation: a row in a sheet of nations, or a [nations.NAME]."),
                "N2",
                key=["nations"],
            )
        owners = self._owners(nations)
        occupiers = self._occupiers(nations, owners)
        holdings = resolve_holdings(self.file.holdings, self.resources)
        return Setup(
            board=self.board,
            units=self.types,
            resource_income=dict.fromkeys(self.resources.spellings, 0)
            | {name: keys.income for name, keys in self.file.resources.items()},
            resources={
                cell: list(map(self.resources.find, keys.resources))
                for cell, keys in self.described.items()
                if keys.resources
            },
            figures=self.figures,
            house_rules=self.file.house_rules,
            nations=[self._start(name, keys, owners, occupiers) for name, keys in nations.items()],
            occupations=occupiers,
            holdings=holdings or None,
            actions=resolve_actions(self.file.actions, holdings, self.resources, self.types) or None,
            overruled=self.overruled or None,
        )

    def _owners(self, nations: dict[str, NationKeys]) -> dict[str, str]:
        owners: dict[str, str] = {}
        taken: list[str] = []
        for name, keys in nations.items():
            with under("nations", name):
                check_actor_name(name, taken)
            taken.append(name)
            with under("nations", name, "aliases"):
                for alias in keys.aliases:
                    check_actor_name(alias, set(taken) - {name})
                    taken.append(alias)
            with under("nations", name, "capital"):
                capital = self.cells.find(keys.capital)
            with under("nations", name, "metropole"):
                check_metropole(self.board, list(map(self.cells.find, keys.metropole)), capital)
            for key, listed in (("metropole", keys.metropole), ("cells", keys.cells)):
                with under("nations", name, key):
                    for cell in map(self.cells.find, listed):
                        if cell in owners:
                            raise Refusal(
                                _("Cell {cell} already belongs to {nation}.", cell=cell, nation=owners[cell]),
                                "N2",
                            )
                        owners[cell] = name
        return owners

    def _occupiers(self, nations: dict[str, NationKeys], owners: dict[str, str]) -> dict[str, str]:
        metropoles = {self.cells.find(cell) for keys in nations.values() for cell in keys.metropole}
        occupiers: dict[str, str] = {}
        for name, keys in nations.items():
            with under("nations", name, "occupies"):
                for cell in map(self.cells.find, keys.occupies):
                    if cell in metropoles or cell in occupiers or owners.get(cell, name) == name:
                        raise Refusal(self.cannot_occupy(name, cell), "N2")
                    occupiers[cell] = name
        return occupiers

    def _start(self, name: str, keys: NationKeys, owners: dict[str, str], occupiers: dict[str, str]) -> Start:
        held = {cell for cell, holder in (owners | occupiers).items() if holder == name}
        force: Force = {}
        for place, units in [(None, keys.reserve), *keys.garrisons.items()]:
            with under("nations", name, *(["reserve"] if place is None else ["garrisons", place])):
                cell = "" if place is None else self.cells.find(place)
                if cell and cell not in held:
                    raise Refusal(_("{nation} doesn't hold cell {cell}.", nation=name, cell=cell), "N3")
                for written, count in units.items():
                    unit = self.units.find(written)
                    self.check_garrison(name, unit, cell)
                    add(force, Group(name, name, type_key(self.types, unit, name), cell), count)
        with under("nations", name, "population"):
            self.check_population(name, keys.population, held)
        return Start(
            name=name,
            capital=self.cells.find(keys.capital),
            metropole=list(map(self.cells.find, keys.metropole)),
            cells=list(map(self.cells.find, keys.cells)),
            treasury=keys.treasury,
            population=max(keys.population or 0, sum(self.figures.get(cell, 0) for cell in held)),
            happiness=keys.happiness,
            income=keys.income,
            troops=troops_of(force),
            aliases=keys.aliases or None,
            called=keys.called,
        )


def map_of(keys: MapKeys, folder: Path) -> MapFile:
    if keys.file is not None and keys.grid is None:
        board, states = read_map_file(folder / keys.file)
    elif keys.file is None and keys.grid is not None:
        with under("map", "grid"):
            board, states = blank_grid(keys.grid), {}
    elif keys.file is None and keys.borders is not None:
        with under("map", "borders"):
            return MapFile(board_from_borders(keys.borders), {})
    else:
        raise Refusal(_("A map is a file, a grid or a list of borders: give one of them."), key=["map"])
    return MapFile(board.with_borders(keys.borders or {}), states)


def _resource_lexicon(named: list[str]) -> Lexicon:
    """A resource needs no table of its own unless it has an income. Its first spelling is its name."""
    unknown, names = N_("There is no resource “{name}”."), dict[str, str]()
    for name in named:
        with under("resources", name):
            names.setdefault(fold(name), check_name(name))
    return Lexicon(unknown, names.values())
