"""The armies of a campaign already under way: from their own table, or from columns of the nations."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from ledger.errors import Refusal
from ledger.i18n import _
from ledger.inputs.sheets.notices import notice_columns
from ledger.inputs.sheets.tables import DATA, Row, grouped
from ledger.inputs.sheets.values import TROOPS, whole_number
from ledger.names import fold
from ledger.rules.nations.setup.resolver import Resolver
from ledger.rules.nations.setup.sheet_nations import SheetNations
from ledger.rules.nations.setup.sheet_tables import NOTHING, header_type, lists_units, without_unit

_BETWEEN_GROUPS = re.compile(r"(?<![0-9]),|,(?![0-9]{3}\b)|[;+/\n]")
_COUNT = r"(?P<count>[0-9]+(?:[\s,.'][0-9]{3})*)"
_GROUPS = (
    re.compile(rf"{_COUNT}(?: ?[x×*])? (?P<unit>.+)"),
    re.compile(rf"(?P<unit>.+?)(?: ?[:=×(]| x| ) ?{_COUNT}\)?"),
)
_PLACED = re.compile(r"(.+?)(?: (?:in|at|on|en|à|sur|dans) | ?[(@] ?)([^()]+)\)?")


class _Troop(NamedTuple):
    unit: str | None  # None after a fault, as is the number
    number: int | None
    cell: str | None
    key: str  # the column that places it


class SheetArmies:
    """With the types `in_doubt`, an unknown one is no fault of these tables."""

    def __init__(self, sheets: SheetNations, resolver: Resolver, in_doubt: bool) -> None:
        self._sheets, self._resolver, self._in_doubt = sheets, resolver, in_doubt
        self._by_header: dict[str, str | None] = {}  # so that an unknown type is reported once
        self._tabled: dict[str, Counter[str | None]] = {}  # each nation's units in the table of armies

    def add_table(self, rows: Sequence[Row]) -> None:
        # With a column for each type, a row with neither nation nor cell may be their totals.
        is_grouped = all("unit" in row.columns or row["nation"] or row["cell"] for row in rows)
        for row in grouped(rows, "nation") if is_grouped else rows:
            nation = row.read("nation", self._sheets.nation)
            if "unit" in row.columns:
                troops = [_Troop(row.read("unit", self._unit), row.amount("count", 0, TROOPS), None, "cell")]
            else:
                troops = list(self._in_columns(row, nation))
            if cell := row.optional("cell", partial(self._sheets.garrison, nation)):
                troops = [troop if troop.cell else troop._replace(cell=cell, key="cell") for troop in troops]
            if nation:
                self._add(row, nation, troops)
                self._tabled.setdefault(nation, Counter()).update(_totals(troops))

    def add_columns(self, nations: Sequence[Row]) -> None:
        """They may also sum up the table of armies, which then has the details."""
        for row in nations:
            if (nation := " ".join(row["name"].split())) not in self._sheets.nations:
                continue
            tabled = self._tabled.get(nation)
            troops = list(self._in_columns(row, nation, is_summary=bool(tabled)))
            if not tabled:
                self._add(row, nation, troops)
            elif other := [troop for troop in troops if _totals(troops)[troop.unit] != tabled[troop.unit]]:
                message = _(
                    "The table of armies gives {nation} other units. List them in one place only, "
                    "or start this column's name with # to leave it out.",
                    nation=nation,
                )
                row.refuse(other[0].key, message)

    def _in_columns(self, row: Row, nation: str | None, *, is_summary: bool = False) -> Iterator[_Troop]:
        for key, (_index, header) in row.columns.items():
            if not key.startswith(DATA) or fold(row[key]) in ("", "0", *NOTHING):
                continue
            if not lists_units(header) or self._known(header_type(header)):
                if row.has_own(key) and (count := row.optional(key, partial(self._count, row, key))):
                    yield _Troop(self._column_type(row, key), count, None, key)
            elif is_summary and not re.search(r"[^\W\d]", row[key]):
                notice_columns(row.grid, [header])
            elif row.has_own(key):
                yield from row.optional(key, partial(self._listed, row, key, nation)) or ()

    def _count(self, row: Row, key: str, text: str) -> int:
        header = row.columns[key][1]
        scale = 1 if self._known(header) else row.scale(key, TROOPS)  # "Mille-pattes" has none
        if (count := whole_number(text, TROOPS, scale, is_english=row.is_english)) < 0:
            raise Refusal(_("“{key}” must be at least {limit}.", key=header, limit=0))
        return count

    def _column_type(self, row: Row, key: str) -> str | None:
        header = row.columns[key][1]
        if header not in self._by_header:
            self._by_header[header] = None
            with row.checking(key):
                self._by_header[header] = self._unit(self._known(header) or header_type(header))
        return self._by_header[header]

    def _listed(self, row: Row, key: str, nation: str | None, text: str) -> list[_Troop]:
        """As in “10 basic, 2 elite in C3” and “Archers ×4”."""
        troops = []
        parts = _BETWEEN_GROUPS.split(re.sub(r" (?:et|and|&) (?=[0-9])", ";", text))
        for part in filter(None, (" ".join(part.split()).strip("-•. ") for part in parts)):
            found, place = self._group(part), None
            placed = None if found and self._known(found["unit"]) else _PLACED.fullmatch(part[:200])
            if placed and (before := self._group(placed[1])):
                found, place = before, placed[2]
            if not found:
                message = _(
                    "“{value}” is not a number and a unit type, as in “10 basic, 2 elite”. "
                    "To leave this column out, start its name with #.",
                    value=part[:40],
                )
                raise Refusal(message)
            count = self._count(row, key, found["count"])
            troops.append(
                _Troop(self._unit(found["unit"]), count, place and self._sheets.garrison(nation, place), key)
            )
        return troops

    @staticmethod
    def _group(text: str) -> re.Match[str] | None:
        return next(filter(None, (form.fullmatch(text[:200]) for form in _GROUPS)), None)

    def _known(self, text: str) -> str | None:
        return next(filter(self._resolver.units.knows, (text, without_unit(text))), None)

    def _unit(self, text: str) -> str | None:
        known = self._known(text)
        return None if self._in_doubt and not known else self._resolver.units.find(known or text)

    def _add(self, row: Row, nation: str, troops: list[_Troop]) -> None:
        for unit, count, cell, key in troops:
            if unit and count and cell:
                with row.checking(key):
                    self._resolver.check_garrison(nation, unit, cell)
            if nation in self._sheets.nations and unit and count and row.is_sound:
                keys = self._sheets.nations[nation]
                force = keys.garrisons.setdefault(cell, {}) if cell else keys.reserve
                force[unit] = force.get(unit, 0) + count


def _totals(troops: list[_Troop]) -> Counter[str | None]:
    totals: Counter[str | None] = Counter()
    for troop in troops:
        totals[troop.unit] += troop.number or 0
    return totals
