"""The nation game's map from afar, where cells are too small to read: its names, in large letters."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice
from statistics import fmean

from ledger.i18n.naming import shown
from ledger.inputs.maps.board import Board
from projections.drawing import marks
from projections.drawing.lettering import Placer, block
from projections.drawing.plots import BoardGeometry
from projections.drawing.shapes import WHITE, Group, Point, Shape, Text
from projections.nations.ground import place_name
from projections.nations.realms import Power

_LETTERS_DOWN = 27  # so that they are legible when the whole map fits a phone
_MOST_PLACES = 60


def letter_size(geometry: BoardGeometry) -> float:
    return max(geometry.width, geometry.height) / _LETTERS_DOWN


def heart_of(cells: Sequence[str], geometry: BoardGeometry) -> Point:
    points = [geometry.plots[cell].at for cell in cells]
    middle = [*map(fmean, zip(*points, strict=True))]
    return min(points, key=lambda point: math.dist(point, middle))


def overview(
    board: Board, geometry: BoardGeometry, nations: Sequence[tuple[Power, Point, str | None]]
) -> Shape:
    """Each nation comes with its heart and its capital. A name that finds no free place is left out."""
    size, plots = letter_size(geometry), geometry.plots
    capitals = [capital for _power, _heart, capital in nations if capital]
    stars, reach = [plots[capital].at for capital in capitals], 0.42 * size
    taken = [(x - reach, y - reach, x + reach, y + reach) for x, y in stars]
    placer = Placer((0, 0, geometry.width, geometry.height), taken)
    shapes: list[Shape] = [marks.stamp(marks.STAR, at, reach) for at in stars]
    for (name, banner), heart, _capital in nations:
        style = Text(heart, shown(name), size, banner.dark, bold=True, halo=WHITE)
        styles = style, style._replace(size=0.8 * size), style._replace(text=banner.tag, size=0.8 * size)
        shapes += placer.place(choice for each in styles for choice in _around(each, 0, 1.1, -1.1, 1.7, -1.7))
    named = ((cell, place_name(cell, board.cells[cell])) for cell in dict.fromkeys([*capitals, *board.cells]))
    for cell, place in islice(((cell, place) for cell, place in named if place), _MOST_PLACES):
        shapes += placer.place(_around(Text(plots[cell].at, place, 0.75 * size, halo=WHITE), 0, 1.2, -1.2))
    return Group(shapes, seen_from="far")


def _around(style: Text, *steps: float) -> Iterator[list[Text]]:
    (x, y), size = style.at, style.size
    return (block(style._replace(at=(x, y + step * size)), 7 * size, 2.4 * size) for step in steps)
