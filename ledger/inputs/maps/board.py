"""A map as the first entry stores it: cells, their borders, and whole-number shapes to draw."""

from collections.abc import Iterable, Mapping
from typing import Literal

from ledger import limits
from ledger.core.model import Model
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.inputs.text import composed
from ledger.names import Lexicon, check_name, fold

HexLayout = Literal["odd-r", "even-r", "odd-q", "even-q"]
Landscape = Literal["plain", "field", "forest", "hills", "mountain", "desert", "swamp", "snow", "town"]


class Cell(Model):
    neighbours: list[str]
    label: str | None = None
    at: tuple[int, int] | None = None  # on a grid, (q, r) with r up; among polygons, where its name goes
    shape: list[list[int]] | None = None  # rings of x, y, x, y …, with y down
    sea: bool | None = None
    population: int | None = None
    terrain: Literal["urban", "impassable"] | None = None  # on square maps
    landscape: Landscape | None = None  # it is only drawn: no rule reads it


class Board(Model):
    layout: HexLayout | Literal["square", "polygons", "borders"]
    cells: dict[str, Cell]

    @property
    def borders(self) -> int:
        return sum(len(cell.neighbours) for cell in self.cells.values()) // 2

    @property
    def seas(self) -> int:
        return sum(bool(cell.sea) for cell in self.cells.values())

    def title(self, cell: str) -> str:
        """As in "D2 (Highford)"."""
        label = self.cells[cell].label
        return f"{cell} ({label})" if label and label != cell else cell

    def with_borders(self, borders: Mapping[str, Iterable[str]]) -> "Board":
        """A copy with more borders between its cells, such as a strait."""
        find = self.lexicon().find
        more: dict[str, list[str]] = {}
        for name, others in borders.items():
            try:
                more.setdefault(find(name), []).extend(map(find, others))
            except Refusal as refusal:
                raise Refusal(refusal.message, key=["map", "borders", name]) from None
        joined = {
            name: {"neighbours": sorted({*self.cells[name].neighbours, *near})}
            for name, near in both_ways(more).items()
        }
        return self.with_changes(joined)

    def with_changes(self, changes: Mapping[str, Mapping[str, object]]) -> "Board":
        """A copy in which some cells have other fields."""
        changed = {name: self.cells[name].model_copy(update=fields) for name, fields in changes.items()}
        return self.model_copy(update={"cells": self.cells | changed})

    def lexicon(self, former: Iterable[tuple[str, str]] = ()) -> Lexicon:
        """A label never hides an id, and a `former` one, with its cell, hides neither."""
        labels = [(cell.label, name) for name, cell in self.cells.items() if cell.label]
        if worn := list(former):
            taken = {fold(label) for label, _name in labels}
            labels += [(label, name) for label, name in worn if fold(label) not in taken]
        ids = set(map(fold, self.cells)) if labels else ()
        aliases = [(label, name) for label, name in labels if fold(label) not in ids]
        return Lexicon(N_("There is no cell “{name}”."), self.cells, aliases)

    def check_labels(self, before: "Board") -> None:
        """Refuse a new label that stood for one other cell `before`, and still does."""
        known = before.lexicon()
        for name, cell in self.cells.items():
            is_new = name not in before.cells or before.cells[name].label != cell.label
            if cell.label and is_new and (other := known.only(cell.label)) and other != name:
                kept = other, self.cells[other].label or other
                if fold(cell.label) in map(fold, kept):
                    message = _(
                        "{cell} can't be called “{name}”: in orders, that already means cell {other}.",
                        cell=name,
                        name=cell.label,
                        other=other,
                    )
                    raise Refusal(message, key=["cells", name, "name"])

    def distances(self, start: str, within: Iterable[str] | None = None) -> Iterable[list[str]]:
        """The cells at 1, 2, 3 … borders from `start`."""
        allowed = self.cells if within is None else set(within)
        seen, ring = {start}, [start]
        while True:
            beyond = {near for name in ring for near in self.cells[name].neighbours}
            ring = sorted(near for near in beyond - seen if near in allowed)
            if not ring:
                return
            seen.update(ring)
            yield ring


def check_count(count: int) -> None:
    if count > limits.MAP_CELLS:
        raise Refusal(_("A map has at most {limit} cells.", limit=limits.MAP_CELLS))


def check_cells(names: Iterable[str], count: int) -> None:
    check_count(count)
    if not count:
        raise Refusal(_("This map has no cell."))
    for name in names:
        check_name(name)


def label_of(*candidates: object) -> str | None:
    """The first text that can serve as a cell's label."""
    for candidate in candidates:
        if isinstance(candidate, str) and candidate.strip():
            return composed(" ".join(candidate.split()))[: limits.NAME_CHARACTERS]
    return None


def both_ways(borders: Mapping[str, Iterable[str]]) -> dict[str, list[str]]:
    """Each cell's neighbours, when a border may be given from either side."""
    neighbours: dict[str, set[str]] = {name: set() for name in borders}
    for name, others in borders.items():
        for other in others:
            if other != name:
                neighbours[name].add(other)
                neighbours.setdefault(other, set()).add(name)
    return {name: sorted(others) for name, others in neighbours.items()}


def board_from_borders(borders: Mapping[str, Iterable[str]]) -> Board:
    neighbours = both_ways(borders)
    check_cells(neighbours, len(neighbours))
    return Board(layout="borders", cells={name: Cell(neighbours=near) for name, near in neighbours.items()})
