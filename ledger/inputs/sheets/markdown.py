"""A table as Markdown writes it, copied from a forum or a page of rules."""

import re
from collections.abc import Iterator

from ledger.inputs.sheets.grid import Line

_RULING = re.compile(r"^(?=.*\|)(?=.*(?:--|:-|-:)|(?:\| ?- ?)++\|$)[-|:+ \t]++$", re.MULTILINE)
_EMPHASIS = re.compile(r"(\*{1,3}|_{1,3}|`)([^*_`]+)\1")


def is_markdown(text: str) -> bool:
    return bool(_RULING.search(text[:100_000]))


def markdown_rows(text: str) -> Iterator[Line]:
    """The prose round the table becomes comments."""
    for number, line in enumerate(map(str.strip, text.split("\n")), start=1):
        if "|" not in line:
            yield number, [line and f"# {line}"]
        elif not _RULING.match(line):
            cells = re.split(r"(?<!\\)\|", line.removeprefix("|").removesuffix("|"))
            yield number, [_plain(cell.strip()) for cell in cells]


def _plain(cell: str) -> str:
    emphasised = _EMPHASIS.match(cell)
    cell = emphasised[2] + cell[emphasised.end() :] if emphasised else cell
    return re.sub(r"<br ?/?>", "\n", cell).replace("\\|", "|")
