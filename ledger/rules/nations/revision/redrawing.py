"""A map that has grown: the cells that a new drawing adds to the campaign's (N40)."""

from collections.abc import Iterator

from ledger.errors import Refusal
from ledger.i18n import _
from ledger.inputs.maps.board import Board, Cell, check_count
from ledger.names import fold


def new_cells(board: Board, drawn: Board, opening: Board) -> Iterator[tuple[str, Cell]]:
    """Each borders only cells that come before it, and lies where it does among the old ones."""
    if missing := next((name for name in opening.cells if name not in drawn.cells), None):
        message = _("This map has no cell {cell}. A revision may add cells, but removes none.", cell=missing)
        raise Refusal(message, "N40", key=["map"])
    if not (added := [name for name in drawn.cells if name not in board.cells]):
        return
    check_count(len(board.cells) + len(added))
    (right, up), known = _shift(opening, drawn), set(board.cells)
    taken = {cell.at: name for name, cell in board.cells.items()}
    spelt = {fold(name): name for name in board.cells}
    for name in added:
        cell = drawn.cells[name]
        at = cell.at and (cell.at[0] + right, cell.at[1] + up)
        if other := (at and taken.get(at)) or spelt.get(fold(name)):
            message = _("The cells {first} and {second} are in the same place.", first=other, second=name)
            raise Refusal(message, "N40", key=["map"])
        shape = cell.shape and [[n + (right, up)[k % 2] for k, n in enumerate(ring)] for ring in cell.shape]
        neighbours = sorted(known.intersection(cell.neighbours))
        yield name, cell.model_copy(update={"at": at, "shape": shape, "neighbours": neighbours})
        known.add(name)


def _shift(opening: Board, drawn: Board) -> tuple[int, int]:
    """From the new drawing's positions to the old one's: a row added above moves them all alike."""
    shifts: dict[tuple[int, int], str] = {}
    for name, cell in opening.cells.items():
        (x, y), (new_x, new_y) = cell.at or (0, 0), drawn.cells[name].at or (0, 0)
        shifts.setdefault((x - new_x, y - new_y), name)
    if len(shifts) > 1:
        message = _(
            "Cell {cell} has moved on this map. A revision moves no cell.", cell=[*shifts.values()][1]
        )
        raise Refusal(message, "N40", key=["map"])
    return next(iter(shifts))
