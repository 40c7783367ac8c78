"""A nation game's setup: as its file says it, and resolved for the first entry."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from ledger.core.act import Act
from ledger.core.model import Json
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.inputs.maps.board import Board, board_from_borders
from ledger.inputs.maps.files import read_map
from ledger.inputs.setup import under, validated
from ledger.inputs.sheets.tables import Faults
from ledger.names import Lexicon, check_actor_name, check_name, fold
from ledger.rules.nations.founding import Start, check_metropole
from ledger.rules.nations.setup.definitions import (
    resolve_actions,
    resolve_holdings,
    resolve_types,
    resources_of,
)
from ledger.rules.nations.setup.keys import CellKeys, MapKeys, NationKeys, SetupFile
from ledger.rules.nations.setup.opening import Setup, begin, new_world
from ledger.rules.nations.setup.sheet_agreements import read_agreements
from ledger.rules.nations.setup.sheet_nations import SheetNations, read_tables, resources_named
from ledger.rules.nations.units import (
    Force,
    Group,
    add,
    troops_of,
    type_key,
    unit_lexicon,
)


def read_setup(data: Json, folder: Path) -> tuple[Setup, int]:
    file = validated(SetupFile, data)
    turn, faults = file.opening.turn, Faults()
    tables = read_tables(file.opening, folder, faults)
    resolver = Resolver(file, folder, resources_named(tables))
    nations = SheetNations(resolver, tables).nations
    if faults.found:
        read_agreements(tables, None, turn)
        faults.check()
    setup = resolver.resolve(nations)
    if tables["agreements"] or tables["verdicts"]:
        world = new_world(setup)
        world.turn = turn
        begin(world, setup, Act(world, None))
        setup = setup.model_copy(update={"agreements": read_agreements(tables, world, turn)})
        faults.check()
    return setup, turn


class Resolver:
    def __init__(self, file: SetupFile, folder: Path, more_resources: Sequence[str] = ()) -> None:
        self.file = file
        self.board = _read_board(file.map, folder)
        self.cells = self.board.lexicon()
        named = [*file.resources, *(resource for keys in file.cells.values() for resource in keys.resources)]
        self.resources = _resource_lexicon([*named, *more_resources, *resources_of(file.actions)])
        aliases = [(alias, name) for name, keys in file.nations.items() for alias in keys.aliases]
        nations = Lexicon(N_("There is no nation “{name}”."), file.nations, aliases)
        self.types = resolve_types(file.unit_rows(), self.resources, nations)
        self.units = unit_lexicon(self.types)
        self.described: dict[str, CellKeys] = {}
        self.figures = {
            name: cell.population for name, cell in self.board.cells.items() if cell.population is not None
        }
        for name, keys in file.cells.items():
            with under("cells", name):
                self.describe(self.cells.find(name), keys)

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
                _("A campaign needs at least one nation, under [nations.NAME]."), "N2", key=["nations"]
            )
        owners = self._owners(nations)
        occupiers = self._occupiers(nations, owners)
        seas = {
            name: self.board.cells[name].model_copy(update={"sea": keys.sea or None})
            for name, keys in self.described.items()
            if keys.sea is not None
        }
        holdings = resolve_holdings(self.file.holdings, self.resources)
        return Setup(
            board=self.board.model_copy(update={"cells": self.board.cells | seas}),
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
                for unit, count in units.items():
                    add(
                        force,
                        Group(name, name, type_key(self.types, self.units.find(unit), name), cell),
                        count,
                    )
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


def _read_board(keys: MapKeys, folder: Path) -> Board:
    if keys.file is not None and keys.borders is None:
        return read_map(folder / keys.file)
    if keys.file is None and keys.borders is not None:
        with under("map", "borders"):
            return board_from_borders(keys.borders)
    raise Refusal(_("A map is either a file or a list of borders: give one of the two."), key=["map"])


def _resource_lexicon(named: list[str]) -> Lexicon:
    """A resource needs no table of its own unless it has an income. Its first spelling is its name."""
    unknown, names = N_("There is no resource “{name}”."), dict[str, str]()
    for name in named:
        with under("resources", name):
            names.setdefault(fold(name), check_name(name))
    return Lexicon(unknown, names.values())
