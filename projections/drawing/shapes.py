"""What a map is made of. Coordinates have y down."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

Point = tuple[float, float]
Ring = Sequence[Point]
Bounds = tuple[float, float, float, float]  # left, top, right and bottom
Distance = Literal["near", "far"]

# A colour is "#rrggbb", "#rrggbbaa" if it lets what is under it through, or one of these names.
INKS = {
    "paper": "#fffdf9",
    "land": "#ece6d6",
    "town": "#cfc6b2",
    "rock": "#8d887d",
    "grid": "#b9b09b",
    "ink": "#1f262d",
    "faint": "#5b574a",
}
DARK, WHITE, RED = "#1f262d", "#fff", "#b3261e"
SWATCH = 28  # the side of a legend's sample
ROOM = 30  # from the middle of an ordinary cell to its edge
NEAR_PIXELS = 18  # where a cell's room is drawn smaller than this, the map is seen from afar


class Area(NamedTuple):
    rings: Sequence[Ring]  # one inside another is a hole
    fill: str | None
    stroke: str | None = None
    width: float = 1
    hatched: bool = False  # its fill is diagonal bands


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


class Backdrop(NamedTuple):
    """The referee's own drawing."""

    bounds: Bounds
    digest: str


@dataclass(frozen=True, eq=False)
class Symbol:
    """Opaque shapes round (0, 0). It is written or painted once, however often it is stamped."""

    shapes: Sequence["Shape"]


class Stamps(NamedTuple):
    symbol: Symbol
    points: Sequence[Point]
    scale: float = 1


class Link(NamedTuple):
    """A page of the site."""

    page: str
    name: object
    side: str | None = None  # two sides may give their troops one name


@dataclass
class Group:
    shapes: Sequence["Shape"]
    title: str | None = None  # what a tap on it, or on one of its spots, says
    link: Link | None = None
    at: Point = (0, 0)
    scale: float = 1
    spots: Sequence[str] = ()
    seen_from: Distance | None = None  # if only from there


Shape = Area | Line | Disc | Text | Backdrop | Stamps | Group


class Spot(NamedTuple):
    """A place that can be tapped."""

    rings: Sequence[Ring]
    at: Point
    title: str = ""


@dataclass(eq=False)
class Ground:
    """What no order changes. A page names its files, which the browser keeps."""

    since: int  # the entry from which it holds
    width: float
    height: float
    terrain: Sequence[Shape]
    names: Sequence[Shape]  # seen only from near
    spots: dict[str, Spot]
    kept: dict[Any, Any] = field(default_factory=dict)  # what is worked out from it, and lasts as long


class Key(NamedTuple):
    """One item of a legend."""

    label: str
    sample: Symbol
    link: Link | None = None
    seen_from: Distance | None = None


@dataclass(eq=False)
class Region:
    """A part of a picture that the next moment's most often shares, such as one nation's."""

    shapes: Sequence[Shape]
    kept: dict[Any, Any] = field(default_factory=dict)


@dataclass
class Picture:
    """From the bottom up: the backdrop, the terrain, the regions, the shapes and the cells' names."""

    width: float
    height: float
    shapes: list[Shape] = field(default_factory=list)
    legend: list[Key] = field(default_factory=list)
    ground: Ground | None = None
    backdrop: Backdrop | None = None
    regions: list[Region] = field(default_factory=list)
    spots: dict[str, Spot] = field(default_factory=dict)  # besides the ground's, and over them
    room: float = ROOM  # that of its usual cell or piece, which says how near one must be to read it

    def layers(self) -> list[Shape]:
        under: list[Shape] = [self.backdrop] if self.backdrop else []
        under += self.ground.terrain if self.ground else []
        under += (shape for region in self.regions for shape in region.shapes)
        names = [Group(self.ground.names, seen_from="near")] if self.ground else []
        return [*under, *self.shapes, *names]

    def spot(self, name: str) -> Spot | None:
        return self.spots.get(name) or (self.ground.spots.get(name) if self.ground else None)


def groups_in(shapes: Sequence[Shape]) -> Iterator[Group]:
    for shape in shapes:
        if isinstance(shape, Group):
            yield shape
            yield from groups_in(shape.shapes)


def box(left: float, top: float, right: float, bottom: float) -> Ring:
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def bounds_of(rings: Sequence[Ring]) -> Bounds:
    xs, ys = zip(*(point for ring in rings for point in ring), strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def frame(group: Group, margin: float) -> Spot:
    """A box round a group's areas and discs."""
    rings = [ring for shape in group.shapes if isinstance(shape, Area) for ring in shape.rings]
    rings += [corners(disc.at, [disc.radius] * 4) for disc in group.shapes if isinstance(disc, Disc)]
    edges = enumerate(bounds_of(rings or [[(0, 0)]]))
    left, top, right, bottom = (group.at[k % 2] + group.scale * edge for k, edge in edges)
    middle = (left + right) / 2, (top + bottom) / 2
    return Spot([box(left - margin, top - margin, right + margin, bottom + margin)], middle)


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
