"""Workbooks (.xlsx and .ods), as the text that their cells show."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from openpyxl.reader.excel import ExcelReader
from openpyxl.utils.cell import range_boundaries

from ledger import limits
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.inputs.documents import declares_entities
from ledger.inputs.sheets.grid import MOST_CELLS, Line, number_text, too_many_cells, unmerged
from ledger.inputs.sheets.opendocument import read_opendocument
from ledger.inputs.text import composed

_LAST_ROW = 2**20  # as in Excel
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3}[0-9]{1,7}:[A-Z]{1,3}[0-9]{1,7})"')


def read_workbook(data: bytes) -> list[tuple[str, list[Line]]]:
    """Each sheet's name and rows."""
    try:
        with warnings.catch_warnings(action="ignore"), zipfile.ZipFile(io.BytesIO(data)) as archive:
            _check(archive)
            if "content.xml" in archive.namelist():
                return read_opendocument(archive.read("content.xml"))
            return _read_excel(data, archive)
    except Refusal:
        raise
    except Exception:  # a damaged file makes openpyxl raise nearly anything
        raise Refusal(_("This is not an .xlsx or .ods workbook, or it is damaged.")) from None


def _check(archive: zipfile.ZipFile) -> None:
    if sum(part.file_size for part in archive.infolist()) > limits.SHEET_BYTES:
        raise Refusal(
            _("Once decompressed, this is over the limit of {size} MB.", size=limits.SHEET_BYTES // 2**20)
        )
    for part in archive.infolist():
        with archive.open(part) as file:
            if b"<!ENTITY" in file.read(part.file_size).replace(b"\0", b""):
                raise declares_entities()


def _read_excel(data: bytes, archive: zipfile.ZipFile) -> list[tuple[str, list[Line]]]:
    results, formulas = _open(data, results=True), _open(data, results=False)
    parts = {sheet.name: link.target for sheet, link in results.parser.find_sheets()}
    with closing(results.wb) as shown, closing(formulas.wb) as typed:
        return [
            (sheet.title, unmerged(list(_rows(sheet, source)), _spans(archive.read(parts[sheet.title]))))
            for sheet, source in zip(shown.worksheets, typed.worksheets, strict=True)
        ]


def _open(data: bytes, *, results: bool) -> Any:
    reader = ExcelReader(io.BytesIO(data), read_only=True, data_only=results, keep_links=False)
    reader.read()
    for sheet in reader.wb.worksheets:
        sheet.reset_dimensions()  # some programs state them wrongly
    return reader


def _rows(sheet: Any, source: Any) -> Iterator[Line]:
    cells = 0
    for number, (shown, typed) in enumerate(zip(sheet.rows, source.rows, strict=True), start=1):
        cells += len(shown)
        if number > _LAST_ROW or cells > MOST_CELLS:
            raise too_many_cells(sheet.title)
        if shown:
            yield number, list(map(_text, shown, typed))


def _text(shown: Any, typed: Any) -> str:
    value = shown.value
    if value is None:
        # A formula that no spreadsheet has worked out is shown as it is, and so refused where it matters.
        return str(typed.value) if typed.data_type == "f" and shown.data_type == "n" else ""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return composed(str(value))
    return number_text(value, percent="%" in re.sub(r'"[^"]*"|\\.', "", shown.number_format or ""))


def _spans(xml: bytes) -> Iterator[tuple[int, int, int]]:
    """openpyxl gives merged cells only for a sheet that it holds whole in memory."""
    for span in _MERGED.findall(xml):
        column, top, _right, bottom = range_boundaries(span.decode())
        yield column, top, bottom
