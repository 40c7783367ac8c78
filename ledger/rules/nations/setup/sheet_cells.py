"""Territory that a sheet gives as lists of cells, restated with one row for each cell."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

from ledger.i18n import _
from ledger.inputs.sheets.notices import notice
from ledger.inputs.sheets.tables import Row
from ledger.inputs.sheets.values import listed
from ledger.names import Lexicon, fold
from ledger.rules.nations.founding import METROPOLE_CELLS
from ledger.rules.nations.setup.metropoles import metropoles_of_states
from ledger.rules.nations.setup.resolver import Resolver


def cell_by_cell(rows: list[Row], cells: Lexicon) -> Iterator[Row]:
    """A table of territory, whose rows may each list several cells."""
    for row in rows:
        names, lists_metropole = _cells_in(row["cell"], cells), len(_cells_in(row["metropole"], cells)) > 1
        if lists_metropole or len(names) > 1:
            for key in ("population", "resources", *["occupier"] * lists_metropole):
                if row[key].strip("-–—"):
                    row.refuse(
                        key, _("This row lists several cells: give the cell that has this a row of its own.")
                    )
        if lists_metropole:
            yield from _lands(row, "owner", _cells_in(row["metropole"], cells), "cell", cells)
        elif len(names) > 1:
            index = row.columns["cell"][0]
            for name in names:
                values = [*row.cells[:index], name, *row.cells[index + 1 :]]
                yield replace(row, cells=values)
        else:
            yield row


def lands_of_nations(rows: list[Row], resolver: Resolver) -> list[Row]:
    """From a table of nations, which may list each one's métropole and other cells."""
    cells = resolver.cells
    rows = list({row["name"]: row for row in rows}.values())  # a name that comes again is refused elsewhere
    offered = _offered_metropoles(rows, resolver)
    return [
        land
        for row in rows
        if row["name"]
        for land in _lands(
            row, "name", offered.get(row["name"]) or _cells_in(row["metropole"], cells), "cells", cells
        )
    ]


def _offered_metropoles(rows: list[Row], resolver: Resolver) -> dict[str, list[str]]:
    """Where none is listed: the capital and its six neighbours, or else the nearest free land."""
    board, cells = resolver.board, resolver.cells

    def known(names: Iterable[str]) -> list[str]:
        return [cells.find(name) for name in names if cells.knows(name)]

    listed = {
        row["name"]: known(name for key in ("metropole", "cells") for name in _cells_in(row[key], cells))
        for row in rows
    }
    wanting = {row["name"]: row for row in rows if row["name"] and not _cells_in(row["metropole"], cells)}
    capitals = {name: cell for name, row in wanting.items() if (cell := row.read("capital", cells.find))}
    taken = {*capitals.values(), *chain.from_iterable(listed.values())}
    taken.update(
        known(cell for keys in resolver.file.nations.values() for cell in (*keys.metropole, *keys.cells))
    )
    lands = {}
    for name, capital in capitals.items():
        own = listed[name]
        free = [
            cell
            for cell in board.cells[capital].neighbours
            if cell in own or not (cell in taken or board.cells[cell].sea)
        ]
        is_whole = (
            capital in own and len(own) >= METROPOLE_CELLS and len({*free} & {*own}) < METROPOLE_CELLS - 1
        )
        lands[name] = own if is_whole else [capital, *free]
        taken.update(lands[name])
    found = metropoles_of_states(board, lands, taken, capitals)
    for name in capitals:
        if name in found:
            message = _(
                "no métropole is given for {nation}, so it is the capital and the cells round it: {cells}.",
                nation=name,
                cells=", ".join(found[name]),
            )
            notice(wanting[name].grid, message)
        else:
            refuse_for_room(wanting[name], name)
    return found


def refuse_for_room(row: Row, nation: str) -> None:
    message = _(
        "{nation} has no room for a métropole of 7 connected cells. Enlarge it on the map, "
        "or start this row with “# ” to leave it out.",
        nation=nation,
    )
    row.refuse("name", message, "N2")


def _lands(row: Row, owner: str, metropole: list[str], others: str, cells: Lexicon) -> Iterator[Row]:
    inside = set(map(fold, metropole))
    source = "metropole" if "metropole" in row.columns else "capital"
    outside = [name for name in _cells_in(row[others], cells) if fold(name) not in inside]
    for key, names, mark in ((source, metropole, "yes"), (others, outside, "no")):
        for name in names:
            headers = {"cell": key, "owner": owner, "metropole": source}
            columns = {new: (index, row.columns[old][1]) for index, (new, old) in enumerate(headers.items())}
            yield Row(row.grid, row.number, [name, row[owner], mark], columns, row.faults)


def _cells_in(text: str, cells: Lexicon) -> list[str]:
    if cells.knows(text):
        return [text]
    parts = listed(re.sub(" (et|and) ", ",", text).strip("-–—"))
    return [
        name for part in parts for name in (part.split() if all(map(cells.knows, part.split())) else [part])
    ]
