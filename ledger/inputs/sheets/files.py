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
from ledger.inputs.sheets.grid import HEADER_WITHIN, Grid, Line, filled, trimmed
from ledger.inputs.text import decode, on_line, read_bytes

_SEPARATORS = ";,\t|"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def read_grids(path: Path, is_header: Callable[[str], bool]) -> list[Grid]:
    """A workbook's sheets, or a CSV file's one grid, cut at the separator that brings out its headers."""
    return grids_in(read_bytes(path, limits.SHEET_BYTES), str(path), is_header)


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

            return [Grid(file, name, filled(rows)) for name, rows in read_workbook(data)]
        return [Grid(file, None, _csv_lines(decode(data), is_header))]
    except Refusal as refusal:
        raise refusal.at(file, refusal.line) from None


def _csv_lines(text: str, is_header: Callable[[str], bool]) -> list[Line]:
    if declared := re.match(r'"?sep=(.)"?[;,]*\n', text, re.IGNORECASE):
        return filled(_csv_rows(text[declared.end() :], declared[1]))

    def headers_found(separator: str) -> int:
        start = csv.reader(io.StringIO(text[:100_000]), delimiter=separator, skipinitialspace=True)
        lines = islice(trimmed(enumerate(start)), HEADER_WITHIN)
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
