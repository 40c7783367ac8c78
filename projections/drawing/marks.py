"""Symbols that tell things apart without colour. A legend shows them in a square round (0, 0)."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache

from ledger.core.model import Json
from ledger.i18n import _
from projections.drawing.banners import Banner
from projections.drawing.shapes import (
    DARK,
    RED,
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
    Stamps,
    Symbol,
    Text,
    box,
    corners,
)

MIDDLE = (0, 0)
SAMPLE = box(-13, -13, 13, 13)
STAR = Symbol([Area([corners(MIDDLE, [12, 5.4] * 5)], DARK, WHITE, 1.5)])


def _swords(ground: str, steel: str) -> Symbol:
    strokes = ([(-6 * side, 6), (6 * side, -6)] for side in (-1, 1))
    guards = ([(-6 * side, 1), (-side, 6)] for side in (-1, 1))
    return Symbol(
        [Disc(MIDDLE, 12, ground, steel, 1.3), *(Line(way, steel, 1.9) for way in (*strokes, *guards))]
    )


SWORDS = {True: _swords(RED, WHITE), False: _swords(WHITE, DARK)}  # by whether the battle is open


def stamp(symbol: Symbol, at: Point, radius: float) -> Shape:
    """Of a symbol that fills a legend's square."""
    return Stamps(symbol, [at], radius / 12)


def highlight(outlines: Sequence[Ring]) -> list[Shape]:
    return [Area(outlines, None, DARK, 4.4), Area(outlines, None, "#ffd21f", 2.6)]


HIGHLIGHT = Symbol(highlight([box(-11, -11, 11, 11)]))
HIGHLIGHT_FROM_AFAR = Symbol(highlight([corners(MIDDLE, [11] * 12)]))


@lru_cache(1_000)
def shield(banner: Banner) -> Symbol:
    """A player's sample in a legend."""
    return Symbol([Area([SAMPLE], banner.deep, banner.dark), Text(MIDDLE, banner.tag, 12, bold=True)])


def arrow(start: Point, end: Point, colour: str, width: float, clearance: float = 0) -> Shape:
    """It bends to its left, so that the answer to an attack doesn't hide it."""
    length = math.dist(start, end) or 1
    dx, dy = (end[0] - start[0]) / length, (end[1] - start[1]) / length
    first, tip = min(clearance, length / 4), length - min(clearance, length / 4)
    width = min(width, (tip - first) / 4)
    neck, parts = tip - 2.2 * width, 2 + min(int(length / width / 6), 12)

    def point(along: float, aside: float) -> Point:
        aside += 0.4 * along * (1 - along / length)
        return round(start[0] + along * dx + aside * dy), round(start[1] + along * dy - aside * dx)

    steps = [
        (first + (neck - first) * k / parts, width * (0.12 + 0.38 * k / parts)) for k in range(parts + 1)
    ]
    side = [*steps, (neck, 1.25 * width)]
    outline = [*(point(*step) for step in side), point(tip, 0), *(point(a, -b) for a, b in reversed(side))]
    return Area([outline], colour + "dd", WHITE, width / 6)


def battle(battle: Json, shapes: Sequence[Shape]) -> Group:
    title = _(
        "Battle {id}: {attacker} attacks {defender} at {cell}",
        id=battle["id"],
        attacker=battle["attacker"],
        defender=battle["defender"],
        cell=battle["cell"],
    )
    return Group(shapes, title, Link("battle", battle["id"]), spots=[battle["cell"]])


def swords(battle: Json, at: Point, radius: float) -> Shape:
    return stamp(SWORDS[bool(battle["raging"])], at, radius)


ARROW = Symbol([arrow((-13, 6), (13, -4), DARK, 6)])


def battle_keys(battles: list[Json], *, has_arrows: bool) -> Iterator[Key]:
    if has_arrows:
        yield Key(_("Attack"), ARROW)
    for raging, label in ((True, _("Battle under way")), (False, _("Battle fought"))):
        if any(battle["raging"] == raging for battle in battles):
            yield Key(label, SWORDS[raging])
