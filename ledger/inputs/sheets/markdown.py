"""A table as Markdown writes it, copied from a forum or a page of rules."""

import re

from ledger import limits
from ledger.inputs.sheets.grid import Grid, filled
from ledger.inputs.sheets.scales import announces_scale

_RULING = re.compile(r"^(?=.*\|)(?=.*(?:--|:-|-:)|(?:\| ?- ?)++\|$)[-|:+ \t]++$", re.MULTILINE)
_EMPHASIS = re.compile(r"(\*{1,3}|_{1,3}|`)([^*_`]+)\1")


def is_markdown(text: str) -> bool:
    return bool(_RULING.search(text[:100_000]))


def markdown_grids(text: str, file: str) -> list[Grid]:
    """Several tables are like a workbook's sheets, each named by the heading above it."""
    tables: dict[str, list[list[str]]] = {}
    prose: list[str] = []  # since the last row
    for line in map(str.strip, text.split("\n")):
        if "|" not in line:
            prose += [line] if line else []
        elif not _RULING.match(line):
            if prose or not tables:
                heading = next((words for words in reversed(prose) if words.startswith(("#", "**"))), "")
                name = heading.replace("#", "").strip("*: ")[: limits.NAME_CHARACTERS]
                rows, prose = [[words] for words in prose if announces_scale(words)], []
                tables[name if name and name not in tables else f"{name} ({len(tables) + 1})".strip()] = rows
            cells = re.split(r"(?<!\\)\|", line.removeprefix("|").removesuffix("|"))
            rows.append([_plain(cell.strip()) for cell in cells])
    return [
        Grid(file, name if len(tables) > 1 else None, filled(enumerate(rows, start=1)))
        for name, rows in tables.items()
    ] or [Grid(file, None, [])]


def _plain(cell: str) -> str:
    emphasised = _EMPHASIS.match(cell)
    cell = emphasised[2] + cell[emphasised.end() :] if emphasised else cell
    return re.sub(r"<br ?/?>", "\n", cell).replace("\\|", "|")
