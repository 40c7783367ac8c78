"""A table's rows, which note every bad cell as they are read."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from ledger import limits
from ledger.errors import Refusal, Refusals
from ledger.i18n import _
from ledger.inputs.sheets.cells import Covered, flaw
from ledger.inputs.sheets.grid import Grid, SheetFault
from ledger.inputs.sheets.notices import notice
from ledger.inputs.sheets.scales import header_scale
from ledger.inputs.sheets.values import whole_number

_Value = TypeVar("_Value")
DATA = "data "  # starts the key of a column whose header is itself a value
_MOST_FAULTS = 200


class Faults:
    """The bad cells of some sheets, gathered so that they are all reported at once."""

    def __init__(self) -> None:
        self.found: list[Refusal] = []

    def add(self, fault: Refusal) -> None:
        for new in fault.faults if isinstance(fault, Refusals) else [fault]:
            self.found += [new] * (str(new) not in map(str, self.found))
        if len(self.found) >= _MOST_FAULTS:
            self.found.append(Refusal(_("The reading stops after {count} errors.", count=_MOST_FAULTS)))
            self.check()

    def check(self) -> None:
        if self.found:
            raise Refusals(self.found)


@dataclass
class Row:
    """A row of a table. Each reading method returns None for a bad cell, which it has noted."""

    grid: Grid
    number: int
    cells: list[str]
    columns: Mapping[str, tuple[int, str]]  # each key's index, and its header as written
    faults: Faults
    is_english: bool = False
    is_sound: bool = True
    flawed: tuple[str, ...] = ()  # keys whose cell is refused already

    def __getitem__(self, key: str) -> str:
        index = self.columns[key][0] if key in self.columns else len(self.cells)
        return self.cells[index] if index < len(self.cells) else ""

    def refuse(self, key: str | None, message: str, rule: str | None = None) -> None:
        self.is_sound = False
        if key in self.flawed:
            return
        column = self.columns[key][1] if key is not None and key in self.columns else None
        self.faults.add(SheetFault(message.replace("\n", " "), rule, self.grid, self.number, column))

    def refuse_flaws(self) -> None:
        """Note and empty each cell that holds an error or a date, so that nothing takes it for a name."""
        for key, (index, _header) in self.columns.items():
            if cause := flaw(self[key]):
                self.refuse(key, cause)
                self.cells[index], self.flawed = "", (*self.flawed, key)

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
        """A cell's whole number. None too if the table has no such column."""

        def reader(text: str) -> int:
            value = whole_number(text, unit, self.scale(key, unit), is_english=self.is_english)
            if least is not None and value < least:
                raise Refusal(_("“{key}” must be at least {limit}.", key=self.columns[key][1], limit=least))
            return value

        return self.optional(key, reader) if optional or key not in self.columns else self.read(key, reader)

    def amount(self, key: str, least: int | None, unit: str, *, optional: bool = False) -> int | None:
        """A figure that adds up, and so can't stand in several cells at once."""
        return self.whole(key, least, unit, optional=optional) if self.has_own(key) else None

    def has_own(self, key: str) -> bool:
        """Refuses a cell that only repeats a merged one."""
        if is_covered := isinstance(self[key], Covered) and self[key] not in ("0", "-", "–", "—"):
            message = _(
                "“{value}” is merged over several cells, and would count in each. "
                "Unmerge it, and give each its own figure.",
                value=self[key][:40],
            )
            self.refuse(key, message)
        return not is_covered

    def scale(self, key: str, unit: str) -> int:
        """What its header multiplies a column by."""
        header = self.columns[key][1]
        try:
            scale, unknown = header_scale(header, unit)
        except Refusal as refusal:
            self.faults.add(SheetFault(refusal.message, None, self.grid, column=header))
            return 1
        if unknown:
            notice(
                self.grid,
                _("in the header “{column}”, “{words}” changes no figure.", column=header, words=unknown),
            )
        return scale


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
