"""Reading the table of a grid by its headers, and naming whatever of it isn't used."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise

from ledger.i18n import _, language
from ledger.inputs.sheets.cells import Covered, CoveredAcross, column_letters, flaw, own
from ledger.inputs.sheets.grid import Grid, Line, SheetFault
from ledger.inputs.sheets.layouts import Layout, column_key, header_key
from ledger.inputs.sheets.notices import mark_used, notice, notice_columns, some
from ledger.inputs.sheets.scales import announces_scale
from ledger.inputs.sheets.tables import DATA, Faults, Row
from ledger.names import suggesting

_NOTES = re.compile(r"(note|comment|commentaire|remark|remarque|description)s?")
_REMARKS = re.compile(
    rf"#.*|{_NOTES.pattern}|(player|joueur|image|illustration|"
    r"color|colour|couleur|flag|drapeau|lien|link|religion|regime|gouvernement|government|"
    r"dirigeant|ruler|race|devise|motto|histoire|lore|terrain|biome|region|nom|name)s?|n|no"
)
_TOTALS = ("total", "totals", "totaux", "somme")
_UNUSED = "about"  # the key of columns that a layout knows, and has no use for
_THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2},[0-9]{3}( ?[^\d,]+)?")
_DECIMAL_COMMA = re.compile(r"-?[0-9]+,[0-9]{1,2}( ?[^\d,]+)?|[0-9]{1,3}(\s[0-9]{3})+")


def read_table(
    grid: Grid,
    layout: Layout,
    faults: Faults,
    is_data: Callable[[str], bool] = lambda _header: False,
    beside: Layout | None = None,
    is_shared: bool = False,
) -> list[Row] | None:
    """The rows under the header, or None if the header is unusable.

    `is_data` tells the headers that are themselves values. `beside` is a table whose columns may stand here
    too, and `is_shared` says that they are read.
    """
    mark_used(grid)
    known, start = layout.header(grid)
    if not known:
        headers = ", ".join(map(_shown, (*layout.required, *layout.usual)))
        message = _("No header row was found. Its columns are: {columns}.", columns=headers)
        faults.add(SheetFault(message, None, grid))
        return None
    columns: dict[str, tuple[int, str]] = {}
    header = Row(grid, *grid.lines[start], columns, faults)
    _check_above(header, grid.lines[:start])
    unknown = _find_columns(header, layout, columns)
    data = {index: text for index, text in unknown.items() if layout.signs or is_data(text)}
    columns |= {DATA + str(index): (index, text) for index, text in data.items()}
    _check_columns(
        header,
        layout,
        [
            text
            for index, text in unknown.items()
            if index not in data and not (beside and beside.key_of(text))
        ],
    )
    if not columns.keys() >= set(map(column_key, layout.required)):
        return None
    columns.pop(_UNUSED, None)
    rows = list(_rows(header, layout, grid.lines[start + 1 :]))
    _name_unused(header, rows, beside if is_shared else None)
    rows = [row for row in rows if any(row[key] for key in columns)]
    for row in rows:
        row.refuse_flaws()
    return rows


def _check_above(header: Row, lines: list[Line]) -> None:
    """A title is passed over, unless it changes what the figures mean."""
    for number, cells in lines:
        if scale := next(filter(announces_scale, cells), None):
            message = _(
                "“{value}” gives a scale above the header. Write it in the header of each column "
                "that has it, as in “Population (millions)”.",
                value=scale[:80],
            )
            header.faults.add(SheetFault(message, None, header.grid, number))
    is_tall = any(type(cell) is Covered for cell in header.cells)
    if full := [str(number) for number, cells in lines[: len(lines) - is_tall] if len(own(cells)) > 1]:
        notice(header.grid, _("rows above the header are not used: {rows}.", rows=some(full)))


def _rows(header: Row, layout: Layout, lines: list[Line]) -> Iterator[Row]:
    last = max(index for index, text in enumerate(header.cells) if text)
    runs_on = layout.key_of(header.cells[last]) == layout.runs_on
    wide = [index for index, text in enumerate(header.cells) if isinstance(text, CoveredAcross)]
    is_english = _is_english(header, layout, lines)
    for number, cells in lines:
        if not (written := own(cells)) or cells == header.cells or written[0].startswith(("# ", "```")):
            continue
        is_total = header_key(written[0]) in _TOTALS
        if is_total or (
            not any(type(cell) is Covered for cell in cells) and len(written) == 1
        ):  # or a heading
            cells = ["" if isinstance(cell, CoveredAcross) else cell for cell in cells]
        cells = _joined(cells, [*wide, *range(last + 1, len(cells) if runs_on else 0)])
        row = Row(header.grid, number, cells, header.columns, header.faults, is_english)
        if is_total and (layout.signs or not all(row[column_key(column)] for column in layout.required)):
            continue
        if cut := _cut_number(row, header):
            message = _(
                "“{value}” may be one number, cut in two at its comma. Write it between quotes or with no "
                "comma. If these are two numbers, end the row as its header ends.",
                value=cut,
            )
            row.refuse(None, message)
        elif stray := own(cells[last + 1 :]):
            message = _(
                "“{value}” is under no header. In a CSV file, "
                "a value with the separator in it goes between quotes.",
                value=stray[0][:40],
            )
            row.refuse(None, message)
        else:
            yield row


def _cut_number(row: Row, header: Row) -> str | None:
    """A number such as 52,500 that was typed with no quotes, and so pushed the rest of its row along."""
    if row.grid.separator != ",":
        return None
    is_pushed = len(row.cells) > len(header.cells) or any(
        cell.isdigit() and _NOTES.fullmatch(header_key(text))
        for text, cell in zip(header.cells, row.cells, strict=False)
    )
    pairs = [pair for pair in map(",".join, pairwise(row.cells)) if _THOUSANDS.fullmatch(pair)]
    # No figure is written 000, so that is sure to be the end of one.
    sure = [pair for pair in pairs if pair.endswith(",000")]
    return next(iter(sure or (pairs if is_pushed else ())), None)


def _joined(cells: list[str], continuing: list[int]) -> list[str]:
    """Columns that continue the one to their left, as under a merged header, are lines of its cell."""
    cells = list(cells)
    for index in reversed(continuing):
        if index < len(cells):
            pair = [
                cell for cell in cells[index - 1 : index + 1] if cell and not isinstance(cell, CoveredAcross)
            ]
            if cells[index] in pair:
                cells[index - 1] = next(filter(flaw, pair), None) or "\n".join(pair)
            cells[index] = ""
    return cells


def _is_english(header: Row, layout: Layout, lines: list[Line]) -> bool:
    """Whether nothing in it is French: its separator, its headers or its numbers."""
    return not (
        header.grid.separator == ";"
        or any(layout.is_french(text) for _index, text in header.columns.values())
        or any(_DECIMAL_COMMA.fullmatch(cell) for _number, cells in lines for cell in cells)
    )


def _name_unused(header: Row, rows: list[Row], beside: Layout | None) -> None:
    used = {index for index, _text in header.columns.values()}
    written = {
        index
        for row in rows
        for index, cell in enumerate(row.cells)
        if cell and not isinstance(cell, CoveredAcross)
    }
    unused = [
        " ".join(text.split()) or column_letters(index)
        for index, text in enumerate(header.cells)
        if index in written
        and index not in used
        and not (beside and beside.key_of(text) not in (None, _UNUSED))
    ]
    notice_columns(header.grid, unused)


def _find_columns(header: Row, layout: Layout, columns: dict[str, tuple[int, str]]) -> dict[int, str]:
    """Fill `columns` in, and return the other headers by their index."""
    texts = {}
    for index, text in enumerate(header.cells):
        if cause := flaw(text):
            header.faults.add(SheetFault(cause, None, header.grid, header.number, column_letters(index)))
        elif text and not isinstance(text, CoveredAcross):
            texts[index] = " ".join(text.split())
    found = {index: column for index, text in texts.items() if (column := layout.column_of(text))}
    for index, (key, looseness) in sorted(found.items(), key=lambda item: item[1][1]):
        if key not in columns:
            columns[key] = index, texts[index]
        elif not looseness:
            message = _(
                "“{first}” and “{second}” are the same column.", first=columns[key][1], second=texts[index]
            )
            header.refuse(None, message)
    return {
        index: text
        for index, text in texts.items()
        if index not in found and not _REMARKS.fullmatch(header_key(text))
    }


def _check_columns(header: Row, layout: Layout, unknown: list[str]) -> None:
    absent = [
        column for column in (*layout.required, *layout.usual) if column_key(column) not in header.columns
    ]
    for column in absent:
        if column in layout.required:
            header.refuse(None, _("The column “{column}” is missing.", column=_shown(column)))
    # An unknown column could be one of the absent ones under another name.
    for text in unknown if absent else ():
        message = _(
            "The column “{column}” is unknown. Name it as one of {columns}, "
            "or start its name with # to leave it out.",
            column=text[:40],
            columns=", ".join(map(_shown, absent)),
        )
        header.refuse(
            None, suggesting(message, text[:40], [name for column in absent for name in column.split("|")])
        )


def _shown(column: str) -> str:
    return column.split("|")[language() == "fr"]
