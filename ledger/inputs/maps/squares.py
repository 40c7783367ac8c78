"""A square map as rows of text, the way a setup spells one."""

from ledger.errors import Refusal
from ledger.i18n import _
from ledger.inputs.maps.board import Board, Cell, check_count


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
