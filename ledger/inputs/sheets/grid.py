"""A sheet as rows of text, whatever kind of file it came from."""

from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from ledger import limits
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.inputs.sheets.cells import Covered, CoveredAcross

Line = tuple[int, list[str]]  # a row's number as a spreadsheet shows it, and its cells
Span = tuple[int, int, int, int]  # merged cells: the left column from 1, the top row, the right, the bottom

SUFFIXES = (".csv", ".tsv", ".md", ".xlsx", ".xlsm", ".xls", ".ods")
HEADER_WITHIN = 50  # rows that aren't empty


class Grid(NamedTuple):
    file: str
    sheet: str | None  # None for a CSV file
    lines: list[Line]  # without the empty ones
    hidden_rows: Collection[int] = ()
    commented: Collection[str] = ()  # cells, as in "C4"
    separator: str = ""  # a CSV file's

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
        if row is None and column is None:
            self.at(grid.place)
        elif row is None:
            self.at(_("{file}, column “{column}”", file=grid.place, column=column))
        elif column is None:
            self.at(_("{file}, row {row}", file=grid.place, row=row))
        else:
            self.at(_("{file}, row {row}, column “{column}”", file=grid.place, row=row, column=column))


class Room:
    """What a file may still expand to. A repeat, a merge or a shared text makes much of a few bytes."""

    def __init__(self) -> None:
        self._cells, self._characters = limits.SHEET_CELLS, limits.SHEET_BYTES
        self._copies = limits.SHEET_COPIES

    def take(self, cells: int, characters: int = 0, copies: int = 0) -> None:
        self._cells -= cells
        self._characters -= characters
        self._copies -= copies
        if self._cells < 0:
            raise too_large(_("{limit} cells", limit=limits.SHEET_CELLS))
        if self._copies < 0:
            raise too_large(_("{limit} merged or repeated cells", limit=limits.SHEET_COPIES))
        if self._characters < 0:
            raise too_large(_("{size} MB of text", size=limits.SHEET_BYTES // 2**20))


def too_large(limit: str) -> Refusal:
    return Refusal(
        _(
            "This spreadsheet is too large: the limit is {limit}. Delete its unused rows and columns.",
            limit=limit,
        )
    )


def filled(rows: Iterable[Line]) -> list[Line]:
    lines = list(islice(trimmed(rows), limits.SHEET_ROWS + 1))
    if len(lines) > limits.SHEET_ROWS:
        raise Refusal(_("A sheet has at most {limit} rows.", limit=limits.SHEET_ROWS))
    if any(len(cells) > limits.SHEET_COLUMNS for _number, cells in lines):
        raise too_large(_("{limit} columns", limit=limits.SHEET_COLUMNS))
    return lines


def trimmed(rows: Iterable[Line]) -> Iterator[Line]:
    for number, row in rows:
        if any(row) and any(cells := list(map(_bare, row))):
            yield number, cells


def _bare(cell: str) -> str:
    """A cell without the spaces round it, nor the ="…" by which a spreadsheet is told to keep a text."""
    if type(cell) is not str:
        return cell
    cell = cell.strip().strip("\u200b\ufeff")
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell


def unmerged(lines: list[Line], spans: Iterable[Span], room: Room) -> list[Line]:
    """The lines, with each merged value repeated in all its cells."""
    rows = dict(lines)
    for left, top, right, bottom in spans:
        if not (value := "".join(rows.get(top, [])[left - 1 : left])) or right < left or bottom < top:
            continue
        size = (bottom - top + 1) * (right - left + 1)
        room.take((bottom - top + 1) * right, size * len(value), size)
        across = [CoveredAcross(value)] * (right - left)
        for number in range(top, bottom + 1):
            row = rows.setdefault(number, [])
            row += [""] * (right - len(row))
            row[left - 1 : right] = [row[left - 1] if number == top else Covered(value), *across]
    return filled(sorted(rows.items()))
