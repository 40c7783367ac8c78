"""A nation game's setup: as its file says it, and resolved for the first entry."""

from pathlib import Path

from ledger.core.act import Act
from ledger.core.model import Json
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.inputs.setup import validated
from ledger.inputs.sheets.tables import Faults, Row
from ledger.rules.nations.setup.keys import SetupFile
from ledger.rules.nations.setup.opening import Setup, begin, new_world
from ledger.rules.nations.setup.resolver import Resolver
from ledger.rules.nations.setup.sheet_agreements import read_agreements
from ledger.rules.nations.setup.sheet_armies import add_armies, declare_units
from ledger.rules.nations.setup.sheet_cells import cell_by_cell, lands_of_nations
from ledger.rules.nations.setup.sheet_names import aliases_by_nation
from ledger.rules.nations.setup.sheet_nations import SheetNations
from ledger.rules.nations.setup.sheet_tables import Tables, read_tables, resources_named


def read_setup(data: Json, folder: Path) -> tuple[Setup, int]:
    file = validated(SetupFile, data)
    turn, faults = file.opening.turn, Faults()
    tables = read_tables(file.opening, folder, faults)
    aliases = aliases_by_nation(file.nations, tables["nations"] or ())
    resolver = Resolver(file, folder, resources_named(tables), aliases)
    tables = {**tables, "territory": _territory(tables, resolver, faults)}
    sheets = SheetNations(resolver, tables)
    if tables["nations"] is not None:
        doubtful = declare_units(resolver, tables["units"])
        add_armies(sheets, resolver, tables["armies"] or (), doubtful)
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


def _territory(tables: Tables, resolver: Resolver, faults: Faults) -> list[Row] | None:
    """No row at all leaves it to the map's states."""
    rows, nations = tables["territory"], tables["nations"]
    if rows or rows is None or not nations:
        return rows and list(cell_by_cell(rows, resolver.cells))
    if (lands := lands_of_nations(nations, resolver.cells)) or resolver.states:
        return lands
    message = _("A table of nations needs a table of territory, which gives their métropoles.")
    faults.add(Refusal(message, key=["opening"]))
    return None
