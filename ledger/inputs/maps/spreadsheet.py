"""A map drawn in a spreadsheet, one terrain to a cell; and a blank one of a given size."""

import re
from collections.abc import Container, Mapping, Sequence
from itertools import pairwise

from ledger.core.model import Json
from ledger.errors import Refusal
from ledger.i18n import _, listing
from ledger.inputs.maps.board import Board, Cell, check_cells, check_count, label_of
from ledger.inputs.maps.grids import Position, grid_name, grid_neighbours
from ledger.inputs.maps.grounds import (
    GROUNDS,
    is_known_terrain,
    landscape_of,
    marks,
    terrain_and_name,
    written_ground,
)
from ledger.inputs.sheets.cells import column_letters, flaw, own
from ledger.inputs.sheets.grid import HEADER_WITHIN, Grid, Line, SheetFault
from ledger.inputs.sheets.notices import mark_used, notice, quoted, some
from ledger.names import fold

_HEXAGONS = "even-q"  # columns B, D… are half a cell lower
_TITLES = ("carte", "map", "grille", "grid", "terrain", "monde", "world")
_SIZE = re.compile(r"\s*([0-9]{1,9})\s*[x×*]\s*([0-9]{1,9})\s*", re.IGNORECASE)
_LABEL = re.compile(r"[A-Za-z]{1,3}|[0-9]{1,6}")
_KEY = re.compile(r"([^\s,=:]{1,3})\s?[=:]\s?([^,;=:]{1,40})")
_NO_CELL = ("", "-", "–", "—")

_Drawn = Mapping[str, tuple[Position, str]]  # each cell's column and row from 0, and its text


def is_size(text: str) -> bool:
    return bool(_SIZE.fullmatch(text))


def blank_grid(size: str) -> Board:
    found = _SIZE.fullmatch(size)
    if not found:
        raise Refusal(_("A grid's size is its columns by its rows, as in “14x10”."))
    width, height = int(found[1]), int(found[2])
    check_count(max(width, height, width * height))
    drawn = {grid_name(x, y): ((x, y), "") for y in range(height) for x in range(width)}
    return _board(drawn, _HEXAGONS, {"": {}})


def read_drawn(grids: Sequence[Grid], *, squares: bool) -> Board | None:
    """The map that one of the sheets draws, or None if none does."""
    maps = [(grid, drawn) for grid in _likely(grids) if (drawn := _labelled(grid) or _bare(grid))]
    if len(maps) > 1:
        message = _(
            "The sheets {sheets} could each be the map. Name the right one “Map”.",
            sheets=listing(grid.sheet or "" for grid, _drawn in maps),
        )
        raise Refusal(message)
    if not maps:
        return None
    grid, drawn = maps[0]
    mark_used(grid)
    texts = {text: terrain_and_name(text) for _place, text in drawn.values()}
    legend = _legend(grids, grid, {*texts, *(terrain for terrain, _label in texts.values())})
    layout, words, fields = "square" if squares else _HEXAGONS, dict[str, None](), {}
    for text, (sign, label) in texts.items():
        terrain, shared_label = terrain_and_name(legend[sign]) if sign in legend else (sign, None)
        words[terrain] = None
        fields[text] = marks(written_ground(terrain), landscape_of(terrain), layout)
        fields[text]["label"] = label_of(label, shared_label)
    if unknown := [word for word in words if not is_known_terrain(word)]:
        notice(grid, _("taken for land: {words}. For water, write “sea”.", words=quoted(unknown)))
    return _board(drawn, layout, fields)


def _legend(grids: Sequence[Grid], drawing: Grid, terrains: set[str]) -> dict[str, str]:
    """What the map's signs stand for, as in "M = mer", or "M" beside a word that is not on the map."""
    legend: dict[str, str] = {}
    for grid in grids:
        for _number, cells in grid.lines if grid is drawing or "legend" in fold(grid.sheet or "") else ():
            pairs = [
                found.groups() for cell in cells if cell not in terrains for found in _KEY.finditer(cell)
            ]
            for sign, meaning in (*pairwise(cells), *pairs):
                if sign not in terrains or len(sign) > 3 or meaning in terrains:
                    continue
                # A landscape undoes no ground: with "# = montagne", "#" is still impassable.
                has_ground = written_ground(legend.get(sign, sign))
                if written_ground(meaning) or (is_known_terrain(meaning) and not has_ground):
                    legend[sign] = meaning
                    mark_used(grid)
    return {sign: meaning for sign, meaning in legend.items() if fold(sign) not in GROUNDS}


def _likely(grids: Sequence[Grid]) -> Sequence[Grid]:
    titled = [grid for grid in grids if fold(grid.sheet or "") in _TITLES]
    return titled or [grid for grid in grids if _header(grid) is not None] or grids


def _board(drawn: _Drawn, layout: str, fields: Mapping[str, Json]) -> Board:
    """`fields` has what each text says of a cell."""
    check_cells(drawn, len(drawn))
    positions = {name: (x, -y) for name, ((x, y), _terrain) in drawn.items()}
    neighbours = grid_neighbours(layout, positions)
    cells = {
        name: Cell(neighbours=neighbours[name], at=positions[name], **fields[text])
        for name, (_place, text) in drawn.items()
    }
    return Board.model_validate({"layout": layout, "cells": cells})


def _rank(label: str) -> int | None:
    """A row's or a column's number from its label: 1 for "1" and "A", 27 for "AA"."""
    if not _LABEL.fullmatch(label):
        return None
    if label.isdigit():
        return int(label)
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(label.upper()[::-1]))


def _columns(cells: list[str]) -> dict[int, str]:
    """The labels A, B, C… or 1, 2, 3… that a row has, by their index."""
    for start, first in enumerate(cells[:HEADER_WITHIN]):
        if (rank := _rank(first)) in (0, 1):
            end = start
            while end < len(cells) and _rank(cells[end]) == rank + end - start:
                end += 1
            if end - start > 1 and all(cell.isdigit() == first.isdigit() for cell in cells[start:end]):
                return {index: cells[index] for index in range(start, end)}
    return {}


def _header(grid: Grid) -> int | None:
    for index, (_number, cells) in enumerate(grid.lines[:HEADER_WITHIN]):
        columns = _columns(cells)
        if not columns or len(own(cells[: min(columns)])) > 1:
            continue
        # Numbers that count up are also the start of many a row of figures, or of terrains by number.
        is_figures = not min(columns) or any(_looks_full(row) for _number, row in grid.lines[:index])
        if not (cells[max(columns)].isdigit() and is_figures):
            return index
    return None


def _looks_full(cells: list[str]) -> bool:
    return len(own(cells)) > 2


def _labelled(grid: Grid) -> _Drawn:
    """The cells under a row of labels. Whatever stands apart, below or to the right, is a legend."""
    if (start := _header(grid)) is None:
        return {}
    columns, body = _columns(grid.lines[start][1]), grid.lines[start + 1 :]
    left, right = min(columns), max(columns)
    if not (left and any(_row_label(cells, left) for _number, cells in body)):
        body = _first_block(body)
        labels = {number: str(place) for place, (number, _cells) in enumerate(body, start=1)}
    else:
        labels = {number: label for number, cells in body if (label := _row_label(cells, left))}
    _check_labels(grid, body, labels, columns)
    lowest = min((_rank(label) or 0 for label in labels.values()), default=0)
    drawn = {}
    for number, cells in body:
        if label := labels.get(number, ""):
            if (stray := "".join(cells[right + 1 : right + 2])) not in ("", label):
                message = _(
                    "“{value}” is in a column that has no letter or number above it.", value=stray[:40]
                )
                raise SheetFault(message, None, grid, number)
            y = (_rank(label) or 0) - lowest
            for index, terrain in enumerate(cells[left : right + 1]):
                if terrain not in _NO_CELL:
                    name = _name(columns[left + index], label, index)
                    drawn[name] = (index, y), _terrain(grid, number, left + index, name, terrain)
            check_count(len(drawn))
    if not drawn:
        message = _(
            "This grid is empty. Colours are not read: write a terrain in each cell, such as land or sea."
        )
        raise SheetFault(message, None, grid)
    _name_left_out(grid, labels, drawn)
    return drawn


def _name_left_out(grid: Grid, rows: Container[int], drawn: _Drawn) -> None:
    """Warn of rows of terrains that stand apart: they are taken for a legend, and may be an island."""
    terrains = {terrain for _place, terrain in drawn.values()}
    others = [(number, own(cells)) for number, cells in grid.lines if number not in rows]
    if left_out := [
        str(number)
        for number, words in others
        if words and (terrains.issuperset(words) or all(map(written_ground, words)))
    ]:
        notice(grid, _("rows that are not taken as part of the map: {rows}.", rows=some(left_out)))


def _terrain(grid: Grid, row: int, column: int, name: str, text: str) -> str:
    """A cell's word. A spreadsheet's error is refused, since any unknown word would be land."""
    if cause := flaw(text):
        message = _("For the map's cell {cell}: {message}", cell=name, message=cause)
        raise SheetFault(message, None, grid, row, column_letters(column))
    return text


def _row_label(cells: list[str], left: int) -> str:
    label = "".join(cells[left - 1 : left])
    return (
        label if label.isascii() and _LABEL.fullmatch(label) and (label.isdigit() or label.isupper()) else ""
    )


def _check_labels(grid: Grid, body: list[Line], labels: dict[int, str], columns: dict[int, str]) -> None:
    seen = set()
    for number, cells in body:
        across = cells[min(columns) : max(columns) + 1]
        if number in labels:
            if _rank(labels[number]) in seen:
                raise SheetFault(_("The grid has two rows “{row}”.", row=labels[number]), None, grid, number)
            seen.add(_rank(labels[number]))
        elif len(own(across)) > max(2, len(columns) // 2) and across != list(columns.values()):
            raise SheetFault(_("This row of the grid has no number before it."), None, grid, number)


def _name(column: str, row: str, index: int) -> str:
    """A cell's name, in which the letter comes first, whichever side it is written on."""
    if not row.isdigit():
        return f"{row}{int(column) if column.isdigit() else column}"
    return grid_name(index, int(row) - 1)


def _first_block(lines: list[Line]) -> list[Line]:
    """The lines up to the last row that is too full to be a legend's."""
    width = max((len(own(cells)) for _number, cells in lines), default=0)
    full = [index for index, (_number, cells) in enumerate(lines) if len(own(cells)) > min(2, width - 1)]
    end = full[-1] + 1 if full else 0
    while 0 < end < len(lines) and lines[end][0] == lines[end - 1][0] + 1:
        end += 1
    return lines[:end]


def _bare(grid: Grid) -> _Drawn:
    """The cells of a grid with no labels. Each keeps the name that the spreadsheet gives it."""
    lines = _first_block(grid.lines)
    check_count(sum(sum(map(bool, cells)) for _number, cells in lines))
    words = [fold(cell) for _number, cells in lines for cell in own(cells)]
    first = own(lines[0][1]) if lines else []
    is_merged_ground = len(first) == 1 and lines[0][1].count(first[0]) > 1 and written_ground(first[0])
    if len(first) == 1 and words.count(fold(first[0])) == 1 and not is_merged_ground and not flaw(first[0]):
        lines = [line for line in lines[1:] if line[1] != lines[0][1]]  # a title
    rows = [[fold(terrain_and_name(cell)[0]) for cell in cells if cell] for _number, cells in lines]
    if len(rows) < 2 or max(map(len, rows)) < 2:
        return {}
    # A table's first row names its columns: no word of it comes again. Terrains do.
    below = {word for row in rows[1:] for word in row}
    repeats = len(set(rows[0])) < len(rows[0]) or below.intersection(rows[0])
    is_drawing = repeats and len(below) <= max(6, sum(map(len, rows)) // 2)
    if not (is_drawing or "sea" in map(written_ground, rows[0])):
        return {}
    top = lines[0][0] if lines[0] is not grid.lines[0] else 1
    drawn = {}
    for number, cells in lines:
        for x, terrain in enumerate(cells):
            if terrain not in _NO_CELL:
                name = grid_name(x, number - top)
                drawn[name] = (x, number - top), _terrain(grid, number, x, name, terrain)
    _name_left_out(grid, dict(lines), drawn)
    return drawn
