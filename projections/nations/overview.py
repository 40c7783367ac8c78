"""The nation game's map from afar, where cells are too small to read: its names, in large letters."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain, islice, product
from statistics import fmean

from ledger.i18n.naming import shown
from projections.drawing import marks
from projections.drawing.lettering import Placer, block
from projections.drawing.plots import BoardGeometry
from projections.drawing.shapes import WHITE, Group, Point, Shape, Text
from projections.nations.ground import place_name
from projections.nations.realms import Definitions, Land

_LETTERS_DOWN = 31  # so that they are legible when the whole map fits a phone
_MOST_PLACES = 60


def letter_size(geometry: BoardGeometry) -> float:
    return max(geometry.width, geometry.height) / _LETTERS_DOWN


def overview(
    nations: tuple[Sequence[Land], Sequence[str | None]], geometry: BoardGeometry, definitions: Definitions
) -> Iterator[Shape]:
    """Of the nations' lands and capitals. A name that finds no free place is left out."""
    size, plots, board = letter_size(geometry), geometry.plots, definitions.board
    lands, capitals = nations[0], [*filter(None, nations[1])]
    stars, reach = [plots[capital].at for capital in capitals], 0.42 * size
    taken = [(x - reach, y - reach, x + reach, y + reach) for x, y in stars]
    placer = Placer((0, 0, geometry.width, geometry.height), taken)
    shapes: list[Shape] = [marks.stamp(marks.STAR, at, reach) for at in stars]
    for (name, banner), metropole, provinces in lands:
        heart = _heart([plots[cell].at for cell in metropole + provinces])
        style = Text(heart, shown(name), size, banner.dark, bold=True, halo=WHITE)
        smaller = style._replace(size=0.8 * size)
        choices = _around([style, smaller], 0, 1.1, -1.1, 1.7, -1.7)
        shapes += placer.place(chain(choices, _around([smaller._replace(text=banner.tag)], 0, 1.1, -1.1)))
    named = ((cell, place_name(cell, board.cells[cell])) for cell in dict.fromkeys([*capitals, *board.cells]))
    for cell, place in islice(((cell, place) for cell, place in named if place), _MOST_PLACES):
        shapes += placer.place(_around([Text(plots[cell].at, place, 0.8 * size, halo=WHITE)], 0, 1.2, -1.2))
    yield Group(shapes, seen_from="far")


def _heart(points: list[Point]) -> Point:
    middle = [*map(fmean, zip(*points, strict=True))]
    return min(points, key=lambda point: math.dist(point, middle))


def _around(styles: list[Text], *steps: float) -> Iterator[list[Text]]:
    """Each style at each of these numbers of lines below its point."""
    for step, style in product(steps, styles):
        (x, y), size = style.at, style.size
        yield block(style._replace(at=(x, y + step * size)), 7 * size, 2.4 * size)
