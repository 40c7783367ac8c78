"""A nation game's setup: as its file says it, and resolved for the first entry."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path

from ledger.core.act import Act
from ledger.core.model import Json
from ledger.errors import Refusal
from ledger.inputs.setup import validated
from ledger.inputs.sheets.notices import notice_columns
from ledger.inputs.sheets.tables import Faults, Row
from ledger.names import check_actor_name, fold
from ledger.rules.nations.setup.keys import NationKeys, SetupFile
from ledger.rules.nations.setup.opening import Setup, begin, new_world
from ledger.rules.nations.setup.resolver import Resolver
from ledger.rules.nations.setup.sheet_agreements import read_agreements
from ledger.rules.nations.setup.sheet_armies import SheetArmies
from ledger.rules.nations.setup.sheet_cells import cell_by_cell, lands_of_nations
from ledger.rules.nations.setup.sheet_nations import SheetNations
from ledger.rules.nations.setup.sheet_tables import Tables, read_tables, resources_named
from ledger.rules.nations.setup.sheet_types import declare_units


def read_setup(
    data: Json, folder: Path, amend: Callable[[Tables], None] = lambda _tables: None
) -> tuple[Setup, int]:
    """`amend` may alter the sheets' tables before they are used."""
    file = validated(SetupFile, data)
    turn, faults = file.opening.turn, Faults()
    tables = read_tables(file.opening, folder, faults, file.unit_rows())
    amend(tables)
    aliases = aliases_by_nation(file.nations, tables["nations"] or ())
    resolver = Resolver(file, folder, resources_named(tables), aliases)
    tables = {**tables, "territory": _territory(tables, resolver)}
    sheets = SheetNations(resolver, tables)
    if tables["nations"] is not None:
        armies = SheetArmies(sheets, resolver, in_doubt=declare_units(resolver, tables["units"]))
        armies.add_table(tables["armies"] or ())
        armies.add_columns(tables["nations"])
    if faults.found:
        read_agreements(tables, None, turn)
        faults.check()
    setup = resolver.resolve(sheets.nations)
    if tables["agreements"] or tables["verdicts"]:
        world = new_world(setup)
        world.turn = turn
        begin(world, setup, Act(world, None))
        setup = setup.model_copy(update={"agreements": read_agreements(tables, world, turn)})
        faults.check()
    return setup, turn


def _territory(tables: Tables, resolver: Resolver) -> list[Row] | None:
    """No row at all leaves it to the map's states."""
    rows, nations = tables["territory"], tables["nations"]
    # More rows than the map has cells are sure to hold a fault, and lists may make millions of them.
    lands = rows and list(
        islice(cell_by_cell(rows, resolver.cells), len(rows) + len(resolver.board.cells) + 1)
    )
    if not nations:
        return lands
    columns = nations[0].columns
    has_lands = rows == [] and ("metropole" in columns or not resolver.states)
    unused = ["id"] if has_lands else ["metropole", "cells", *["id"] * (rows != [])]
    notice_columns(nations[0].grid, [columns[key][1] for key in unused if key in columns])
    if has_lands:
        return lands_of_nations(nations, resolver) or None
    return lands


def aliases_by_nation(declared: Mapping[str, NationKeys], rows: Iterable[Row]) -> dict[str, list[str]]:
    """A player who has two nations, or a nation's name, or who is the referee, gives no alias."""
    written = {" ".join(row["name"].split()): _players(row) for row in rows if row["name"]}
    aliases = {name: list(keys.aliases) for name, keys in declared.items()}
    taken = [*written, *aliases, *(alias for given in aliases.values() for alias in given)]
    uses = Counter(fold(alias) for given in written.values() for alias in given)
    for name, given in written.items():
        kept = aliases.setdefault(name, [])
        for alias in given:
            with suppress(Refusal):
                check_actor_name(alias, taken)
                kept += [alias] if uses[fold(alias)] == 1 else []
    return aliases


def _players(row: Row) -> list[str]:
    parts = re.split(r"[,;/&\n]", f"{row['player']}\n{row['aliases']}"[:1000])
    names = (" ".join(part.split()).removeprefix("@") for part in parts)
    return list({fold(name): name for name in names if re.search(r"\w", name)}.values())
