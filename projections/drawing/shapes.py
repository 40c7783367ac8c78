"""What a map is made of. Coordinates have y down."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

Point = tuple[float, float]
Ring = Sequence[Point]

# A colour is "#rrggbb", or one of these names, which the site's dark theme overrides.
INKS = {
    "paper": "#fffdf9",
    "land": "#ece6d6",
    "sea": "#d3e4ec",
    "wave": "#8fb2c4",
    "town": "#cfc6b2",
    "rock": "#8d887d",
    "grid": "#b9b09b",
    "ink": "#1f262d",
    "faint": "#666253",
}
DARK, WHITE, RED = "#1f262d", "#ffffff", "#b3261e"
SWATCH = 28  # the side of a legend's sample


class Area(NamedTuple):
    rings: Sequence[Ring]  # one inside another is a hole
    fill: str | None
    stroke: str | None = None
    width: float = 1


class Line(NamedTuple):
    points: Ring
    stroke: str
    width: float = 1


class Disc(NamedTuple):
    at: Point
    radius: float
    fill: str | None
    stroke: str | None = None
    width: float = 1


class Text(NamedTuple):
    at: Point  # its middle, or the middle of its left edge
    text: str
    size: float
    fill: str = DARK
    bold: bool = False
    centred: bool = True
    halo: str | None = None


class Link(NamedTuple):
    """A page of the site."""

    page: str
    name: object
    side: str | None = None  # two sides may give their troops one name


@dataclass
class Group:
    shapes: Sequence["Shape"]
    title: str | None = None
    link: Link | None = None
    at: Point = (0, 0)
    scale: float = 1


Shape = Area | Line | Disc | Text | Group


class Key(NamedTuple):
    """One item of a legend."""

    label: str
    sample: Sequence[Shape]
    link: Link | None = None


@dataclass
class Picture:
    width: float
    height: float
    shapes: list[Shape] = field(default_factory=list)
    legend: list[Key] = field(default_factory=list)


def box(left: float, top: float, right: float, bottom: float) -> Ring:
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def frame(group: Group, margin: float) -> Ring:
    """A box round a group's areas and discs."""
    points = [
        point for shape in group.shapes if isinstance(shape, Area) for ring in shape.rings for point in ring
    ]
    for disc in (shape for shape in group.shapes if isinstance(shape, Disc)):
        points += corners(disc.at, [disc.radius] * 4)
    xs, ys = ([group.at[k] + group.scale * point[k] for point in points or [(0, 0)]] for k in (0, 1))
    return box(min(xs) - margin, min(ys) - margin, max(xs) + margin, max(ys) + margin)


def corners(at: Point, radii: Sequence[float], first: float = -90) -> Ring:
    """A polygon with its corners evenly round a point, the first at an angle in degrees."""
    angles = (math.radians(first + 360 * k / len(radii)) for k in range(len(radii)))
    return [(at[0] + r * math.cos(a), at[1] + r * math.sin(a)) for r, a in zip(radii, angles, strict=True)]


def rings_of(geometry: Any) -> Iterator[Ring]:
    """The outlines and holes of a shapely geometry."""
    for part in getattr(geometry, "geoms", [geometry]):
        if hasattr(part, "geoms"):
            yield from rings_of(part)
        elif part.geom_type == "Polygon" and not part.is_empty:
            yield from (list(ring.coords)[:-1] for ring in (part.exterior, *part.interiors))


def text_width(text: str, size: float) -> float:
    """A generous guess, since the reader's font is not known."""
    return size * sum(0.62 if ord(letter) < 0x2E80 else 1 for letter in text)


@lru_cache(20_000)
def fitted(text: str, width: float, size: float) -> tuple[str, float]:
    """The text and its size, shrunk by up to a third and then cut short to fit a width."""
    size = max(size * 0.66, min(size, width / max(text_width(text, 1), 1)))
    if text_width(text, size) > width + 0.01:
        text = text[: max(1, int(len(text) * width / text_width(text, size)) - 1)].rstrip() + "…"
    return text, size
