"""A spreadsheet file as grids of text."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from ledger import limits
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.inputs.sheets.grid import HEADER_WITHIN, Grid, Line, Room, filled, trimmed
from ledger.inputs.sheets.markdown import is_markdown, markdown_grids
from ledger.inputs.sheets.notices import mark_seen
from ledger.inputs.text import decode, on_line, read_bytes

_SEPARATORS = ";,\t|"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def read_grids(path: Path, is_header: Callable[[str], bool]) -> list[Grid]:
    """A workbook's sheets, or a CSV file's one grid, cut at the separator that brings out its headers."""
    return grids_in(read_bytes(path, limits.SHEET_BYTES), str(path), is_header)


_LONGEST_CELL = 2**17


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", _OLD_OFFICE))


def grids_in(data: bytes, file: str, is_header: Callable[[str], bool]) -> list[Grid]:
    try:
        if data.startswith(_OLD_OFFICE):
            raise Refusal(
                _(
                    "This kind of workbook (.xls, or with a password) can't be read: "
                    "save it as .xlsx, .ods or CSV."
                )
            )
        if is_workbook(data):
            from ledger.inputs.sheets.workbooks import read_workbook

            grids = read_workbook(data, file)
        else:
            Room().take(max(map(data.count, f"{_SEPARATORS}\n".encode())))
            text = decode(data)
            grids = markdown_grids(text, file) if is_markdown(text) else [_csv_grid(text, file, is_header)]
    except Refusal as refusal:
        raise refusal.at(file, refusal.line) from None
    mark_seen(grids)
    return grids


def _csv_grid(text: str, file: str, is_header: Callable[[str], bool]) -> Grid:
    def headers_found(separator: str) -> int:
        start = csv.reader(io.StringIO(text[:100_000]), delimiter=separator, skipinitialspace=True)
        lines = islice(trimmed(enumerate(start)), HEADER_WITHIN)
        return max((sum(map(is_header, cells)) for _number, cells in lines), default=0)

    if declared := re.match(r'"?sep=(.)"?[;,]*\n', text, re.IGNORECASE):
        text, separator = text[declared.end() :], declared[1]
    else:
        separator = max(_SEPARATORS, key=headers_found)
    return Grid(file, None, filled(_csv_rows(text, separator)), separator=separator)


def _csv_rows(text: str, separator: str) -> Iterator[Line]:
    if separator in '"\n ':
        separator = ";"
    csv.field_size_limit(_LONGEST_CELL)  # which is the process's, and other libraries lift
    # Left alone, an unclosed quote would swallow the rows after it: this last row shows whether it did.
    rows = csv.reader(io.StringIO(text + "\n\x1a"), delimiter=separator, skipinitialspace=True)
    number, last_line = 1, 0
    try:
        for row in rows:
            if row == ["\x1a"]:
                return
            yield number, row
            number, last_line = number + 1, rows.line_num
        number -= 1
    except csv.Error:  # a cell that is far too long
        if rows.line_num - last_line < 2:
            message = _("A line has at most {limit} characters.", limit=limits.LINE_CHARACTERS)
            raise on_line(Refusal(message), number) from None
    raise on_line(Refusal(_("A quotation mark is opened and not closed.")), number)
