"""The nations and territory of a campaign already under way, from its sheets."""

from ledger.errors import Refusal
from ledger.i18n import _
from ledger.inputs.sheets.tables import Row
from ledger.inputs.sheets.values import PEOPLE, flag
from ledger.names import check_actor_name, fold
from ledger.rules.nations.founding import METROPOLE_CELLS, check_metropole
from ledger.rules.nations.setup.keys import CellKeys, NationKeys
from ledger.rules.nations.setup.metropoles import evident_metropole, metropoles_of_states
from ledger.rules.nations.setup.resolver import Resolver
from ledger.rules.nations.setup.sheet_cells import refuse_for_room
from ledger.rules.nations.setup.sheet_tables import Tables, resources_in

_CAPITAL = ("capital", "capitale")
_NOBODY = ("neutre", "neutres", "libre", "personne", "aucun", "neutral", "neutrals", "nobody", "none")


class SheetNations:
    """Adds what the sheets say to the nations that the setup itself spells out."""

    def __init__(self, resolver: Resolver, tables: Tables) -> None:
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
            if not (row["id"] == "0" and fold(row["name"]) in _NOBODY):  # as Azgaar's generator lists them
                self._add_nation(row)
        for row in tables["territory"] or ():
            self._add_cell(row)
        if tables["territory"] == [] and self._rows:
            self._take_states()
        for name, row in self._rows.items() if tables["territory"] else ():
            self._check_nation(name, row)

    def nation(self, text: str) -> str:
        return text if self._tables["nations"] is None else self._resolver.nations.find(text)

    def _holder(self, text: str) -> str | None:
        return None if fold(text) in _NOBODY and not self._resolver.nations.knows(text) else self.nation(text)

    def _add_nation(self, row: Row) -> None:
        def new_name(text: str) -> str:
            check_actor_name(name := " ".join(text.split()), self.nations)
            return name

        name = row.read("name", new_name)
        # A capital may be a town's name, if the map or the territory then says where it is.
        is_town = not self._resolver.cells.knows(row["capital"]) and self._places_capitals()
        capital = None if is_town else row.read("capital", self._resolver.cells.find)
        figures = {
            "treasury": row.amount("treasury", None, "UM"),
            "population": row.amount("population", 0, PEOPLE),
            "happiness": row.whole("happiness", unit="%"),
            "income": row.amount("income", None, "UM"),
        }
        if name:
            given = {key: value for key, value in figures.items() if value is not None}
            self.nations[name] = NationKeys.model_validate(
                {"capital": capital or "", "metropole": [], **given}
                | {"aliases": list(self._resolver.aliases[name]), "called": row["called"] or None}
            )
            self._rows[name] = row

    def _places_capitals(self) -> bool:
        rows = self._tables["territory"]
        return rows == [] or any(fold(row["metropole"]) in _CAPITAL for row in rows or ())

    def _take_states(self) -> None:
        """With no table of territory, each nation has the cells that the map gives to its state."""
        states = {fold(state): cells for state, cells in self._resolver.states.items()}
        lands = {}
        for name, row in self._rows.items():
            if cells := states.get(fold(row["id"])) or states.get(fold(name)):
                lands[name] = [cell for cell in cells if cell not in self._holders]
                self._holders |= dict.fromkeys(lands[name], name)
            else:
                message = _("No state of the map is {nation}: give its number in a column “Id”.", nation=name)
                row.refuse("id", message)
        capitals = {name: self.nations[name].capital for name in lands}
        found = metropoles_of_states(self._resolver.board, lands, set(self._holders), capitals)
        for name, cells in lands.items():
            if metropole := found.get(name):
                others = [cell for cell in cells if cell not in metropole]
                land = {"capital": metropole[0], "metropole": metropole, "cells": others}
                self.nations[name] = self.nations[name].model_copy(update=land)
                self._holders |= dict.fromkeys(metropole, name)
            else:
                refuse_for_room(self._rows[name], name)

    def _add_cell(self, row: Row) -> None:
        cell = row.read("cell", self._resolver.cells.find)
        occupier = row.optional("occupier", self._holder)
        metropole = row.optional(
            "metropole", lambda text: fold(text) in (*_CAPITAL, "metropole") or flag(text)
        )
        owner = (
            row.read("owner", self.nation) if occupier or metropole else row.optional("owner", self._holder)
        )
        population = row.amount("population", 0, PEOPLE, optional=True)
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
        resources = resources_in(row["resources"])
        if population is not None or resources:
            self._resolver.describe(cell, CellKeys(population=population, resources=resources))
        if owner in self.nations:
            keys = self.nations[owner or ""]
            (keys.metropole if metropole else keys.cells).append(cell)
            self._holders[cell] = occupier or owner
            if fold(row["metropole"]) in _CAPITAL and not keys.capital:
                self.nations[owner or ""] = keys.model_copy(update={"capital": cell})
        if occupier in self.nations:
            self.nations[occupier or ""].occupies.append(cell)

    def _check_nation(self, name: str, row: Row) -> None:
        keys = self.nations[name]
        is_sure = not self._in_doubt & {name, None} and (row.is_sound or name in self._first_rows)
        if not keys.capital and row.is_sound and is_sure:
            row.read("capital", self._resolver.cells.find)
        if keys.capital and is_sure:
            try:
                if not any("metropole" in row.columns for row in (self._tables["territory"] or ())[:1]):
                    held = [cell for cell in keys.cells if self._holders[cell] == name]
                    keys.metropole[:] = evident_metropole(self._resolver.board, held, keys.capital)
                    keys.cells[:] = [cell for cell in keys.cells if cell not in keys.metropole]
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

    def garrison(self, nation: str | None, text: str) -> str | None:
        cells = self._resolver.cells
        if not cells.knows(text) and fold(text) in ("reserve", "en reserve"):
            return None
        if not cells.knows(text) and fold(text) in _CAPITAL and nation in self.nations:
            return self.nations[nation or ""].capital
        cell = cells.find(text)
        if (
            nation
            and self._tables["territory"] is not None
            and self._holders.get(cell, "") not in (nation, None)
        ):
            message = _(
                "{nation} doesn't hold cell {cell}. Units stationed with an ally are listed in their owner's "
                "reserve: their agreement places them.",
                nation=nation,
                cell=cell,
            )
            raise Refusal(message, "N3")
        return cell
