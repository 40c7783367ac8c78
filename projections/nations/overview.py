"""The nation game's map from afar, where cells are too small to read: its names, in large letters."""

import math
from collections.abc import Iterator
from itertools import chain, product
from statistics import fmean
from typing import NamedTuple

from ledger.i18n.naming import shown
from projections.drawing import marks
from projections.drawing.lettering import Placer, block
from projections.drawing.plots import BoardGeometry
from projections.drawing.shapes import WHITE, Group, Point, Shape, Text
from projections.nations.ground import place_name
from projections.nations.realms import Cells, Definitions, Land

_LETTERS_DOWN = 31  # so that they are legible when the whole map fits a phone
_MOST_PLACES = 60  # of more, any that fitted would be a random few


class Sights(NamedTuple):
    lands: tuple[Land, ...]
    capitals: Cells
    battles: Cells  # under way


def letter_size(geometry: BoardGeometry) -> float:
    return max(geometry.width, geometry.height) / _LETTERS_DOWN


def overview(sights: Sights, geometry: BoardGeometry, definitions: Definitions) -> Iterator[Shape]:
    """A name that finds no free place is left out."""
    size, plots, cells = letter_size(geometry), geometry.plots, definitions.board.cells
    signs = dict.fromkeys(sights.capitals, marks.STAR) | dict.fromkeys(sights.battles, marks.SWORDS[True])
    reach = 0.42 * size
    taken = [(x - reach, y - reach, x + reach, y + reach) for x, y in (plots[cell].at for cell in signs)]
    placer, labels = Placer((0, 0, geometry.width, geometry.height), taken), []
    for (name, banner), metropole, provinces in sights.lands:
        heart = _heart([plots[cell].at for cell in metropole + provinces])
        style = Text(heart, shown(name), size, banner.dark, bold=True, halo=WHITE)
        smaller = style._replace(size=0.8 * size)
        choices = _around([style, smaller], 0, 1.1, -1.1, 1.7, -1.7)
        labels.append(
            placer.place(chain(choices, _around([smaller._replace(text=banner.tag)], 0, 1.1, -1.1)))
        )
    places = {cell: place for cell in chain(signs, cells) if (place := place_name(cell, cells[cell]))}
    for cell, place in places.items():
        if cell in signs or len(places) <= _MOST_PLACES:
            steps = (1.2, -1.2) if cell in signs else (0, 0.6, -0.6)  # farther off, it would name another
            labels.append(
                placer.place(_around([Text(plots[cell].at, place, 0.8 * size, halo=WHITE)], *steps))
            )
    stamps = [marks.stamp(sign, plots[cell].at, reach) for cell, sign in signs.items()]
    yield Group([*stamps, *(Group(lines) for lines in labels if lines)], seen_from="far")


def _heart(points: list[Point]) -> Point:
    middle = [*map(fmean, zip(*points, strict=True))]
    return min(points, key=lambda point: math.dist(point, middle))


def _around(styles: list[Text], *steps: float) -> Iterator[list[Text]]:
    """Each style at each of these numbers of lines below its point."""
    for step, style in product(steps, styles):
        (x, y), size = style.at, style.size
        yield block(style._replace(at=(x, y + step * size)), 7 * size, 2.4 * size)
