"""The nation game's map from afar, where cells are too small to read: its names, in large letters."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain, product
from statistics import fmean
from typing import NamedTuple

from ledger.i18n.naming import shown
from projections.drawing import marks
from projections.drawing.lettering import Placer, block, bounds_round
from projections.drawing.plots import BoardGeometry
from projections.drawing.shapes import WHITE, Area, Bounds, Group, Point, Shape, Text, box
from projections.nations.ground import place_name
from projections.nations.realms import Cells, Definitions, Land, Realm

_LETTERS_DOWN = 31  # so that they are legible when the whole map fits a phone
_MOST_PLACES = 60  # of more, any that fitted would be a random few

Counters = tuple[tuple[str, int, str], ...]  # each with its cell, its figure and its colour


class Sights(NamedTuple):
    lands: tuple[Land, ...]
    capitals: Cells
    battles: Cells  # under way
    armies: Counters


def letter_size(geometry: BoardGeometry) -> float:
    return max(geometry.width, geometry.height) / _LETTERS_DOWN


def counters_from_afar(
    realms: Iterable[Realm], geometry: BoardGeometry, definitions: Definitions
) -> Counters:
    """Only a small map has room for them."""
    return tuple(
        (cell, defence.size, realm.power.banner.dark)
        for realm in (realms if letter_size(geometry) <= geometry.room else ())
        for defence in realm.defences(definitions)
        for cell in defence.cells
        if defence.size
    )


def overview(sights: Sights, geometry: BoardGeometry, definitions: Definitions) -> Iterator[Shape]:
    """If too many nations go unnamed, it does without the armies, then without stars and full names."""
    for tried in dict.fromkeys((sights, sights._replace(armies=()), sights._replace(armies=(), capitals=()))):
        signs = [*_signs(tried, geometry)]
        placer = Placer((0, 0, geometry.width, geometry.height), (bounds for _sign, bounds in signs))
        labels = [placer.place(_names(land, geometry, in_full=bool(tried.capitals))) for land in tried.lands]
        if labels.count([]) <= len(labels) // 10:
            break
    size, cells = letter_size(geometry), definitions.board.cells
    great = dict.fromkeys(tried.capitals + tried.battles)
    marked = {*great, *(cell for cell, *_counter in tried.armies)}
    places = {cell: place for cell in chain(great, cells) if (place := place_name(cell, cells[cell]))}
    for cell, place in places.items():
        if cell in great or len(places) <= _MOST_PLACES:
            steps = (1.2, -1.2) if cell in marked else (0, 0.6, -0.6)  # farther off, it would name another
            labels.append(
                placer.place(_around([Text(geometry.plots[cell].at, place, 0.8 * size, halo=WHITE)], *steps))
            )
    yield Group(
        [*(sign for sign, _bounds in signs), *(Group(lines) for lines in labels if lines)], seen_from="far"
    )


def _signs(sights: Sights, geometry: BoardGeometry) -> Iterator[tuple[Shape, Bounds]]:
    size, beside = letter_size(geometry), {}
    for cell, units, colour in sights.armies:
        plot = geometry.plots[cell]
        (figure,) = block(
            Text(plot.at, str(units), 0.8 * size, WHITE, bold=True),
            40 * plot.tile.scale,
            30 * plot.tile.scale,
            0,
        )
        left, top, right, bottom = bounds_round([figure])
        bounds = left - size / 8, top, right + size / 8, bottom
        beside[cell] = bounds[0]
        yield Group([Area([box(*bounds)], colour, WHITE), figure]), bounds
    reach = 0.42 * size
    signs = dict.fromkeys(sights.capitals, marks.STAR) | dict.fromkeys(sights.battles, marks.SWORDS[True])
    for cell, sign in signs.items():
        x, y = geometry.plots[cell].at
        x = beside[cell] - reach if cell in beside else x
        yield marks.stamp(sign, (x, y), reach), (x - reach, y - reach, x + reach, y + reach)


def _names(land: Land, geometry: BoardGeometry, *, in_full: bool) -> Iterator[list[Text]]:
    (name, banner), size = land.power, letter_size(geometry)
    heart = _heart([geometry.plots[cell].at for cell in land.metropole + land.provinces])
    style = Text(heart, shown(name), size, banner.dark, bold=True, halo=WHITE)
    smaller = style._replace(size=0.8 * size)
    if in_full:
        yield from _around([style, smaller], 0, 1.1, -1.1, 1.7, -1.7, 2.4, -2.4)
    yield from _around([smaller._replace(text=banner.tag)], 0, 1.2, -1.2)


def _heart(points: list[Point]) -> Point:
    middle = [*map(fmean, zip(*points, strict=True))]
    return min(points, key=lambda point: math.dist(point, middle))


def _around(styles: list[Text], *steps: float) -> Iterator[list[Text]]:
    """Each style at each of these numbers of lines below its point."""
    for step, style in product(steps, styles):
        (x, y), size = style.at, style.size
        yield block(style._replace(at=(x, y + step * size)), 7 * size, 2.4 * size, least=0.6)
