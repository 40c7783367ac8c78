"""Workbooks (.xlsx), as the text that their cells show."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils.cell import range_boundaries

from ledger import limits
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.inputs.documents import declares_entities
from ledger.inputs.sheets.files import Line
from ledger.inputs.text import composed

_LAST_ROW = 2**20  # as in Excel
_MOST_CELLS = 25 * limits.SHEET_ROWS
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3}[0-9]{1,7}:[A-Z]{1,3}[0-9]{1,7})"')


def read_workbook(data: bytes) -> list[tuple[str, list[Line]]]:
    """Each sheet's name and rows."""
    try:
        with warnings.catch_warnings(action="ignore"), zipfile.ZipFile(io.BytesIO(data)) as archive:
            _check(archive)
            with closing(_open(data, results=True)) as shown, closing(_open(data, results=False)) as typed:
                return [
                    (sheet.title, _unmerged(list(_rows(sheet, source)), archive.read(sheet._worksheet_path)))
                    for sheet, source in zip(shown.worksheets, typed.worksheets, strict=True)
                ]
    except Refusal:
        raise
    except Exception:  # a damaged file makes openpyxl raise nearly anything
        raise Refusal(_("This is not an .xlsx workbook, or it is damaged.")) from None


def _check(archive: zipfile.ZipFile) -> None:
    if sum(part.file_size for part in archive.infolist()) > limits.SHEET_BYTES:
        raise Refusal(
            _("Once decompressed, this is over the limit of {size} MB.", size=limits.SHEET_BYTES // 2**20)
        )
    for part in archive.infolist():
        with archive.open(part) as file:
            if b"<!ENTITY" in file.read(part.file_size).replace(b"\0", b""):
                raise declares_entities()


def _open(data: bytes, *, results: bool) -> Any:
    book = load_workbook(io.BytesIO(data), read_only=True, data_only=results, keep_links=False)
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # some programs state them wrongly
    return book


def _rows(sheet: Any, source: Any) -> Iterator[Line]:
    cells = 0
    for number, (shown, typed) in enumerate(zip(sheet.rows, source.rows, strict=True), start=1):
        cells += len(shown)
        if number > _LAST_ROW or cells > _MOST_CELLS:
            raise Refusal(
                _("The sheet “{sheet}” is too large: delete its unused rows and columns.", sheet=sheet.title)
            )
        if shown:
            yield number, list(map(_text, shown, typed))


def _text(shown: Any, typed: Any) -> str:
    value = shown.value
    if value is None:
        # A formula that no spreadsheet has worked out is shown as it is, and so refused where it matters.
        return str(typed.value) if typed.data_type == "f" and shown.data_type == "n" else ""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return composed(str(value))
    percent = "%" if "%" in re.sub(r'"[^"]*"|\\.', "", shown.number_format or "") else ""
    value = value * 100 if percent else value
    if abs(value - round(value)) < 1e-9:
        return f"{round(value)}{percent}"
    digits = f"{value:.9f}".rstrip("0")
    return digits + "0" * (digits[-4:-3] == ".") + percent  # 1.125 must not look like a thousand


def _unmerged(lines: list[Line], xml: bytes) -> list[Line]:
    """A value merged down several rows stands in each of them."""
    rows = dict(lines)
    room = _MOST_CELLS
    for span in _MERGED.findall(xml):
        column, top, _right, bottom = range_boundaries(span.decode())
        if len(rows.get(top, ())) < column or (room := room - abs(bottom - top) * column) < 0:
            continue
        for number in range(top + 1, bottom + 1):
            if any(row := rows.get(number, [])):
                row += [""] * (column - len(row))
                row[column - 1] = rows[top][column - 1]
    return lines
