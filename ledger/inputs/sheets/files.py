"""A spreadsheet file as grids of text."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ledger import limits
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.inputs.text import decode, on_line, read_bytes

Line = tuple[int, list[str]]  # a row's number as a spreadsheet shows it, and its cells

HEADER_WITHIN = 50  # rows that aren't empty
_SEPARATORS = ";,\t|"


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


def read_grids(path: Path, is_header: Callable[[str], bool]) -> list[Grid]:
    """A workbook's sheets, or a CSV file's one grid, cut at the separator that brings out its headers."""
    data = read_bytes(path, limits.SHEET_BYTES)
    try:
        if data.startswith(b"\xd0\xcf\x11\xe0") or b"vnd.oasis.opendocument" in data[:200]:
            raise Refusal(
                _(
                    "This kind of workbook (.xls, .ods or with a password) can't be read: "
                    "save it as .xlsx or CSV."
                )
            )
        if data.startswith(b"PK"):
            from ledger.inputs.sheets.workbooks import read_workbook

            return [Grid(str(path), name, filled(rows)) for name, rows in read_workbook(data)]
        return [Grid(str(path), None, _csv_lines(decode(data), is_header))]
    except Refusal as refusal:
        raise refusal.at(str(path), refusal.line) from None


def filled(rows: Iterable[Line]) -> list[Line]:
    lines = list(islice(_filled(rows), limits.SHEET_ROWS + 1))
    if len(lines) > limits.SHEET_ROWS:
        raise Refusal(_("A sheet has at most {limit} rows.", limit=limits.SHEET_ROWS))
    return lines


def _filled(rows: Iterable[Line]) -> Iterator[Line]:
    for number, row in rows:
        if any(row) and any(cells := list(map(_trimmed, row))):
            yield number, cells


def _trimmed(cell: str) -> str:
    """Without the spaces round it, nor the ="…" by which a spreadsheet is told to keep a text."""
    cell = cell.strip().strip("\u200b\ufeff")
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell


def _csv_lines(text: str, is_header: Callable[[str], bool]) -> list[Line]:
    if declared := re.match(r'"?sep=(.)"?[;,]*\n', text, re.IGNORECASE):
        return filled(_csv_rows(text[declared.end() :], declared[1]))

    def headers_found(separator: str) -> int:
        start = csv.reader(io.StringIO(text[:100_000]), delimiter=separator, skipinitialspace=True)
        lines = islice(_filled(enumerate(start)), HEADER_WITHIN)
        return max((sum(map(is_header, cells)) for _number, cells in lines), default=0)

    return filled(_csv_rows(text, max(_SEPARATORS, key=headers_found)))


def _csv_rows(text: str, separator: str) -> Iterator[Line]:
    if separator in '"\n ':
        separator = ";"
    # Left alone, an unclosed quote would swallow the rows after it: this last row shows whether it did.
    rows = csv.reader(io.StringIO(text + "\n\x1a"), delimiter=separator, skipinitialspace=True)
    number = 1
    try:
        for row in rows:
            if row == ["\x1a"]:
                return
            yield number, row
            number += 1
        number -= 1
    except csv.Error:
        pass
    raise on_line(Refusal(_("A quotation mark is opened and not closed.")), number)
