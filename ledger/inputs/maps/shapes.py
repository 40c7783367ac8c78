"""Polygons: which share a border, and their outlines as small whole numbers."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import shapely

from ledger.errors import Refusal
from ledger.i18n import _

Point = tuple[float, float]
Area = list[list[list[Point]]]  # polygons, each its outline and then its holes
Drawing = tuple[list[list[int]] | None, tuple[int, int] | None]

_SLACK = 1e-7  # of the map's size: a gap this thin is a rounding error
_STRETCH = 200  # in slacks: the outline of a contact that is more than a point
_POINTS_KEPT = 20_000
_POINTS_KEPT_PER_CELL = 12
_BATCH = 50


def touching(areas: list[Area]) -> set[tuple[int, int]]:
    """The pairs of areas that share a stretch of border, by their places in the list."""
    pairs = set(_sharing_a_segment(areas))
    shapes = shapely.make_valid(_geometries(areas))
    left, bottom, right, top = shapely.total_bounds(shapes)
    slack = max(right - left, top - bottom) * _SLACK
    boxes = (shapely.bounds(shapes) + (-slack, -slack, slack, slack)).tolist()  # noqa: RUF005
    # What remains are borders that the two sides draw through different points.
    for first, second in _near(shapes, boxes):
        if (first, second) not in pairs and _overlap(boxes[first], boxes[second]) > _STRETCH * slack / 2:
            grown = shapely.buffer(shapes[second], slack, quad_segs=1)
            if shapely.intersection(shapes[first], grown).length > _STRETCH * slack:
                pairs.add((first, second))
    return pairs


def drawn(areas: list[Area], *, project: bool) -> list[Drawing]:
    """Each area's rings, with y down, and a point inside it for its name."""
    shapes = _geometries(areas)
    left, bottom, right, top = shapely.total_bounds(shapes)
    in_degrees = project and left >= -180 and right <= 360 and bottom >= -90 and top <= 90
    narrowing = max(math.cos(math.radians((bottom + top) / 2)), 0.2) if in_degrees else 1
    span = max((right - left) * narrowing, top - bottom)
    if span < 1e-9:
        raise Refusal(_("The shapes of this map have no size."))
    scale = max(2_000, 100 * math.isqrt(len(areas))) / span
    shapes = shapely.transform(shapes, lambda points: (points - (left, top)) * (scale * narrowing, -scale))
    budget = max(_POINTS_KEPT, _POINTS_KEPT_PER_CELL * len(areas))
    for tolerance in (0.5, 1, 2, 4):
        simpler = shapely.simplify(shapes, tolerance)
        if shapely.count_coordinates(simpler) <= budget:
            break
    return [_drawing(shape, tolerance) for shape in simpler]


def _geometries(areas: list[Area]) -> Any:
    shapes = shapely.empty(len(areas))
    shapes[:] = [
        shapely.multipolygons([shapely.Polygon(rings[0], rings[1:]) for rings in area]) for area in areas
    ]
    return shapes


def _sharing_a_segment(areas: list[Area]) -> Iterator[tuple[int, int]]:
    drawn_by: dict[tuple[Point, Point], int] = {}
    for index, area in enumerate(areas):
        for ring in (ring for rings in area for ring in rings):
            for start, end in pairwise(ring):
                other = drawn_by.setdefault((start, end) if start < end else (end, start), index)
                if other != index and start != end:
                    yield other, index


def _near(shapes: Any, boxes: list[list[float]]) -> list[tuple[int, int]]:
    tree = shapely.STRtree(shapes)
    pairs: list[tuple[int, int]] = []
    for start in range(0, len(boxes), _BATCH):
        firsts, seconds = tree.query(shapely.box(*zip(*boxes[start : start + _BATCH], strict=True)))
        later = firsts + start < seconds
        pairs += zip((firsts[later] + start).tolist(), seconds[later].tolist(), strict=True)
        if len(pairs) > 10_000 + 20 * len(boxes):
            raise Refusal(_("The shapes of this map lie on top of each other: cells must be side by side."))
    return pairs


def _overlap(first: list[float], second: list[float]) -> float:
    """The width plus the height of what two boxes have in common."""
    return sum(min(first[axis + 2], second[axis + 2]) - max(first[axis], second[axis]) for axis in (0, 1))


def _drawing(shape: Any, tolerance: float) -> Drawing:
    largest, *others = sorted(shapely.get_parts(shape), key=lambda part: -part.area)
    rings = [
        shapely.get_coordinates(ring)[:-1].round().astype(int).ravel().tolist()
        for part in (largest, *(part for part in others if part.area >= 4 * tolerance**2))
        for ring in shapely.get_rings(part)
    ]
    centre = largest.centroid
    inside = centre if largest.intersects(centre) else largest.point_on_surface()
    return rings, (round(inside.x), round(inside.y))
