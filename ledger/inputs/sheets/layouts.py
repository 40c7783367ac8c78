"""A kind of table, and how its header row is recognised."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import count

from ledger.inputs.sheets.cells import Covered, own
from ledger.inputs.sheets.grid import HEADER_WITHIN, Grid
from ledger.inputs.sheets.scales import SCALE
from ledger.names import fold

_ENGLISH_TOO = {"nation", "type", "distance", "alias", "verdict"}


def header_name(text: str) -> str:
    """Without a unit or a scale, as in "Trésor (UM)" and "Population en millions"."""
    name = re.split(r"[(\[%*:°/]", text[:100])[0]
    return SCALE.sub("", name).strip(" ,") or name


@lru_cache(maxsize=2**16)
def header_key(text: str) -> str:
    return fold(header_name(text.replace("_", " ").replace("-", " ")))


def column_key(column: str) -> str:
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
    unlike: str = ""  # headers that only another table has
    shares_with: "Layout | None" = None  # a table that may stand in the same rows

    @property
    def name(self) -> str:
        return self.titles.partition("|")[0]

    @cached_property
    def _spellings(self) -> dict[str, tuple[str, int]]:
        spellings: dict[str, tuple[str, int]] = {}
        for column in (*self.required, *self.usual, *self.extra):
            firm, _bars, loose = column.partition("||")
            ranked = [*((word, 0) for word in firm.split("|")), *zip(loose.split("|"), count(1))]
            spellings |= {header_key(word): (column_key(column), rank) for word, rank in ranked if word}
        return spellings

    def column_of(self, header: str) -> tuple[str, int] | None:
        """Its key, and how loose a spelling it is."""
        key = header_key(header)
        return self._spellings.get(key) or self._spellings.get(key.removesuffix("s"))

    def key_of(self, header: str) -> str | None:
        column = self.column_of(header)
        return column[0] if column else None

    def is_sign(self, header: str) -> bool:
        return header_key(header).removesuffix("s") in filter(None, self.signs.split("|"))

    def is_french(self, header: str) -> bool:
        pairs = (column.split("|")[:2] for column in (*self.required, *self.usual, *self.extra))
        words = {header_key(french) for english, french in pairs if header_key(english) != header_key(french)}
        return header_key(header) in words - _ENGLISH_TOO or not header_name(header).isascii()

    def is_complete(self, grid: Grid) -> bool:
        keys = {self.key_of(header) for header in self.headers(grid) if header}
        return keys >= {*map(column_key, self.required)} and (None in keys or not self.signs)

    def headers(self, grid: Grid) -> list[str]:
        return grid.lines[self.header(grid)[1]][1] if grid.lines else []

    def is_titled(self, title: str) -> bool:
        return fold(title).rstrip("s") in (fold(known).rstrip("s") for known in self.titles.split("|"))

    def header(self, grid: Grid) -> tuple[int, int]:
        """How many of its columns the likeliest header row has, and that row's index."""
        counts = [self._known(cells) for _number, cells in grid.lines[:HEADER_WITHIN]]
        if not counts:
            return 0, 0
        index = counts.index(max(counts))
        # In a header of two rows, the lower has the columns' names, and those merged down from the upper.
        for _number, cells in grid.lines[index + 1 : index + 2]:
            index += any(isinstance(cell, Covered) and self.key_of(cell) for cell in cells) and bool(
                own(cells)
            )
        return max(counts), index

    def _known(self, cells: list[str]) -> int:
        headers = set(filter(None, cells))
        if any(header_key(header) in self.unlike.split("|") for header in headers if self.unlike):
            return 0
        known = len({*map(self.key_of, headers)} - {None})
        return known and known + sum(map(self.is_sign, headers))
