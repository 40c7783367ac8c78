"""The rows of every table that a setup's [opening] names."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from ledger.errors import Refusal
from ledger.inputs.sheets.finding import Finder
from ledger.inputs.sheets.grid import Grid
from ledger.inputs.sheets.tables import Faults, Row, read_table
from ledger.inputs.sheets.values import listed
from ledger.names import check_name, fold
from ledger.rules.nations.setup.keys import OpeningKeys
from ledger.rules.nations.setup.sheet_layouts import ARMIES, LAYOUTS, TABLES, UNITS

Tables = Mapping[str, list[Row] | None]  # None for a table that couldn't be read

_NOTHING = ("-", "—", "aucune", "aucun", "rien", "non", "none", "no")
# Scores tell a sheet of units from others, but one that only changes prices needs none.
_ANY_UNITS = replace(UNITS, required=UNITS.required[:1], usual=(*UNITS.required[1:], *UNITS.usual))


def read_tables(keys: OpeningKeys, folder: Path, faults: Faults) -> Tables:
    finder = Finder(LAYOUTS)
    named = [table for table in TABLES if getattr(keys, table)]
    grids: dict[str, Grid] = finder.tables(folder / keys.workbook, but=named) if keys.workbook else {}
    tables: dict[str, list[Row] | None] = {}
    for table in TABLES:
        try:
            name = getattr(keys, table)
            usual = next(layout for layout in LAYOUTS if layout.name == table)
            grid = finder.table(folder, name, usual) if name else grids.get(table)
        except Refusal as fault:
            faults.add(fault)
            tables[table] = None
        else:
            tables[table] = table_rows(table, grid, faults) if grid else []
    return tables


def table_rows(table: str, grid: Grid, faults: Faults) -> list[Row] | None:
    layout = Finder(LAYOUTS).layout_for(table, grid)
    if layout is UNITS:
        return read_table(grid, _ANY_UNITS, faults, beside=ARMIES)
    return read_table(grid, layout, faults, beside=UNITS if layout is ARMIES else None)


def resources_named(tables: Tables) -> list[str]:
    names = []
    for row in tables["territory"] or ():
        names += row.optional("resources", resources_in) or []
    return names


def resources_in(text: str) -> list[str]:
    return [] if fold(text) in _NOTHING else list(map(check_name, listed(text)))
