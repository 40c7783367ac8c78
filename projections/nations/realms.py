"""One nation on the map: its land, its armies, and the resources and holdings there.

A cell has its name at the top, a counter in the middle, and a row of landmarks at the bottom.
A star goes on its left; its code and a battle's swords go on its right.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from ledger.i18n import _
from ledger.inputs.maps.board import Board
from ledger.rules.nations.house_rules import HouseRules
from ledger.rules.nations.units import UnitType
from projections.drawing import marks
from projections.drawing.banners import Banner
from projections.drawing.lettering import text_width
from projections.drawing.plots import BoardGeometry
from projections.drawing.shapes import (
    DARK,
    WHITE,
    Area,
    Group,
    Link,
    Shape,
    Stamps,
    Symbol,
    Text,
    box,
    corners,
)
from projections.nations.armies import Bodies, Defence, defences

BATTLE_AT = (20, 8)
_GOLD = "#f4cf6a"
ARMY = Symbol([Area([box(-11, -10, 11, 10)], DARK), Text((0, 0), "3", 14, WHITE, bold=True)])

Cells = tuple[str, ...]


@dataclass(eq=False)
class Definitions:
    """The setup as it stood at some moment."""

    board: Board
    types: dict[str, UnitType]
    house_rules: HouseRules


class Power(NamedTuple):
    name: str
    banner: Banner


class Landmark(NamedTuple):
    name: str
    tag: str
    is_resource: bool
    nation: str | None
    colour: str = DARK  # its nation's, on another's land


Landmarks = tuple[tuple[str, Landmark], ...]  # each with its cell


class Land(NamedTuple):
    """What a nation owns."""

    power: Power
    metropole: Cells
    provinces: Cells


class Realm(NamedTuple):
    """What a nation holds, and all that stands there."""

    power: Power
    capital: str | None
    held: Cells
    occupied: Cells
    landmarks: Landmarks
    units: Bodies = ()  # its own and its guests'

    def defences(self, definitions: Definitions) -> Iterator[Defence]:
        return defences(definitions, self.power.name, self.capital or "", self.held, self.units)


def land_shapes(land: Land, geometry: BoardGeometry) -> Iterator[Shape]:
    (name, banner), edge = land.power, min(geometry.room / 12, 2.5)
    link, frontier = Link("nation", name), geometry.outline(land.metropole + land.provinces, edge / 2 + 0.2)
    tint = Area(frontier, banner.bright + "40", banner.dark, edge)
    yield Group([tint], _("owned by {owner}", owner=name), link, spots=land.provinces)
    if land.metropole:
        heart = Area(geometry.outline(land.metropole, 2 * edge), banner.bright + "28", banner.dark, edge / 3)
        yield Group([heart], _("métropole of {owner}", owner=name), link, spots=land.metropole)


def realm_shapes(realm: Realm, geometry: BoardGeometry, definitions: Definitions) -> Iterator[Shape]:
    name, banner = realm.power
    if realm.occupied:
        stripes = geometry.tiled(
            realm.occupied, lambda rings: [Area(rings, banner.bright, banner.dark, hatched=True)]
        )
        yield Group(
            stripes, _("occupied by {occupier}", occupier=name), Link("nation", name), spots=realm.occupied
        )
    near = [*_counters(realm, geometry, definitions), *landmark_shapes(realm.landmarks, geometry)]
    if realm.capital:
        plot = geometry.plots[realm.capital]
        star = marks.stamp(marks.STAR, plot.point(-20.5, 1), 8.4 * plot.tile.scale)
        near.insert(0, Group([star], _("capital of {owner}", owner=name), spots=[realm.capital]))
    yield Group(near, seen_from="near")


def _counters(realm: Realm, geometry: BoardGeometry, definitions: Definitions) -> Iterator[Shape]:
    for cells, size, title in realm.defences(definitions):
        counter = _counter(realm.power.banner, size)
        # One that is used once is shorter where it stands.
        plot = geometry.plots[cells[0]]
        alone = Group(counter.shapes, title, at=plot.at, scale=plot.tile.scale, spots=cells)
        yield Group(geometry.stamped(counter, cells), title, spots=cells) if cells[1:] else alone


@lru_cache(2_000)
def _counter(banner: Banner, units: int) -> Symbol:
    size = min(9, 18 / len(banner.tag))
    if not units:
        return Symbol([Text((0, 1), banner.tag, size, banner.dark, bold=True, halo=WHITE)])
    figure = Text((0, 5.2), str(units), min(11, 28 / len(str(units))), WHITE, bold=True)
    tag = Text((0, -4), banner.tag, 0.8 * size, WHITE, bold=True)
    return Symbol([Area([box(-11, -9, 11, 11)], banner.dark), tag, figure])


def landmark_shapes(landmarks: Landmarks, geometry: BoardGeometry) -> Iterator[Shape]:
    rows = defaultdict(list)
    for cell, mark in landmarks:
        rows[cell].append(mark)
    placed: defaultdict[Landmark, list[tuple[str, float, float]]] = defaultdict(list)
    for cell, row in rows.items():
        radius = min(6, 18 / len(row))
        for k, mark in enumerate(row):
            placed[mark].append((cell, (2 * k + 1 - len(row)) * radius, radius))
    for mark, places in placed.items():
        by_size = defaultdict(list)
        for cell, across, radius in places:
            plot = geometry.plots[cell]
            by_size[round(radius * plot.tile.scale / 12, 2)].append(plot.point(across, 19))
        stamps = [Stamps(landmark_symbol(mark), points, size) for size, points in by_size.items()]
        title = (
            _("{holding} of {nation}", holding=mark.name, nation=mark.nation) if mark.nation else mark.name
        )
        yield Group(stamps, title, spots=[cell for cell, *_place in places])


@lru_cache(1_000)
def landmark_symbol(mark: Landmark) -> Symbol:
    size = min(11.5, 20 / text_width(mark.tag, 1))
    if mark.is_resource:
        diamond = Area([corners(marks.MIDDLE, [13] * 4)], _GOLD, DARK, 1.2)
        return Symbol([diamond, Text(marks.MIDDLE, mark.tag, size, bold=True)])
    house = Area([[(0, -13), (11, -6), (11, 11), (-11, 11), (-11, -6)]], WHITE, mark.colour, 2.2)
    return Symbol([house, Text((0, 2), mark.tag, size, mark.colour, bold=True)])
