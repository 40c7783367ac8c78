"""Where each cell of a board lies on the page, whatever the board's layout."""

import math
import statistics
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property, reduce
from typing import Any

import shapely

from ledger.inputs.maps.board import Board
from projections.drawing.diagram import arrange
from projections.drawing.shapes import Point, Ring, box, corners, rings_of

ROOM = 30  # from the middle of an ordinary cell to its edge
_MARGIN = 10
_MOST_OUTLINES = 1_000
_NODE_STEP = 2.6 * ROOM

_Outline = tuple[list[Ring], Point]


@dataclass
class Plot:
    """A cell's outline on the page, and the point where its name goes."""

    rings: list[Ring]
    at: Point

    @cached_property
    def region(self) -> Any:
        parts = (shapely.Polygon(ring).buffer(0) for ring in self.rings if len(ring) > 2)
        return reduce(shapely.symmetric_difference, parts, shapely.Polygon())

    @cached_property
    def swollen(self) -> Any:
        """A little larger, so that neighbours whose edges nearly meet merge."""
        return self.region.buffer(ROOM / 50, join_style="mitre", mitre_limit=1.5)

    @cached_property
    def room(self) -> float:
        """How large a label may be drawn."""
        inside = 0 if self.region.is_empty else self.region.boundary.distance(shapely.Point(self.at))
        return float(min(max(inside, math.sqrt(self.region.area) / 3, ROOM / 4), 1.5 * ROOM))


@dataclass
class BoardGeometry:
    """A board laid out on the page."""

    width: float
    height: float
    plots: dict[str, Plot]
    roads: list[tuple[Point, Point]]  # borders, where shapes don't show them
    _outlines: dict[tuple[tuple[str, ...], float], list[Ring]] = field(default_factory=dict, compare=False)

    def merged(self, cells: Iterable[str]) -> Any:
        return shapely.union_all([self.plots[cell].swollen for cell in cells])

    def outline(self, cells: Iterable[str], inset: float = 0) -> list[Ring]:
        """The rings round some cells. They are remembered, since few frontiers move between moments."""
        key = tuple(cells), inset
        if (rings := self._outlines.get(key)) is None:
            if len(self._outlines) > _MOST_OUTLINES:
                self._outlines.clear()
            region = self.merged(key[0])
            region = region.buffer(-inset, join_style="mitre", mitre_limit=1.5) if inset else region
            rings = self._outlines[key] = list(rings_of(region.simplify(0.3)))
        return list(rings)


def geometry_of(board: Board) -> BoardGeometry:
    outlines = {"polygons": _polygons, "borders": _nodes}.get(board.layout, _grid)(board)
    xs, ys = zip(
        *(point for rings, at in outlines.values() for ring in (*rings, [at]) for point in ring), strict=True
    )
    left, top = min(xs) - _MARGIN, min(ys) - _MARGIN
    plots = {
        name: Plot([[(x - left, y - top) for x, y in ring] for ring in rings], (at[0] - left, at[1] - top))
        for name, (rings, at) in outlines.items()
    }
    roads = [
        (plots[name].at, plots[other].at)
        for name, cell in board.cells.items()
        for other in cell.neighbours
        if board.layout == "borders" and name < other
    ]
    return BoardGeometry(max(xs) - left + _MARGIN, max(ys) - top + _MARGIN, plots, roads)


def _grid(board: Board) -> dict[str, _Outline]:
    return {name: _tile(board.layout, *(cell.at or (0, 0))) for name, cell in board.cells.items()}


def _tile(layout: str, q: int, r: int) -> _Outline:
    side = 2 * ROOM
    if layout == "square":
        x, y = q * side, -r * side
        return [box(x - ROOM, y - ROOM, x + ROOM, y + ROOM)], (x, y)
    parity, axis = layout.split("-")
    shift = 0.5 * ((r if axis == "r" else q) % 2 == (parity == "odd"))
    radius, step = side / math.sqrt(3), side * math.sqrt(3) / 2
    at = ((q + shift) * side, -r * step) if axis == "r" else (q * step, -(r + shift) * side)
    return [corners(at, [radius] * 6, -90 if axis == "r" else 0)], at


def _polygons(board: Board) -> dict[str, _Outline]:
    shapes = {
        name: [list(zip(ring[::2], ring[1::2], strict=True)) for ring in cell.shape or ()]
        for name, cell in board.cells.items()
    }
    areas = [sum(shapely.Polygon(ring).area for ring in rings if len(ring) > 2) for rings in shapes.values()]
    scale = 2.2 * ROOM / math.sqrt(statistics.median(areas) or max(areas) or 1)
    outlines: dict[str, _Outline] = {}
    for name, rings in shapes.items():
        x, y = board.cells[name].at or (0, 0)
        outlines[name] = [[(x * scale, y * scale) for x, y in ring] for ring in rings], (x * scale, y * scale)
    return outlines


def _nodes(board: Board) -> dict[str, _Outline]:
    places = arrange({name: cell.neighbours for name, cell in board.cells.items()})
    centres = {name: (x * _NODE_STEP, y * _NODE_STEP) for name, (x, y) in places.items()}
    return {name: ([corners(at, [ROOM] * 28)], at) for name, at in centres.items()}
