"""A workbook to start from: a small map and a few rows of each table, in the current language."""

import io

from ledger.i18n import N_, _
from ledger.inputs.sheets.cells import column_letters

_MAP = ("........~~", "........~~", ".........~", ".........~", "........~~", ".......~~~")
_TABLES = {
    N_("Nations"): N_(
        "Nation|Player|Capital|Treasury|Income|Population|Happiness\n"
        "Avalon||B2|120|10|52000|100\nBrume||G4|80|12|40000|90"
    ),
    N_("Territory"): N_(
        "Cell|Owner|Metropole|Resources\n"
        "B2, B1, B3, A2, A3, C2, C3|Avalon|yes|\nD3|Avalon|no|iron\n"
        "G4, G3, G5, F3, F4, H3, H4|Brume|yes|\nE4|Brume|no|wood"
    ),
    N_("Units"): N_(
        "Unit|Nation|Tier|Attack|Defence|Initiative|Cost|Men|Upkeep|Requires\n"
        "Spearman||basic|3|3|1|15|200|0|\nKnight|Avalon|elite|6|5|3|40|100|1|iron"
    ),
    N_("Armies"): N_("Nation|Unit|Count|Cell\nAvalon|Spearman|8|\nAvalon|Knight|2|D3\nBrume|Spearman|12|"),
    N_("Agreements"): N_(
        "Name|Kind|Parties|Signed|Last turn|Clauses\nTruce of the Ford|treaty|Avalon, Brume|1||peace"
    ),
}


def workbook() -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Font

    terrains = {".": _("land"), "~": _("sea")}
    drawn = [[str(number), *map(terrains.__getitem__, row)] for number, row in enumerate(_MAP, start=1)]
    sheets = {_("Map"): [["", *map(column_letters, range(len(_MAP[0])))], *drawn]}
    sheets |= {_(title): [row.split("|") for row in _(rows).split("\n")] for title, rows in _TABLES.items()}
    book = Workbook()
    book.remove(book.worksheets[0])
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append([int(cell) if cell.isdigit() else cell or None for cell in row])
        for index, column in enumerate(zip(*rows, strict=True)):
            sheet.cell(1, index + 1).font = Font(bold=True)
            sheet.column_dimensions[column_letters(index)].width = max(map(len, column)) + 4
    book.save(file := io.BytesIO())
    return file.getvalue()
