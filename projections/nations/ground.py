"""The nation game's bare map: the cells, their landscapes and names, and borders that shapes don't show."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from ledger.i18n import _
from ledger.inputs.maps.board import Board, Cell
from projections.drawing.landscapes import LOOKS
from projections.drawing.lettering import block
from projections.drawing.plots import BoardGeometry, Plot
from projections.drawing.shapes import (
    DARK,
    RED,
    ROOM,
    WHITE,
    Area,
    Ground,
    Group,
    Key,
    Line,
    Point,
    Ring,
    Shape,
    Spot,
    Symbol,
    Text,
)

_TOUCHING = 2.9 * ROOM  # on a grid, the farthest apart that two neighbours' middles lie
_IN_SIGHT = 7 * ROOM  # a longer crossing would cut through the whole map
_LONGEST_CODE = 5  # a longer one would be too small to read, and nobody writes it
_GRID, _CODE = "#a9a48f", "#3f3c33"


def ground_of(
    board: Board, opening: Board, geometry: BoardGeometry, since: int, *, is_clear: bool
) -> tuple[Ground, list[Key]]:
    """With its legend. One that `is_clear` lets the referee's drawing through."""
    by_kind = defaultdict[str | None, list[str]](list)
    for name, cell in board.cells.items():
        by_kind["sea" if cell.sea else cell.landscape].append(name)
    terrain: list[Shape] = [Line(road, "faint", 2) for road in geometry.roads]
    legend, spots = [], {}
    for kind, look in LOOKS.items():
        cells = by_kind.get(kind, [])
        terrain += geometry.tiled(cells, partial(_tile, None if is_clear else look.colour))
        if cells and look.figure and not is_clear:
            terrain += geometry.stamped(Symbol(look.scattered()), cells)
            legend.append(Key(_(look.name), look.sample()))
        landscape = f" · {_(look.name)}" if look.name else ""
        for name in cells:
            plot, label = geometry.plots[name], board.cells[name].label
            place = f"{label} ({name})" if label and label != name else name
            spots[name] = Spot(plot.rings, plot.at, place + landscape)
    borders, keys, beyond = _borders(opening, board, geometry)
    names = [
        line
        for name, cell in board.cells.items()
        for line in _name(name, cell, geometry.plots[name], beyond.get(name), is_clear=is_clear)
    ]
    in_order = {name: spots[name] for name in board.cells}
    return Ground(
        since, geometry.width, geometry.height, [*terrain, *borders], names, in_order
    ), legend + keys


def place_name(name: str, cell: Cell) -> str | None:
    """None for a cell that has only a number or a code."""
    return cell.label or (None if len(name) < 3 or any(letter.isdigit() for letter in name) else name)


def _tile(colour: str | None, rings: list[Ring]) -> list[Shape]:
    """Over a drawing, which may be dark or light, its edge is both."""
    return (
        [Area(rings, colour, _GRID, 0.6)]
        if colour
        else [Area(rings, None, WHITE, 1.6), Area(rings, None, DARK, 0.6)]
    )


def _name(name: str, cell: Cell, plot: Plot, beyond: list[str] | None, *, is_clear: bool) -> list[Text]:
    """It has the top of the cell to itself. A named place's code, which posts use too, goes at its side."""
    place, scale = place_name(name, cell), plot.tile.scale
    text = (place or name) + (f" ↔ {' '.join(beyond)}" if beyond else "")
    style = Text(plot.point(0, -18.5), text, 8.5 * scale, _CODE, halo=WHITE if is_clear else None)
    if not place:
        return block(style, 52 * scale, 19 * scale)
    named = block(style._replace(size=10.5 * scale, fill=DARK, bold=True, halo=WHITE), 52 * scale, 19 * scale)
    if place == name or len(name) > _LONGEST_CODE:
        return named
    return named + block(
        style._replace(at=plot.point(20.5, -4.5), text=name, halo=WHITE), 18 * scale, 9 * scale
    )


def _borders(
    opening: Board, board: Board, geometry: BoardGeometry
) -> tuple[list[Shape], list[Key], dict[str, list[str]]]:
    """Straits and closed borders, their keys, and each cell's neighbours that are too far off for a line."""
    shapes: list[Shape] = []
    keys: dict[str, Key] = {}
    beyond = defaultdict(list)
    for name, cell in () if board.layout == "borders" else board.cells.items():
        here, before = geometry.plots[name].at, opening.cells.get(name, cell).neighbours
        for other in cell.neighbours if before == cell.neighbours else sorted({*cell.neighbours, *before}):
            gap = math.dist(here, there := geometry.plots[other].at)
            is_apart = other not in before if board.layout == "polygons" else gap > _TOUCHING
            if other not in cell.neighbours:
                if name < other and not is_apart:
                    shapes.append(_barrier(here, there))
                    keys["closed"] = Key(_("Closed border"), Symbol([_barrier((-12, 0), (12, 0), 1)]))
            elif is_apart:
                keys["crossing"] = Key(_("Crossing"), Symbol([*_crossing((-22, 0), (22, 0), 10)]))
                if gap > _IN_SIGHT:
                    beyond[name].append(other)
                elif name < other:
                    shapes.append(Group([*_crossing(here, there, 0.7 * ROOM)], f"{name} ↔ {other}"))
    return shapes, list(keys.values()), beyond


def _crossing(start: Point, end: Point, clearance: float) -> Iterator[Shape]:
    length = math.dist(start, end) or 1
    dx, dy = (end[0] - start[0]) / length, (end[1] - start[1]) / length
    for dash in range(round(clearance), round(length - clearance), 9):
        yield Line([(start[0] + dx * along, start[1] + dy * along) for along in (dash, dash + 4)], "ink", 2.2)


def _barrier(one: Point, other: Point, length: float = 0.55) -> Shape:
    x, y = (one[0] + other[0]) / 2, (one[1] + other[1]) / 2
    dx, dy = (one[1] - other[1]) * length / 2, (other[0] - one[0]) * length / 2
    return Line([(x - dx, y - dy), (x + dx, y + dy)], RED, 4)
