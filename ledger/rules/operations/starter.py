"""The starter setup, moved onto a referee's own map."""

import re

from ledger.errors import Refusal
from ledger.i18n import _
from ledger.maps.files import read_map
from ledger.maps.grids import grid_name
from ledger.maps.squares import grid_rows
from ledger.starters import Wishes, toml_text

_ROWS = re.compile(r"^# Columns from A.*?^\]$", re.MULTILINE | re.DOTALL)
_CELL = re.compile(r"\b[A-F][1-4]\b")
_LAST_COLUMN, _LAST_ROW = 5, 3  # of the starter's own map


def on_map(starter: str, wishes: Wishes) -> str:
    """Each cell that the starter names becomes the nearest passable one in the same part of the map."""
    assert wishes.map is not None
    rows = grid_rows(read_map(wishes.map))
    free = [(x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark != "#"]
    before, after = _ROWS.split(starter)
    moved = {}
    for cell in dict.fromkeys(_CELL.findall(after)):
        if not free:
            raise Refusal(_("This map has too few passable cells for the starter's troops and places."))
        x = (ord(cell[0]) - ord("A")) * (len(rows[0]) - 1) // _LAST_COLUMN
        y = (int(cell[1]) - 1) * (len(rows) - 1) // _LAST_ROW
        nearest = min((abs(column - x) + abs(row - y), column, row) for column, row in free)[1:]
        free.remove(nearest)
        moved[cell] = grid_name(*nearest)
    file = toml_text(wishes.path_to(wishes.map))
    return f"{before}[map]\nfile = {file}" + _CELL.sub(lambda found: moved[found[0]], after)
