"""The square grid (O1)."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ledger.errors import Refusal
from ledger.i18n import _

TERRAINS = {".": "open", "u": "urban", "#": "impassable"}

_CELL = re.compile(r"([A-Z]{1,4})0*([0-9]{1,6})")


def column_name(x: int) -> str:
    """A to Z, then AA, AB …"""
    return (column_name(x // 26 - 1) if x >= 26 else "") + chr(ord("A") + x % 26)


def cell_name(x: int, y: int) -> str:
    return f"{column_name(x)}{y + 1}"


def position(cell: str) -> tuple[int, int]:
    """From (0, 0) at the top left; (-1, -1) for what names no cell."""
    if not (found := _CELL.fullmatch(cell.upper())):
        return -1, -1
    x = 0
    for letter in found[1]:
        x = 26 * x + ord(letter) - ord("A") + 1
    return x - 1, int(found[2]) - 1


@dataclass(frozen=True)
class Grid:
    rows: tuple[str, ...]

    def find(self, text: str) -> str:
        if not self._holds(*position(text)):
            last = cell_name(len(self.rows[0]) - 1, len(self.rows) - 1)
            raise Refusal(
                _("There is no cell “{name}”: the map runs from A1 to {last}.", name=text, last=last), "O1"
            )
        return cell_name(*position(text))

    def cells(self) -> Iterator[str]:
        return (cell_name(x, y) for y, row in enumerate(self.rows) for x in range(len(row)))

    def terrain(self, cell: str) -> str:
        x, y = position(cell)
        return TERRAINS[self.rows[y][x]]

    def is_open(self, cell: str) -> bool:
        return self.terrain(cell) == "open"

    def neighbours(self, cell: str) -> list[str]:
        x, y = position(cell)
        around = (x, y - 1), (x - 1, y), (x + 1, y), (x, y + 1)
        return [cell_name(x, y) for x, y in around if self._holds(x, y) and self.rows[y][x] != "#"]

    def check_passable(self, cell: str) -> None:
        if self.terrain(cell) == "impassable":
            raise Refusal(_("Cell {cell} is impassable.", cell=cell), "O1")

    def check_way_out(self, cell: str) -> None:
        if not self.neighbours(cell):
            raise Refusal(
                _("Cell {cell} has no way out, so nobody could withdraw from it.", cell=cell), "O20"
            )

    def check_step(self, troop: str, origin: str, cell: str) -> None:
        self.check_passable(cell)
        across, down = (abs(a - b) for a, b in zip(position(origin), position(cell), strict=True))
        if origin == cell:
            raise Refusal(_("{troop} is already at {cell}.", troop=troop, cell=cell), "O1")
        if across + down == 1:
            return
        if across == down == 1:
            fault = _(
                "From {origin} to {cell} is a diagonal move, and cells must share an edge.",
                origin=origin,
                cell=cell,
            )
        else:
            fault = _("{cell} shares no edge with {origin}: a move is one cell.", origin=origin, cell=cell)
        ways = ", ".join(self.neighbours(origin)) or "—"
        raise Refusal(_("{fault} {troop} can reach: {cells}.", fault=fault, troop=troop, cells=ways), "O1")

    def _holds(self, x: int, y: int) -> bool:
        return 0 <= y < len(self.rows) and 0 <= x < len(self.rows[0])
