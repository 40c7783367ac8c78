"""The sheets of an .ods workbook. python-calamine would lose their errors, merges and per cent signs."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring

from ledger.inputs.sheets.cells import DateCell, ErrorCell, column_letters, number_text
from ledger.inputs.sheets.grid import Grid, Line, Room, filled, unmerged
from ledger.inputs.sheets.scales import scale_word
from ledger.inputs.text import composed

_OFFICE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "table", "text")
)
_CALC = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"
_BLANKS = {f"{_TEXT}s": " ", f"{_TEXT}tab": " ", f"{_TEXT}line-break": "\n"}


def read_opendocument(content: bytes, file: str) -> list[Grid]:
    (book,) = fromstring(content).iter(f"{_OFFICE}spreadsheet")
    room = Room()
    return [_grid(table, file, room) for table in book.findall(f"{_TABLE}table")]


def _grid(table: Element, file: str, room: Room) -> Grid:
    """Empty rows and cells are stored as one, repeated up to a million times: they are only counted."""
    lines: list[Line] = []
    hidden: set[int] = set()
    spans, commented = [], []
    number = 1
    for row in table.iter(f"{_TABLE}table-row"):
        cells: list[str] = []
        column, height = 0, _times(row, "rows-repeated")
        for cell in row:
            width = _times(cell, "columns-repeated")
            if cell.tag == f"{_TABLE}table-cell" and (text := _shown(cell)):
                size = width * height
                room.take((column + width - len(cells)) * height, size * len(text), size - 1)
                cells += [""] * (column - len(cells)) + [text] * width
                across, down = _times(cell, "columns-spanned"), _times(cell, "rows-spanned")
                if across * down > 1:
                    spans += [
                        (column + 1, top, column + across, top + down - 1)
                        for top in range(number, number + height)
                    ]
            if cell.find(f"{_OFFICE}annotation") is not None:
                commented.append(f"{column_letters(column)}{number}")
            column += width
        if cells:
            lines += [(number + offset, list(cells)) for offset in range(height)]
            if row.get(f"{_TABLE}visibility", "visible") != "visible":
                hidden.update(range(number, number + height))
        number += height
    name = composed(table.get(f"{_TABLE}name", ""))
    return Grid(file, name, unmerged(filled(lines), spans, room), hidden, commented)


def _times(element: Element, what: str) -> int:
    return max(1, int(element.get(f"{_TABLE}number-{what}", 1)))


def _shown(cell: Element) -> str:
    kind, paragraphs = cell.get(f"{_OFFICE}value-type"), cell.findall(f"{_TEXT}p")
    text = composed("\n".join("".join(_pieces(paragraph)) for paragraph in paragraphs))
    if cell.get(f"{_CALC}value-type") == "error":
        return ErrorCell(text or "#N/A")
    if kind in ("float", "currency", "percentage"):
        value = float(cell.attrib[f"{_OFFICE}value"])
        return number_text(value, "%" if kind == "percentage" else _scale(value, text))
    if kind in ("date", "time"):
        return DateCell(text or cell.attrib[f"{_OFFICE}{kind}-value"])
    if kind == "boolean":
        return cell.attrib[f"{_OFFICE}boolean-value"]
    if not (paragraphs or kind):  # a formula that no spreadsheet has worked out
        return "".join(cell.get(f"{_TABLE}formula", "").partition("=")[1:])
    return text or composed(cell.get(f"{_OFFICE}string-value", ""))


def _scale(value: float, shown: str) -> str:
    """A format may show 3 as "3 M", which scales it, or 3000000, which is already whole."""
    word, digits = scale_word(shown), re.sub(r"\D", "", shown)
    roundings = (f"{abs(value) + 1e-9:.{places}f}".replace(".", "") for places in range(6))
    return word if word and digits in roundings else ""


def _pieces(element: Element) -> Iterator[str]:
    yield _BLANKS.get(element.tag) or element.text or ""
    for child in element:
        yield from _pieces(child)
        yield child.tail or ""
