"""A sheet as rows of text, whatever kind of file it came from."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from ledger import limits
from ledger.errors import Refusal
from ledger.i18n import _

Line = tuple[int, list[str]]  # a row's number as a spreadsheet shows it, and its cells

HEADER_WITHIN = 50  # rows that aren't empty
MOST_CELLS = 25 * limits.SHEET_ROWS


class Grid(NamedTuple):
    file: str
    sheet: str | None  # None for a CSV file
    lines: list[Line]  # without the empty ones

    @property
    def place(self) -> str:
        return (
            self.file
            if self.sheet is None
            else _("{file}, sheet “{sheet}”", file=self.file, sheet=self.sheet)
        )


class SheetFault(Refusal):
    """A refusal that knows its place in a spreadsheet, so that a page can point at it."""

    def __init__(
        self, message: str, rule: str | None, grid: Grid, row: int | None = None, column: str | None = None
    ) -> None:
        super().__init__(message, rule)
        self.path, self.sheet, self.row = grid.file, grid.sheet, row
        self.column = column  # its header, as written
        if row is None:
            self.at(grid.place)
        elif column is None:
            self.at(_("{file}, row {row}", file=grid.place, row=row))
        else:
            self.at(_("{file}, row {row}, column “{column}”", file=grid.place, row=row, column=column))


def filled(rows: Iterable[Line]) -> list[Line]:
    lines = list(islice(trimmed(rows), limits.SHEET_ROWS + 1))
    if len(lines) > limits.SHEET_ROWS:
        raise Refusal(_("A sheet has at most {limit} rows.", limit=limits.SHEET_ROWS))
    return lines


def trimmed(rows: Iterable[Line]) -> Iterator[Line]:
    for number, row in rows:
        if any(row) and any(cells := list(map(_bare, row))):
            yield number, cells


def _bare(cell: str) -> str:
    """Without the spaces round it, nor the ="…" by which a spreadsheet is told to keep a text."""
    cell = cell.strip().strip("\u200b\ufeff")
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell


def number_text(value: float, *, percent: bool) -> str:
    """A workbook's number, as its cell shows it."""
    value, unit = (value * 100, "%") if percent else (value, "")
    if abs(value - round(value)) < 1e-9:
        return f"{round(value)}{unit}"
    digits = f"{value:.9f}".rstrip("0")
    return digits + "0" * (digits[-4:-3] == ".") + unit  # 1.125 must not look like a thousand


def unmerged(lines: list[Line], spans: Iterable[tuple[int, int, int]]) -> list[Line]:
    """A value merged down stands in each of its rows. A span is a column, a top row and a bottom one."""
    rows = dict(lines)
    room = MOST_CELLS
    for column, top, bottom in spans:
        if len(rows.get(top, ())) < column or (room := room - abs(bottom - top) * column) < 0:
            continue
        for number in range(top + 1, bottom + 1):
            if any(row := rows.get(number, [])):
                row += [""] * (column - len(row))
                row[column - 1] = rows[top][column - 1]
    return lines


def too_many_cells(sheet: str) -> Refusal:
    return Refusal(_("The sheet “{sheet}” is too large: delete its unused rows and columns.", sheet=sheet))
