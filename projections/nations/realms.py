"""What one nation holds, on the map: its land, its armies, and the resources and holdings there.

A cell has its name at the top, a counter in the middle, and a row of landmarks at the bottom.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from ledger.i18n import _
from ledger.inputs.maps.board import Board
from ledger.rules.nations.battle.reserve import spread
from ledger.rules.nations.house_rules import HouseRules
from ledger.rules.nations.units import Troops, UnitType, troops_text
from projections.drawing import marks
from projections.drawing.banners import Banner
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

_GOLD = "#f4cf6a"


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


class Realm(NamedTuple):
    """All that a nation's part of the map is drawn from, so that it is drawn again only when this changes."""

    power: Power
    capital: str | None
    metropole: tuple[str, ...]
    provinces: tuple[str, ...]
    occupied: tuple[tuple[Power, tuple[str, ...]], ...]  # by owner
    units: str  # as in the table `army_changes`
    guests: tuple[tuple[str, str, str, int], ...]  # others' units on its cells: nation, type, cell, count
    landmarks: Landmarks

    @property
    def held(self) -> tuple[str, ...]:
        return *self.metropole, *self.provinces, *(cell for _owner, cells in self.occupied for cell in cells)


def realm_shapes(realm: Realm, geometry: BoardGeometry, definitions: Definitions) -> list[Shape]:
    near = [*_counters(realm, geometry, definitions), *landmark_shapes(realm.landmarks, geometry)]
    for owner, cells in realm.occupied:
        near += geometry.stamped(_owner_tag(owner.banner.tag), cells)
    if realm.capital:
        plot, title = geometry.plots[realm.capital], _("capital of {owner}", owner=realm.power.name)
        star = marks.stamp(marks.STAR, plot.point(-20.5, 1), 8 * plot.tile.scale)
        near.append(Group([star], title, spots=[realm.capital]))
    return [*_land(realm, geometry), Group(near, seen_from="near")]


def _land(realm: Realm, geometry: BoardGeometry) -> Iterator[Shape]:
    (name, banner), edge = realm.power, min(geometry.room / 12, 2.5)
    link, frontier = Link("nation", name), geometry.outline(realm.held, edge / 2 + 0.2)
    tint = Area(frontier, banner.bright + "40", banner.dark, edge)
    yield Group([tint], _("owned by {owner}", owner=name), link, spots=realm.provinces)
    if realm.metropole:
        heart = Area(geometry.outline(realm.metropole, 2 * edge), banner.bright + "28", banner.dark, edge / 3)
        yield Group([heart], _("métropole of {owner}", owner=name), link, spots=realm.metropole)
    for owner, cells in realm.occupied:
        bands = Area(geometry.outline(cells, edge), owner.banner.bright + "88", hatched=True)
        title = _("owned by {owner}, occupied by {occupier}", owner=owner.name, occupier=name)
        yield Group([bands], title, link, spots=cells)


def _counters(realm: Realm, geometry: BoardGeometry, definitions: Definitions) -> Iterator[Shape]:
    """On each cell, those who would defend it before any call (N15)."""
    name, held, reserve = realm.power.name, realm.held, Counter[str]()
    standing: defaultdict[str, list[tuple[str, str, int]]] = defaultdict(list)
    for nation, unit, cell, count in (*((name, *part) for part in json.loads(realm.units)), *realm.guests):
        if cell:
            standing[cell].append((nation, unit, count))
        else:
            reserve[unit] += count
    alike = defaultdict(list)
    for cell, share in spread(definitions, reserve, held, realm.capital or "", held).items():
        alike[(*standing[cell], *((name, unit, count) for unit, count in share.items() if count))].append(
            cell
        )
    for army, cells in alike.items():
        shapes = geometry.stamped(_counter(realm.power.banner, is_empty=not army), cells)
        shapes += geometry.stamped(_count(sum(count for *_kind, count in army)), cells) if army else []
        troops = troops_text(
            [Troops(count=count, unit=unit, owner=owner) for owner, unit, count in army], name
        )
        yield Group(
            shapes, _("If attacked: {units}", units=troops) if army else _("No unit here"), spots=cells
        )


@lru_cache(1_000)
def _counter(banner: Banner, *, is_empty: bool) -> Symbol:
    size = min(8, 16 / len(banner.tag))
    if is_empty:
        return Symbol([Text((0, 1), banner.tag, 1.15 * size, banner.dark, bold=True)])
    body = Area([box(-11, -9, 11, 11)], banner.dark, WHITE, 0.8)
    return Symbol([body, Text((0, -4.3), banner.tag, 0.9 * size, WHITE)])


ARMY = Symbol([Area([box(-11, -10, 11, 10)], DARK, WHITE), Text((0, 0), "3", 14, WHITE, bold=True)])


@lru_cache(1_000)
def _count(units: int) -> Symbol:
    return Symbol([Text((0, 5), str(units), min(11, 28 / len(str(units))), WHITE, bold=True)])


@lru_cache(1_000)
def _owner_tag(tag: str) -> Symbol:
    return Symbol([Text((-20.5, 1), tag, min(8, 18 / len(tag)), bold=True, halo=WHITE)])


def landmark_shapes(landmarks: Landmarks, geometry: BoardGeometry) -> Iterator[Shape]:
    rows = defaultdict(list)
    for cell, mark in landmarks:
        rows[cell].append(mark)
    placed: defaultdict[Landmark, list[tuple[str, float, float]]] = defaultdict(list)
    for cell, row in rows.items():
        radius = min(6.2, 18 / len(row))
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
    size = min(11.5, 24 / len(mark.tag))
    if mark.is_resource:
        diamond = Area([corners(marks.MIDDLE, [13] * 4)], _GOLD, DARK, 1.2)
        return Symbol([diamond, Text(marks.MIDDLE, mark.tag, size, bold=True)])
    house = Area([[(0, -13), (11, -6), (11, 11), (-11, 11), (-11, -6)]], WHITE, mark.colour, 2.2)
    return Symbol([house, Text((0, 2), mark.tag, size, mark.colour, bold=True)])
