"""The nations, territory and armies of a campaign already under way, from its sheets."""

import re
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.inputs.sheets.files import Grid
from ledger.inputs.sheets.finding import Finder
from ledger.inputs.sheets.tables import Faults, Row, read_table
from ledger.inputs.sheets.values import flag
from ledger.names import Lexicon, check_actor_name, check_name, fold
from ledger.rules.nations.founding import METROPOLE_CELLS, check_metropole
from ledger.rules.nations.setup.keys import CellKeys, NationKeys, OpeningKeys
from ledger.rules.nations.setup.sheet_layouts import LAYOUTS

if TYPE_CHECKING:
    from ledger.rules.nations.setup.resolving import Resolver

Tables = Mapping[str, list[Row] | None]  # None for a table that couldn't be read


def read_tables(keys: OpeningKeys, folder: Path, faults: Faults) -> Tables:
    finder = Finder(LAYOUTS)
    named = [layout.name for layout in LAYOUTS if getattr(keys, layout.name)]
    grids: dict[str, Grid] = finder.tables(folder / keys.workbook, but=named) if keys.workbook else {}
    tables: dict[str, list[Row] | None] = {}
    for layout in LAYOUTS:
        try:
            name = getattr(keys, layout.name)
            grid = finder.table(folder, name, layout) if name else grids.get(layout.name)
        except Refusal as fault:
            faults.add(fault)
            tables[layout.name] = None
        else:
            tables[layout.name] = read_table(grid, layout, faults) if grid else []
    if tables["nations"] and tables["territory"] == []:
        tables["territory"] = None
        message = _("A table of nations needs a table of territory, which gives their métropoles.")
        faults.add(Refusal(message, key=["opening"]))
    return tables


def listed(text: str) -> list[str]:
    return [name for part in re.split(r"[,;/+\n]", text) if (name := part.strip())]


def resources_named(tables: Tables) -> list[str]:
    names = []
    for row in tables["territory"] or ():
        names += row.optional("resources", lambda text: list(map(check_name, listed(text)))) or []
    return names


class SheetNations:
    """Adds what the sheets say to the nations that the setup itself spells out."""

    def __init__(self, resolver: "Resolver", tables: Tables) -> None:
        self._resolver, self._tables = resolver, tables
        self.nations = {name: keys.model_copy(deep=True) for name, keys in resolver.file.nations.items()}
        self._rows: dict[str, Row] = {}
        self._holders: dict[str, str | None] = {}  # None where a bad row hides it
        self._first_rows: dict[str | None, Row] = {}  # of each owner's territory
        self._cell_rows: dict[str, int] = {}
        self._in_doubt: set[str | None] = set()  # nations whose métropole a bad row may have cut short
        for name, keys in self.nations.items():
            for cell in (*keys.metropole, *keys.cells, *keys.occupies):
                if resolver.cells.knows(cell) and (cell in keys.occupies or cell not in self._holders):
                    self._holders[resolver.cells.find(cell)] = name
        for row in tables["nations"] or ():
            self._add_nation(row)
        self._names = Lexicon(N_("There is no nation “{name}”."), self.nations)
        for row in tables["territory"] or ():
            self._add_cell(row)
        for name, row in self._rows.items() if tables["territory"] else ():
            self._check_nation(name, row)
        for row in tables["armies"] or ():
            self._add_units(row)

    def nation(self, text: str) -> str:
        return text if self._tables["nations"] is None else self._names.find(text)

    def _add_nation(self, row: Row) -> None:
        def new_name(text: str) -> str:
            check_actor_name(name := " ".join(text.split()), self.nations)
            return name

        name = row.read("name", new_name)
        capital = row.read("capital", self._resolver.cells.find)
        figures = {
            "treasury": row.whole("treasury", unit="UM"),
            "population": row.whole("population", least=0),
            "happiness": row.whole("happiness", unit="%"),
            "income": row.whole("income", unit="UM"),
        }
        if name:
            given = {key: value for key, value in figures.items() if value is not None}
            self.nations[name] = NationKeys.model_validate(
                {"capital": capital or "", "metropole": [], **given}
            )
            self._rows[name] = row

    def _add_cell(self, row: Row) -> None:
        cell = row.read("cell", self._resolver.cells.find)
        occupier = row.optional("occupier", self.nation)
        metropole = row.optional(
            "metropole", lambda text: fold(text) in ("capital", "capitale") or flag(text)
        )
        owner = (row.read if occupier or metropole else row.optional)("owner", self.nation)
        population = row.whole("population", least=0, optional=True)
        if cell in self._cell_rows:
            row.refuse(
                "cell", _("Cell {cell} is already in row {row}.", cell=cell, row=self._cell_rows[cell or ""])
            )
        elif cell in self._holders and owner:
            message = _(
                "Cell {cell} already belongs to {nation}.", cell=cell, nation=self._holders[cell or ""]
            )
            row.refuse("cell", message, "N2")
        if occupier and (metropole or occupier == owner):
            row.refuse("occupier", self._resolver.cannot_occupy(occupier, cell or row["cell"]), "N2")
        self._first_rows.setdefault(owner, row)
        if cell:
            self._cell_rows.setdefault(cell, row.number)
        if not row.is_sound or not cell:
            self._in_doubt.add(owner)
            self._holders.setdefault(cell or "", None)
            return
        resources = listed(row["resources"].strip("-–—"))
        if population is not None or resources:
            self._resolver.describe(cell, CellKeys(population=population, resources=resources))
        if owner in self.nations:
            keys = self.nations[owner or ""]
            (keys.metropole if metropole else keys.cells).append(cell)
            self._holders[cell] = occupier or owner
        if occupier in self.nations:
            self.nations[occupier or ""].occupies.append(cell)

    def _check_nation(self, name: str, row: Row) -> None:
        keys = self.nations[name]
        if keys.capital and not self._in_doubt & {name, None}:
            try:
                check_metropole(self._resolver.board, keys.metropole, keys.capital)
            except Refusal as fault:
                message = _("For {nation}: {message}", nation=name, message=fault.message)
                if len(keys.metropole) == METROPOLE_CELLS and keys.capital not in keys.metropole:
                    row.refuse("capital", message, fault.rule)
                else:
                    self._first_rows.get(name, row).refuse("metropole", message, fault.rule)
        with row.checking("population"):
            held = [cell for cell, holder in self._holders.items() if holder == name]
            self._resolver.check_population(name, keys.population, held)

    def _add_units(self, row: Row) -> None:
        nation = row.read("nation", self.nation)
        unit = row.read("unit", self._unit)
        count = row.whole("count", least=0)
        cell = row.optional("cell", partial(self._garrison, nation))
        if nation in self.nations and unit and count and row.is_sound:
            keys = self.nations[nation or ""]
            force = keys.garrisons.setdefault(cell, {}) if cell else keys.reserve
            force[unit] = force.get(unit, 0) + count

    def _unit(self, text: str) -> str:
        bare = re.sub(r"^unites? (d'|de )?| units?$", "", fold(text))
        units = self._resolver.units
        return units.find(bare if units.knows(bare) and not units.knows(text) else text)

    def _garrison(self, nation: str | None, text: str) -> str | None:
        cells = self._resolver.cells
        if fold(text) == "reserve" and not cells.knows(text):
            return None
        cell = cells.find(text)
        is_known = self._tables["territory"] is not None and self._tables["nations"] is not None
        if nation and is_known and self._holders.get(cell, "") not in (nation, None):
            message = _(
                "{nation} doesn't hold cell {cell}. Units stationed with an ally are listed in their owner's "
                "reserve: their agreement places them.",
                nation=nation,
                cell=cell,
            )
            raise Refusal(message, "N3")
        return cell
