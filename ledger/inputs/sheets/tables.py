"""Finding a table in a grid by its headers, and reading its rows while noting every bad cell."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from ledger import limits
from ledger.errors import Refusal, Refusals
from ledger.i18n import _, language
from ledger.inputs.sheets.files import HEADER_WITHIN, Grid
from ledger.inputs.sheets.values import whole_number
from ledger.names import fold, suggesting

_Value = TypeVar("_Value")
_MOST_FAULTS = 200
_REMARKS = re.compile(r"#.*|(note|comment|commentaire|remark|remarque|player|joueur)s?|n|no")
_TOTALS = ("total", "totals", "totaux", "somme")


def _header_key(text: str) -> str:
    """Without case, accents, underscores, or a unit as in "Trésor (UM)"."""
    return fold(re.split(r"[(\[%*:°]", text[:100])[0].replace("_", " ").replace("-", " "))


@dataclass(frozen=True)
class Layout:
    """A kind of table. Spellings are written "english|french|other…", the first one being the key."""

    titles: str
    required: tuple[str, ...]
    usual: tuple[str, ...] = ()  # may be left out, but then no unknown column is passed over
    extra: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.titles.partition("|")[0]

    @cached_property
    def keys(self) -> dict[str, str]:
        columns = [column.split("|") for column in (*self.required, *self.usual, *self.extra)]
        return {_header_key(spelling): spellings[0] for spellings in columns for spelling in spellings}

    def key_of(self, header: str) -> str | None:
        key = _header_key(header)
        return self.keys.get(key) or self.keys.get(key.removesuffix("s"))

    def is_titled(self, title: str) -> bool:
        return fold(title).rstrip("s") in (fold(known).rstrip("s") for known in self.titles.split("|"))

    def header(self, grid: Grid) -> tuple[int, int]:
        """How many of its columns the likeliest header row has, and that row's index."""
        counts = [len({*map(self.key_of, cells)} - {None}) for _number, cells in grid.lines[:HEADER_WITHIN]]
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
        if key in self.columns:
            place = _(
                "{file}, row {row}, column “{column}”",
                file=self.grid.place,
                row=self.number,
                column=self.columns[key or ""][1],
            )
        else:
            place = _("{file}, row {row}", file=self.grid.place, row=self.number)
        self.faults.add(Refusal(message.replace("\n", " "), rule).at(place))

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


def read_table(grid: Grid, layout: Layout, faults: Faults) -> list[Row] | None:
    """The rows under the header, or None if the header is unusable."""
    count, start = layout.header(grid)
    if not count:
        headers = ", ".join(map(_shown, (*layout.required, *layout.usual)))
        faults.add(
            Refusal(_("No header row was found. Its columns are: {columns}.", columns=headers)).at(grid.place)
        )
        return None
    columns: dict[str, tuple[int, str]] = {}
    header = Row(grid, *grid.lines[start], columns, faults)
    _find_columns(header, layout, columns)
    required = [column.partition("|")[0] for column in layout.required]
    if not columns.keys() >= set(required):
        return None
    rows = []
    for number, cells in grid.lines[start + 1 :]:
        row = Row(grid, number, cells, columns, faults)
        first = next(filter(None, cells))
        is_total = _header_key(first) in _TOTALS and not all(row[key] for key in required)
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


def _stray_value(cells: list[str], headers: list[str]) -> str:
    last = max(index for index, header in enumerate(headers) if header)
    return next(filter(None, cells[last + 1 :]), "")


def _find_columns(header: Row, layout: Layout, columns: dict[str, tuple[int, str]]) -> None:
    unknown = []
    for index, text in enumerate(header.cells):
        key, text = layout.key_of(text), " ".join(text.split())
        if key in columns:
            message = _(
                "“{first}” and “{second}” are the same column.", first=columns[key or ""][1], second=text
            )
            header.refuse(None, message)
        elif key:
            columns[key] = index, text
        elif text and not _REMARKS.fullmatch(_header_key(text)):
            unknown.append(text[:40])
    absent = [
        column for column in (*layout.required, *layout.usual) if column.partition("|")[0] not in columns
    ]
    for column in absent:
        if column in layout.required:
            header.refuse(None, _("The column “{column}” is missing.", column=_shown(column)))
    # An unknown column could be one of the absent ones under another name.
    for text in unknown if absent else ():
        message = _(
            "The column “{column}” is unknown. Name it as one of {columns}, "
            "or start its name with # to leave it out.",
            column=text,
            columns=", ".join(map(_shown, absent)),
        )
        header.refuse(
            None, suggesting(message, text, [name for column in absent for name in column.split("|")])
        )


def _shown(column: str) -> str:
    return column.split("|")[language() == "fr"]
