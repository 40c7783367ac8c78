"""Where each cell of a board lies on the page, whatever the board's layout."""

import math
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, reduce
from typing import Any, NamedTuple

import numpy
import shapely

from ledger.inputs.maps.board import Board
from projections.drawing.diagram import arrange
from projections.drawing.memo import Memo
from projections.drawing.shapes import (
    ROOM,
    Group,
    Point,
    Ring,
    Shape,
    Stamps,
    Symbol,
    bounds_of,
    box,
    corners,
    rings_of,
)

RIM = 10
_MOST_OUTLINES = 500
_NODE_STEP = 2.6 * ROOM
_HEXAGON_STEP = 52  # from one row to the next: a whole number, so that the middles are too


@dataclass(eq=False)
class Tile:
    """A cell's shape, round the point where its name goes. All the cells of a grid share one."""

    rings: list[Ring]

    @cached_property
    def region(self) -> Any:
        parts = (shapely.Polygon(ring).buffer(0) for ring in self.rings if len(ring) > 2)
        return reduce(shapely.symmetric_difference, parts, shapely.Polygon())

    @property
    def roomiest(self) -> Point | None:
        """The point that is farthest from its edges, unless it has no inside."""
        if self.region.is_empty:
            return None
        x, y = shapely.maximum_inscribed_circle(self.region, ROOM / 15).coords[0]
        return x, y

    @cached_property
    def swollen(self) -> Any:
        """A little larger, so that neighbours whose edges nearly meet merge."""
        return self.region.buffer(ROOM / 50, join_style="mitre", mitre_limit=1.5)

    @cached_property
    def scale(self) -> float:
        """Of what is drawn on it, which so stays inside it and meets no other cell's. It goes by steps."""
        inside = 0 if self.region.is_empty else self.region.boundary.distance(shapely.Point(0, 0))
        share = min(max(1.01 * inside / ROOM, 0.1), 2)
        return float(round(1.2 ** math.floor(math.log(share, 1.2)), 2))


class Plot(NamedTuple):
    tile: Tile
    at: Point

    @property
    def rings(self) -> list[Ring]:
        x, y = self.at
        return [[(x + across, y + down) for across, down in ring] for ring in self.tile.rings]

    def point(self, across: float, down: float) -> Point:
        """From its middle, as it would be on an ordinary cell."""
        return self.at[0] + across * self.tile.scale, self.at[1] + down * self.tile.scale


@dataclass
class BoardGeometry:
    """A board laid out on the page."""

    width: float
    height: float
    plots: dict[str, Plot]
    roads: list[tuple[Point, Point]]  # borders, where shapes don't show them
    _outlines: Memo = field(default_factory=lambda: Memo(_MOST_OUTLINES))

    @cached_property
    def room(self) -> float:
        return ROOM * statistics.median(plot.tile.scale for plot in self.plots.values())

    def stamped(self, symbol: Symbol, cells: Iterable[str]) -> list[Shape]:
        by_scale = defaultdict(list)
        for plot in map(self.plots.__getitem__, cells):
            by_scale[plot.tile.scale].append(plot.at)
        return [Stamps(symbol, points, scale) for scale, points in by_scale.items()]

    def tiled(self, cells: Iterable[str], draw: Callable[[list[Ring]], list[Shape]]) -> list[Shape]:
        """What `draw` makes of each cell's own shape."""
        by_tile = defaultdict(list)
        for tile, at in map(self.plots.__getitem__, cells):
            by_tile[tile].append(at)
        return [
            Stamps(Symbol(draw(tile.rings)), points) if points[1:] else Group(draw(tile.rings), at=points[0])
            for tile, points in by_tile.items()
        ]

    def outline(self, cells: tuple[str, ...], inset: float) -> list[Ring]:
        """The rings round some cells, in whole numbers. Few frontiers move between moments."""
        return self._outlines.of((cells, inset), lambda: self._outline(cells, inset))

    def _outline(self, cells: tuple[str, ...], inset: float) -> list[Ring]:
        plots = [*map(self.plots.__getitem__, cells)]
        if len({plot.tile for plot in plots}) == 1 < len(plots):  # a grid's edges match, which is far quicker
            rings = numpy.array([plot.at for plot in plots])[:, None] + plots[0].tile.rings[0]
            region = shapely.coverage_union_all(shapely.polygons(rings.round(2)))
        else:
            parts = [shapely.transform(tile.swollen, lambda xy, at=at: xy + at) for tile, at in plots]
            region = shapely.union_all(parts)
        region = region.buffer(-inset, join_style="mitre", mitre_limit=1.5)
        return [[(round(x), round(y)) for x, y in ring] for ring in rings_of(region.simplify(0.8))]


def geometry_of(board: Board) -> BoardGeometry:
    laid = {"polygons": _polygons, "borders": _nodes}.get(board.layout, _grid)(board)
    edges = {tile: bounds_of([*tile.rings, [(0, 0)]]) for tile in {plot.tile for plot in laid.values()}}
    left, top, right, bottom = bounds_of(
        [[(x + edges[tile][k], y + edges[tile][k + 1]) for tile, (x, y) in laid.values()] for k in (0, 2)]
    )
    left, top = round(left) - RIM, round(top) - RIM
    plots = {name: Plot(tile, (x - left, y - top)) for name, (tile, (x, y)) in laid.items()}
    roads = [
        (plots[name].at, plots[other].at)
        for name, cell in (board.cells.items() if board.layout == "borders" else ())
        for other in cell.neighbours
        if name < other
    ]
    return BoardGeometry(round(right) - left + RIM, round(bottom) - top + RIM, plots, roads)


def _grid(board: Board) -> dict[str, Plot]:
    places = {name: cell.at or (0, 0) for name, cell in board.cells.items()}
    if board.layout == "square":
        tile = Tile([box(-ROOM, -ROOM, ROOM, ROOM)])
        return {name: Plot(tile, (2 * ROOM * q, -2 * ROOM * r)) for name, (q, r) in places.items()}
    is_odd, by_rows = board.layout.startswith("odd"), board.layout.endswith("r")
    third = _HEXAGON_STEP / 3
    pointed = [
        (0, -2 * third),
        (ROOM, -third),
        (ROOM, third),
        (0, 2 * third),
        (-ROOM, third),
        (-ROOM, -third),
    ]
    tile = Tile([pointed if by_rows else [(y, x) for x, y in pointed]])

    def middle(q: int, r: int) -> Point:
        if by_rows:
            return ROOM * (2 * q + (r % 2 == is_odd)), -r * _HEXAGON_STEP
        return q * _HEXAGON_STEP, -ROOM * (2 * r + (q % 2 == is_odd))

    return {name: Plot(tile, middle(*place)) for name, place in places.items()}


def _polygons(board: Board) -> dict[str, Plot]:
    shapes = {
        name: [list(zip(ring[::2], ring[1::2], strict=True)) for ring in cell.shape or ()]
        for name, cell in board.cells.items()
    }
    areas = [sum(shapely.Polygon(ring).area for ring in rings if len(ring) > 2) for rings in shapes.values()]
    scale = 2.4 * ROOM / math.sqrt(statistics.median(areas) or max(areas) or 1)
    plots = {}
    for name, rings in shapes.items():
        whole = Tile([[(x * scale, y * scale) for x, y in ring] for ring in rings])
        left, top = map(round, whole.roomiest or (value * scale for value in board.cells[name].at or (0, 0)))
        tile = Tile([[(x - left, y - top) for x, y in ring] for ring in whole.rings])
        plots[name] = Plot(tile, (left, top))
    return plots


def _nodes(board: Board) -> dict[str, Plot]:
    places = arrange({name: cell.neighbours for name, cell in board.cells.items()})
    tile = Tile([corners((0, 0), [ROOM + 0.5] * 28)])
    return {
        name: Plot(tile, (round(x * _NODE_STEP), round(y * _NODE_STEP))) for name, (x, y) in places.items()
    }
