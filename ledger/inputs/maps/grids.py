"""Hexagonal and square grids: their cells, and which of them touch."""

from collections.abc import Mapping

from ledger.errors import Refusal
from ledger.i18n import _
from ledger.inputs.maps.board import Board, Cell, check_count
from ledger.inputs.sheets.cells import column_letters

Position = tuple[int, int]


def grid_neighbours(layout: str, positions: Mapping[str, Position]) -> dict[str, list[str]]:
    standing: dict[Position, str] = {}
    for name, position in positions.items():
        if (other := standing.setdefault(position, name)) != name:
            raise Refusal(
                _("The cells {first} and {second} are in the same place.", first=other, second=name)
            )
    return {
        name: sorted(standing[near] for near in _around(layout, *position) if near in standing)
        for name, position in positions.items()
    }


def _around(layout: str, q: int, r: int) -> list[Position]:
    sides = [(q - 1, r), (q + 1, r), (q, r - 1), (q, r + 1)]
    if layout == "square":
        return sides
    parity, axis = layout.split("-")
    shift = 1 if (r if axis == "r" else q) % 2 == (parity == "odd") else -1
    if axis == "r":
        return [*sides, (q + shift, r - 1), (q + shift, r + 1)]
    return [*sides, (q - 1, r + shift), (q + 1, r + shift)]


def grid_name(column: int, row: int) -> str:
    """As in a spreadsheet: A1 for (0, 0), C2 for (2, 1), AA1 for (26, 0)."""
    return f"{column_letters(column)}{row + 1}"


def grid_rows(board: Board) -> list[str]:
    """Rows from the top: "." open, "u" urban, "#" impassable. Sea and missing tiles are impassable."""
    if board.layout != "square":
        raise Refusal(
            _("This game needs a map of squares: a spreadsheet's grid, or an orthogonal Tiled map.")
        )
    signs = {(cell.at[0], -cell.at[1]): _sign(cell) for cell in board.cells.values() if cell.at}
    width, height = (max(values) + 1 for values in zip(*signs, strict=True))
    check_count(width * height)
    return ["".join(signs.get((x, y), "#") for x in range(width)) for y in range(height)]


def _sign(cell: Cell) -> str:
    return "#" if cell.sea or cell.terrain == "impassable" else "u" if cell.terrain == "urban" else "."
