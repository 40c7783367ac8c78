"""The rows of every table that a setup's [opening] names."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ledger.errors import Refusal
from ledger.inputs.sheets.finding import TableFinder
from ledger.inputs.sheets.grid import Grid
from ledger.inputs.sheets.layouts import header_key, header_name
from ledger.inputs.sheets.reading import read_table
from ledger.inputs.sheets.tables import Faults, Row
from ledger.inputs.sheets.values import listed
from ledger.names import check_name, fold
from ledger.rules.nations.setup.keys import OpeningKeys, UnitKeys
from ledger.rules.nations.setup.sheet_layouts import ARMIES, LAYOUTS, NATIONS, TABLES, UNITS
from ledger.rules.nations.units import built_in_types, unit_lexicon

Tables = Mapping[str, list[Row] | None]  # None for a table that couldn't be read

_FORCES = re.compile(
    r"(armee|army|armie|troupe|troop|unite|unit|force|effectif|reserve|garnison|garrison|military|militaire|"
    r"soldat|soldier|flotte|fleet|navy|marine|aviation)s?"
    r"( (de|d'|armee|militaire|terrestre|navale|aerienne).*)?"
)
NOTHING = ("-", "—", "aucune", "aucun", "rien", "non", "none", "no")
# Scores tell a sheet of units from others, but one that only changes prices needs none.
_ANY_UNITS = replace(UNITS, required=UNITS.required[:1], usual=(*UNITS.required[1:], *UNITS.usual))


def read_tables(
    keys: OpeningKeys, folder: Path, faults: Faults, declared: Iterable[tuple[str, UnitKeys]]
) -> Tables:
    """`declared` are the setup's own unit types, which may head columns of the nations."""
    finder = TableFinder(LAYOUTS)
    named = [table for table in TABLES if getattr(keys, table)]
    grids: dict[str, Grid] = finder.tables(folder / keys.workbook, but=named) if keys.workbook else {}
    tables: dict[str, list[Row] | None] = {table: [] for table in TABLES}
    for table in named:
        try:
            usual = next(layout for layout in LAYOUTS if layout.name == table)
            grids[table] = finder.table(folder, getattr(keys, table), usual)
        except Refusal as fault:
            faults.add(fault)
            tables[table] = None
    types = [*types_in(grids), *(word for name, unit in declared for word in (name, unit.plural) if word)]
    return tables | {table: table_rows(table, grids, faults, types) for table in TABLES if table in grids}


def table_rows(
    table: str, grids: Mapping[str, Grid], faults: Faults, types: Iterable[str] = ()
) -> list[Row] | None:
    if (grid := grids.get(table)) is None:
        return []
    layout = TableFinder(LAYOUTS).layout_for(table, grid)
    if layout is NATIONS:
        units = unit_lexicon([*built_in_types(), *types])

        def is_army(header: str) -> bool:
            return lists_units(header) or units.knows(header) or units.knows(header_type(header))

        return read_table(grid, layout, faults, is_army)
    if layout not in (UNITS, ARMIES):
        return read_table(grid, layout, faults)
    own, beside = (_ANY_UNITS, ARMIES) if layout is UNITS else (ARMIES, UNITS)
    return read_table(grid, own, faults, beside=beside, is_shared=grids.get("units") is grids.get("armies"))


def types_in(grids: Mapping[str, Grid]) -> list[str]:
    """The names and plurals in the sheet of units. Its faults are reported when it is read for good."""
    with suppress(Refusal):
        rows = table_rows("units", grids, Faults()) or ()
        return [row[key] for row in rows for key in ("name", "plural") if row[key]]
    return []


def lists_units(header: str) -> bool:
    """As “Army” does, over “10 basic, 2 elite”."""
    return bool(_FORCES.fullmatch(header_key(header)))


def header_type(header: str) -> str:
    """The unit type of a column such as “Archers (milliers)”, “Nb d'archers” or “Unités d'élite”."""
    return without_unit(re.sub(r"(?i)^(nb\.?|nombre|number) (of |de |d['’])?", "", header_name(header)))


def without_unit(text: str) -> str:
    """As in “unité d'élite” and “basic units”."""
    return re.sub(r"(?i)^(unit[ée]s?|troupes?) (d['’]|de )?| units?$", "", text)


def resources_named(tables: Tables) -> list[str]:
    names = []
    for row in tables["territory"] or ():
        names += row.optional("resources", resources_in) or []
    return names


def resources_in(text: str) -> list[str]:
    return [] if fold(text) in NOTHING else list(map(check_name, listed(text)))
