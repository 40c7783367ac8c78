"""Territory that a sheet gives as lists of cells, restated with one row for each cell."""

import re
from collections.abc import Iterator

from ledger.i18n import _
from ledger.inputs.sheets.tables import Row
from ledger.inputs.sheets.values import listed
from ledger.names import Lexicon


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
            yield from _lands(row, "owner", "cell", cells)
        elif len(names) > 1:
            index = row.columns["cell"][0]
            for name in names:
                values = [*row.cells[:index], name, *row.cells[index + 1 :]]
                yield Row(row.grid, row.number, values, row.columns, row.faults)
        else:
            yield row


def lands_of_nations(rows: list[Row], cells: Lexicon) -> list[Row]:
    """From a table of nations that lists each one's métropole and other cells."""
    return [
        land for row in rows if "metropole" in row.columns for land in _lands(row, "name", "cells", cells)
    ]


def _lands(row: Row, owner: str, others: str, cells: Lexicon) -> Iterator[Row]:
    metropole = _cells_in(row["metropole"], cells)
    for key, names in (("metropole", metropole), (others, _cells_in(row[others], cells))):
        for name in names:
            if key == "metropole" or name not in metropole:
                headers = {"cell": key, "owner": owner, "metropole": "metropole"}
                columns = {
                    new: (index, row.columns[old][1]) for index, (new, old) in enumerate(headers.items())
                }
                values = [name, row[owner], "yes" if key == "metropole" else "no"]
                yield Row(row.grid, row.number, values, columns, row.faults)


def _cells_in(text: str, cells: Lexicon) -> list[str]:
    if cells.knows(text):
        return [text]
    parts = listed(re.sub(" (et|and) ", ",", text).strip("-–—"))
    return [
        name for part in parts for name in (part.split() if all(map(cells.knows, part.split())) else [part])
    ]
