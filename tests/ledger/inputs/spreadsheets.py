"""Workbooks for the tests, from rows."""

import csv
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

from openpyxl import Workbook

SAMPLES = Path(__file__).parent / "samples"
_SPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
)


def rows_of(text):
    return list(csv.reader(text.splitlines(), delimiter=";"))


def write_xlsx(path, sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append([int(cell) if cell.isdigit() else cell or None for cell in row])
    book.save(path)
    return path


def write_ods(path, sheets):
    """A sheet is its rows, or their XML. As LibreOffice does, it ends with a million empty ones."""
    end = (
        '<table:table-row table:number-rows-repeated="1048000">'
        '<table:table-cell table:number-columns-repeated="16384"/></table:table-row>'
    )
    tables = "".join(
        f"<table:table table:name={quoteattr(title)}>"
        f"{rows if isinstance(rows, str) else ''.join(map(_ods_row, rows))}{end}</table:table>"
        for title, rows in sheets.items()
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr(
            "content.xml",
            f"<office:document-content {_SPACES}><office:body><office:spreadsheet>{tables}"
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return path


def _ods_row(row):
    return f"<table:table-row>{''.join(map(_ods_cell, row))}</table:table-row>"


def _ods_cell(text):
    if text.endswith(" %"):
        kind = f'"percentage" office:value="{int(text[:-2]) / 100}"'
    else:
        kind = f'"float" office:value="{text}"' if text.isdigit() else '"string"'
    cell = f"<table:table-cell office:value-type={kind}><text:p>{escape(text)}</text:p></table:table-cell>"
    return cell if text else "<table:table-cell/>"
