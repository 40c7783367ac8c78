"""Symbols that tell things apart without colour."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import shapely

from ledger.core.model import Json
from ledger.i18n import _
from projections.drawing.banners import Banner
from projections.drawing.shapes import (
    DARK,
    RED,
    SWATCH,
    WHITE,
    Area,
    Disc,
    Group,
    Key,
    Line,
    Link,
    Point,
    Ring,
    Shape,
    Text,
    box,
    corners,
    rings_of,
)

MIDDLE = (SWATCH / 2, SWATCH / 2)
SAMPLE = box(1, 1, SWATCH - 1, SWATCH - 1)


def star(at: Point, size: float) -> Shape:
    return Area([corners(at, [size, size * 0.45] * 5)], DARK, WHITE, size / 8)


def swords(at: Point, size: float, *, raging: bool) -> list[Shape]:
    """Crossed swords: on red while the battle is open."""
    ground, steel = (RED, WHITE) if raging else (WHITE, DARK)
    shapes: list[Shape] = [Disc(at, size, ground, steel, size / 9)]
    for side in (-1, 1):
        for stroke in (((-0.5, 0.5), (0.5, -0.5)), ((-0.5, 0.1), (-0.1, 0.5))):
            points = [(at[0] + side * x * size, at[1] + y * size) for x, y in stroke]
            shapes.append(Line(points, steel, size / 6.5))
    return shapes


def waves(at: Point, size: float) -> Shape:
    return Line(
        [(at[0] + size * k / 3, at[1] + size * (-1) ** k / 9) for k in range(-3, 4)], "wave", size / 8
    )


@lru_cache(1_000)
def stripes(region: Any, step: float, fill: str, stroke: str | None = None) -> Shape:
    """Diagonal bands across a shapely geometry."""
    left, top, right, bottom = region.bounds
    bands = []
    for k in range(int((left + top) // step), int((right + bottom) // step) + 1):
        near, far = k * step, (k + 0.5) * step
        bands.append(
            shapely.Polygon(
                [(near - top, top), (far - top, top), (far - bottom, bottom), (near - bottom, bottom)]
            )
        )
    return Area(list(rings_of(region.intersection(shapely.MultiPolygon(bands)))), fill, stroke, step / 22)


def highlight(outlines: Sequence[Ring]) -> list[Shape]:
    return [Area(outlines, None, DARK, 6), Area(outlines, None, "#ffd21f", 3.5)]


def shield(banner: Banner) -> list[Shape]:
    """A player's sample in a legend."""
    return [Area([SAMPLE], banner.deep, banner.dark), Text(MIDDLE, banner.tag, 12, bold=True)]


def battle(battle: Json, at: Point, size: float) -> Shape:
    title = _(
        "Battle {id}: {attacker} attacks {defender} at {cell}",
        id=battle["id"],
        attacker=battle["attacker"],
        defender=battle["defender"],
        cell=battle["cell"],
    )
    return Group(swords(at, size, raging=battle["raging"]), title, Link("battle", battle["id"]))


def battle_keys(battles: list[Json]) -> Iterator[Key]:
    for raging, label in ((True, _("Battle under way")), (False, _("Battle fought"))):
        if any(battle["raging"] == raging for battle in battles):
            yield Key(label, swords(MIDDLE, 12, raging=raging))
