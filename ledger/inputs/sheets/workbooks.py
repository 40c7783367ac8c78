"""Workbooks (.xlsx and .ods), as the text that their cells show."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from datetime import date, time, timedelta
from typing import Any

from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils.cell import range_boundaries
from openpyxl.xml.constants import COMMENTS_NS

from ledger import limits
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.inputs.documents import declares_entities
from ledger.inputs.sheets.cells import DateCell, ErrorCell, number_text
from ledger.inputs.sheets.grid import Grid, Line, Room, filled, too_large, unmerged
from ledger.inputs.sheets.opendocument import read_opendocument
from ledger.inputs.sheets.scales import scale_word
from ledger.inputs.text import composed

_LAST_ROW = 2**20  # as in Excel
# openpyxl gives these only for a sheet that it holds whole in memory.
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3}[0-9]{1,7}:[A-Z]{1,3}[0-9]{1,7})"')
_HIDDEN = re.compile(rb'<(?:\w+:)?row(?=[^<>]* hidden="(?:1|true)")[^<>]* r="([0-9]{1,7})"')
_COMMENTED = re.compile(rb'comment [^<>]*?\bref="([A-Z]{1,3}[0-9]{1,7})"')
_FORMULA = re.compile(rb"<(\w+:)?f[ >/]")
_COSTLY_PARTS = ("xl/styles.xml", "xl/workbook.xml")  # openpyxl takes far longer over each of their elements


def read_workbook(data: bytes, file: str) -> list[Grid]:
    try:
        with warnings.catch_warnings(action="ignore"), zipfile.ZipFile(io.BytesIO(data)) as archive:
            _check(archive)
            if "content.xml" in archive.namelist():
                return read_opendocument(archive.read("content.xml"), file)
            return list(_read_excel(data, archive, file))
    except Refusal:
        raise
    except Exception:  # a damaged file makes openpyxl raise nearly anything
        raise Refusal(_("This is not an .xlsx or .ods workbook, or it is damaged.")) from None


def _check(archive: zipfile.ZipFile) -> None:
    if sum(part.file_size for part in archive.infolist()) > limits.SHEET_BYTES:
        raise Refusal(
            _("Once decompressed, this is over the limit of {size} MB.", size=limits.SHEET_BYTES // 2**20)
        )
    elements = 0
    for part in archive.infolist():
        with archive.open(part) as file:
            content = file.read(part.file_size).replace(b"\0", b"")
        if b"<!ENTITY" in content:
            raise declares_entities()
        elements += (content.count(b"<") - content.count(b"</")) * (
            20 if part.filename in _COSTLY_PARTS else 1
        )
        if elements > limits.XML_ELEMENTS:
            raise too_large(_("{limit} XML elements", limit=limits.XML_ELEMENTS))


def _read_excel(data: bytes, archive: zipfile.ZipFile, file: str) -> Iterator[Grid]:
    results, formulas, room = _open(data, results=True), _open(data, results=False), Room()
    parts = {sheet.name: link.target for sheet, link in results.parser.find_sheets()}
    # A program that can't work formulas out saves 0 for each, and leaves this for the spreadsheet.
    is_stale = bool(re.search(rb'fullCalcOnLoad="(1|true)"', archive.read(results.parser.workbook_part_name)))
    with closing(results.wb) as shown, closing(formulas.wb) as typed:
        for sheet, source in zip(shown.worksheets, typed.worksheets, strict=True):
            xml = archive.read(parts[sheet.title])
            room.take(xml.count(b"<") // 4)  # many sheets may name one part
            rows = (
                zip(sheet.rows, source.rows, strict=True)
                if _FORMULA.search(xml)
                else ((row, row) for row in sheet.rows)
            )
            spans: Any = (range_boundaries(span.decode()) for span in _MERGED.findall(xml))
            lines = unmerged(filled(_lines(rows, room, is_stale)), spans, room)
            hidden = set(map(int, _HIDDEN.findall(xml)))
            yield Grid(file, sheet.title, lines, hidden, _commented(archive, parts[sheet.title]))


def _open(data: bytes, *, results: bool) -> Any:
    reader = ExcelReader(io.BytesIO(data), read_only=True, data_only=results, keep_links=False)
    reader.read()
    for sheet in reader.wb.worksheets:
        sheet.reset_dimensions()  # some programs state them wrongly
    return reader


def _lines(rows: Iterator[tuple[Any, Any]], room: Room, is_stale: bool) -> Iterator[Line]:
    for number, (shown, typed) in enumerate(rows, start=1):
        room.take(len(shown) or 1)
        if number > _LAST_ROW:
            raise too_large(_("{limit} rows", limit=_LAST_ROW))
        if not shown:
            continue
        cells = []
        for result, source in zip(shown, typed, strict=True):
            if source.value is None:
                cells.append("")
            else:
                cells.append(_text(result, source, is_stale))
                room.take(0, len(cells[-1]))
        yield number, cells


def _text(shown: Any, typed: Any, is_stale: bool) -> str:
    value = shown.value
    if typed.data_type == "f" and shown.data_type == "n" and (value is None or (is_stale and not value)):
        return (
            typed.value if isinstance(typed.value, str) and typed.value != "=" else "=…"
        )  # never worked out
    if value is None:
        return ""
    if shown.data_type == "e":
        return ErrorCell(value)
    if isinstance(value, date | time | timedelta):
        return DateCell(str(value).removesuffix(" 00:00:00"))
    if isinstance(value, bool) or not isinstance(value, int | float):
        return composed(str(value))
    return number_text(value, _unit(shown.number_format or ""))


def _unit(number_format: str) -> str:
    """A comma after the digits divides what is shown, so that the value is already whole."""
    codes = re.sub(r'"[^"]*"|\\.', "", number_format)
    if "%" in codes:
        return "%"
    words = re.sub(r'["\\]|\[[^]]*\]', "", number_format)
    return "" if re.search(r",(?![0#?])", codes) else scale_word(words)


def _commented(archive: zipfile.ZipFile, part: str) -> list[str]:
    path = get_rels_path(part)
    links = get_dependents(archive, path).find(COMMENTS_NS) if path in archive.NameToInfo else ()
    comments = next((archive.read(link.target) for link in links if link.target in archive.NameToInfo), b"")
    return [cell.decode() for cell in _COMMENTED.findall(comments)]
