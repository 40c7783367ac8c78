"""Finding a table in a grid by its headers, and reading its rows while noting every bad cell."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import TypeVar

from ledger import limits
from ledger.errors import Refusal, Refusals
from ledger.i18n import _, language
from ledger.inputs.sheets.grid import HEADER_WITHIN, Grid, SheetFault
from ledger.inputs.sheets.values import whole_number
from ledger.names import fold, suggesting

_Value = TypeVar("_Value")
DATA = "data "  # starts the key of a column whose header is itself a value
_MOST_FAULTS = 200
_REMARKS = re.compile(
    r"#.*|(note|comment|commentaire|remark|remarque|player|joueur|description|image|illustration|"
    r"color|colour|couleur|flag|drapeau|lien|link|religion|regime|gouvernement|government|"
    r"dirigeant|ruler|race|devise|motto|histoire|lore|terrain|biome|region|nom|name)s?|n|no"
)
_TOTALS = ("total", "totals", "totaux", "somme")


def _header_key(text: str) -> str:
    """Without case, accents, underscores, or a unit as in "Trésor (UM)"."""
    return fold(re.split(r"[(\[%*:°/]", text[:100])[0].replace("_", " ").replace("-", " "))


def _key(column: str) -> str:
    return column.partition("|")[0]


@dataclass(frozen=True)
class Layout:
    """A kind of table. Spellings are written "english|french|other…", the first one being the key.

    Those after "||" are loose: they name the column only if no earlier spelling is among the headers.
    """

    titles: str
    required: tuple[str, ...]
    usual: tuple[str, ...] = ()  # may be left out, but then no unknown column is passed over
    extra: tuple[str, ...] = ()
    runs_on: str = ""  # the column that, standing last, also takes the values past it
    signs: str = ""  # with these, the other columns are data; they are the headers that show it
    shares_with: "Layout | None" = None  # a table that may stand in the same rows

    @property
    def name(self) -> str:
        return self.titles.partition("|")[0]

    @cached_property
    def keys(self) -> dict[str, str]:
        return {spelling: key for spelling, (key, _looseness) in self._spellings.items()}

    @cached_property
    def _spellings(self) -> dict[str, tuple[str, int]]:
        spellings: dict[str, tuple[str, int]] = {}
        for column in (*self.required, *self.usual, *self.extra):
            firm, _bars, loose = column.partition("||")
            ranked = [*((word, 0) for word in firm.split("|")), *zip(loose.split("|"), count(1))]
            spellings |= {_header_key(word): (_key(column), rank) for word, rank in ranked if word}
        return spellings

    def column_of(self, header: str) -> tuple[str, int] | None:
        """Its key, and how loose a spelling it is."""
        key = _header_key(header)
        return self._spellings.get(key) or self._spellings.get(key.removesuffix("s"))

    def key_of(self, header: str) -> str | None:
        column = self.column_of(header)
        return column[0] if column else None

    def is_sign(self, header: str) -> bool:
        return _header_key(header).removesuffix("s") in filter(None, self.signs.split("|"))

    def is_complete(self, grid: Grid) -> bool:
        keys = {self.key_of(header) for header in self.headers(grid) if header}
        return keys >= {*map(_key, self.required)} and (None in keys or not self.signs)

    def headers(self, grid: Grid) -> list[str]:
        return grid.lines[self.header(grid)[1]][1] if grid.lines else []

    def is_titled(self, title: str) -> bool:
        return fold(title).rstrip("s") in (fold(known).rstrip("s") for known in self.titles.split("|"))

    def header(self, grid: Grid) -> tuple[int, int]:
        """How many of its columns the likeliest header row has, and that row's index."""
        counts = [
            (known := len({*map(self.key_of, cells)} - {None})) and known + sum(map(self.is_sign, cells))
            for _number, cells in grid.lines[:HEADER_WITHIN]
        ]
        return (max(counts), counts.index(max(counts))) if counts else (0, 0)


class Faults:
    def __init__(self) -> None:
        self.found: list[Refusal] = []

    def add(self, fault: Refusal) -> None:
        self.found += fault.faults if isinstance(fault, Refusals) else [fault]
        if len(self.found) >= _MOST_FAULTS:
            self.found.append(Refusal(_("The reading stops after {count} errors.", count=_MOST_FAULTS)))
            self.check()

    def check(self) -> None:
        if self.found:
            raise Refusals(self.found)


@dataclass
class Row:
    """Each reading method returns None for a bad cell, which it has noted."""

    grid: Grid
    number: int
    cells: list[str]
    columns: Mapping[str, tuple[int, str]]  # each key's index, and its header as written
    faults: Faults
    is_sound: bool = True

    def __getitem__(self, key: str) -> str:
        index = self.columns[key][0] if key in self.columns else len(self.cells)
        return self.cells[index] if index < len(self.cells) else ""

    def refuse(self, key: str | None, message: str, rule: str | None = None) -> None:
        self.is_sound = False
        column = self.columns[key][1] if key is not None and key in self.columns else None
        self.faults.add(SheetFault(message.replace("\n", " "), rule, self.grid, self.number, column))

    @contextmanager
    def checking(self, key: str) -> Iterator[None]:
        """Note a refusal raised inside as a fault of this cell, and go on."""
        try:
            yield
        except Refusal as refusal:
            self.refuse(key, refusal.message, refusal.rule)

    def read(self, key: str, reader: Callable[[str], _Value]) -> _Value | None:
        with self.checking(key):
            if not self[key]:
                raise Refusal(_("A value is missing here."))
            if len(self[key]) > limits.LINE_CHARACTERS:
                raise Refusal(_("A line has at most {limit} characters.", limit=limits.LINE_CHARACTERS))
            return reader(self[key])
        return None

    def optional(self, key: str, reader: Callable[[str], _Value]) -> _Value | None:
        return None if self[key] in ("", "-", "–", "—") else self.read(key, reader)

    def whole(
        self, key: str, least: int | None = None, unit: str = "", *, optional: bool = False
    ) -> int | None:
        """None too if the table has no such column."""

        def reader(text: str) -> int:
            value = whole_number(text, unit)
            if least is not None and value < least:
                raise Refusal(_("“{key}” must be at least {limit}.", key=self.columns[key][1], limit=least))
            return value

        return self.optional(key, reader) if optional or key not in self.columns else self.read(key, reader)


def read_table(grid: Grid, layout: Layout, faults: Faults, beside: Layout | None = None) -> list[Row] | None:
    """The rows under the header, or None if the header is unusable. `beside` reads other columns of it."""
    known, start = layout.header(grid)
    if not known:
        headers = ", ".join(map(_shown, (*layout.required, *layout.usual)))
        message = _("No header row was found. Its columns are: {columns}.", columns=headers)
        faults.add(SheetFault(message, None, grid))
        return None
    columns: dict[str, tuple[int, str]] = {}
    header = Row(grid, *grid.lines[start], columns, faults)
    unknown = _find_columns(header, layout, columns)
    if layout.signs:
        columns |= {DATA + str(index): (index, text) for index, text in unknown.items()}
        unknown = {}
    _check_columns(
        header, layout, [text for text in unknown.values() if not (beside and beside.key_of(text))]
    )
    required = list(map(_key, layout.required))
    last = max(index for index, text in enumerate(header.cells) if text)
    runs_on = layout.key_of(header.cells[last]) == layout.runs_on
    if not columns.keys() >= set(required):
        return None
    rows = []
    for number, cells in grid.lines[start + 1 :]:
        if runs_on and cells != header.cells:
            cells = [*cells[:last], "\n".join(filter(None, cells[last:]))]
        row = Row(grid, number, cells, columns, faults)
        first = next(filter(None, cells))
        is_total = _header_key(first) in _TOTALS and (
            bool(layout.signs) or not all(row[key] for key in required)
        )
        if cells == header.cells or is_total or first.startswith("# "):
            continue
        if stray := _stray_value(cells, header.cells):
            message = _(
                "“{value}” is under no header. In a CSV file, "
                "a value with the separator in it goes between quotes.",
                value=stray[:40],
            )
            row.refuse(None, message)
        elif any(row[key] for key in columns):
            rows.append(row)
    return rows


def grouped(rows: Iterable[Row], key: str) -> Iterator[Row]:
    """A value that is written once, on a row or as a heading, holds for the rows under it."""
    above = ""
    for row in rows:
        if row[key]:
            above = row[key]
            if sum(map(bool, row.cells)) == 1:
                continue
        elif key in row.columns:
            index = row.columns[key][0]
            row.cells = [*row.cells, *[""] * (index + 1 - len(row.cells))]
            row.cells[index] = above
        yield row


def _stray_value(cells: list[str], headers: list[str]) -> str:
    last = max(index for index, header in enumerate(headers) if header)
    return next(filter(None, cells[last + 1 :]), "")


def _find_columns(header: Row, layout: Layout, columns: dict[str, tuple[int, str]]) -> dict[int, str]:
    """Fill `columns` in, and return the other headers by their index."""
    texts = {index: " ".join(text.split()) for index, text in enumerate(header.cells) if text}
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
        if index not in found and not _REMARKS.fullmatch(_header_key(text))
    }


def _check_columns(header: Row, layout: Layout, unknown: list[str]) -> None:
    absent = [column for column in (*layout.required, *layout.usual) if _key(column) not in header.columns]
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
