"""The sheets of an .ods workbook. python-calamine would read them, but it gives 100 % as a bare 1."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring

from ledger.inputs.sheets.grid import MOST_CELLS, Line, number_text, too_many_cells, unmerged
from ledger.inputs.text import composed

_OFFICE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "table", "text")
)
_BLANKS = {f"{_TEXT}s": " ", f"{_TEXT}tab": " ", f"{_TEXT}line-break": "\n"}


def read_opendocument(content: bytes) -> list[tuple[str, list[Line]]]:
    (book,) = fromstring(content).iter(f"{_OFFICE}spreadsheet")
    return [(composed(_name(table)), _lines(table)) for table in book.findall(f"{_TABLE}table")]


def _lines(table: Element) -> list[Line]:
    """Empty rows and cells are stored as one, repeated up to a million times: they are only counted."""
    lines: list[Line] = []
    spans = []
    number, room = 1, MOST_CELLS
    for row in table.iter(f"{_TABLE}table-row"):
        cells: list[str] = []
        column, height = 0, _times(row, "rows-repeated")
        for cell in row:
            width = _times(cell, "columns-repeated")
            if cell.tag == f"{_TABLE}table-cell" and (text := _shown(cell)):
                if (room := room - (column + width - len(cells)) * height) < 0:
                    raise too_many_cells(_name(table))
                cells += [""] * (column - len(cells)) + [text] * width
                if (span := _times(cell, "rows-spanned")) > 1:
                    spans.append((column + 1, number, number + span - 1))
            column += width
        if cells:
            lines += [(number + offset, list(cells)) for offset in range(height)]
        number += height
    return unmerged(lines, spans)


def _name(table: Element) -> str:
    return table.get(f"{_TABLE}name", "")


def _times(element: Element, what: str) -> int:
    return max(1, int(element.get(f"{_TABLE}number-{what}", 1)))


def _shown(cell: Element) -> str:
    kind = cell.get(f"{_OFFICE}value-type")
    if kind in ("float", "currency", "percentage"):
        return number_text(float(cell.attrib[f"{_OFFICE}value"]), percent=kind == "percentage")
    if kind == "boolean":
        return cell.attrib[f"{_OFFICE}boolean-value"]
    text = "\n".join("".join(_pieces(paragraph)) for paragraph in cell.findall(f"{_TEXT}p"))
    if not (text or kind):  # a formula that no spreadsheet has worked out
        return "".join(cell.get(f"{_TABLE}formula", "").partition("=")[1:])
    return composed(text or cell.get(f"{_OFFICE}string-value", ""))


def _pieces(element: Element) -> Iterator[str]:
    yield _BLANKS.get(element.tag) or element.text or ""
    for child in element:
        yield from _pieces(child)
        yield child.tail or ""
