"""A table as CSV, for programs or for a spreadsheet set to French."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from commands.console.output import plain
from ledger.core.model import Json
from projections.site.safe_csv import inert

# A spreadsheet set to English would split the French form at its commas.
_FORMULA_AFTER_COMMA = re.compile(r""",(?=[\s"]*[=+\-@])""")


def csv_lines(columns: list[str], rows: Iterable[Json], *, excel: bool) -> Iterator[bytes]:
    """The lines of a CSV file. With `excel`: semicolons, decimal commas, and a mark that says UTF-8."""

    def cell(value: object) -> object:
        if isinstance(value, str):
            text = inert(plain(value))
            return _FORMULA_AFTER_COMMA.sub(",'", text) if excel else text
        return str(value).replace(".", ",") if excel and isinstance(value, float) else value

    line = io.StringIO(newline="")
    line.write("\ufeff" * excel)
    writer = csv.writer(line, delimiter=";" if excel else ",", lineterminator="\r\n" if excel else "\n")
    for values in chain([columns], (row.values() for row in rows)):
        writer.writerow(map(cell, values))
        yield line.getvalue().encode()
        line.seek(0)
        line.truncate()
