"""What a referee must be told of sheets that were read without a fault: above all, what wasn't used."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path

from ledger.i18n import _, listing
from ledger.inputs.sheets.grid import SUFFIXES, Grid

_MOST_NAMED = 50


@dataclass
class Notices:
    told: dict[str, None] = field(default_factory=dict)  # in order, and each once
    is_used: dict[tuple[Path, str], bool] = field(default_factory=dict)  # by file and sheet

    def lines(self, given: Iterable[Path] = ()) -> list[str]:
        """`given` are files that were sent along, which a setup may fail to name."""
        read = {file for file, _sheet in self.is_used}
        unread = [
            path.name for path in given if path.suffix.lower() in SUFFIXES and path.resolve() not in read
        ]
        unused: dict[Path, list[str]] = {}
        for (file, sheet), is_used in self.is_used.items():
            if sheet and not is_used:
                unused.setdefault(file, []).append(sheet)
        return [
            *self.told,
            *(_("{file}: this file is not used.", file=name) for name in unread),
            *(
                _("{file}: sheets not used: {sheets}.", file=file.name, sheets=quoted(sheets))
                for file, sheets in unused.items()
            ),
        ]


_listener: ContextVar[Notices] = ContextVar("notices")


@contextmanager
def noticing() -> Iterator[Notices]:
    """Gather the notices of all the sheets that are read inside."""
    token = _listener.set(notices := Notices())
    try:
        yield notices
    finally:
        _listener.reset(token)


def notice(source: Grid | Path, message: str) -> None:
    place = source.name if isinstance(source, Path) else source._replace(file=Path(source.file).name).place
    _listener.get(Notices()).told[_("{file}: {message}", file=place, message=message)] = None


def notice_columns(grid: Grid, headers: list[str]) -> None:
    if headers:
        notice(grid, _("columns not used: {columns}.", columns=quoted(headers)))


def mark_seen(grids: Iterable[Grid]) -> None:
    for grid in grids:
        if grid.lines:
            _listener.get(Notices()).is_used.setdefault(_key(grid), False)


def mark_used(grid: Grid) -> None:
    _listener.get(Notices()).is_used[_key(grid)] = True
    if hidden := [str(number) for number, _cells in grid.lines if number in grid.hidden_rows]:
        notice(grid, _("hidden rows are read like the others: {rows}.", rows=some(hidden)))
    if grid.commented:
        notice(grid, _("comments are not read: {cells}.", cells=some(list(grid.commented))))


def quoted(names: list[str]) -> str:
    return some([_("“{name}”", name=name[:80]) for name in names])


def some(items: list[str]) -> str:
    return listing(items) if len(items) <= _MOST_NAMED else ", ".join([*items[:_MOST_NAMED], "…"])


def _key(grid: Grid) -> tuple[Path, str]:
    return Path(grid.file).resolve(), grid.sheet or ""
