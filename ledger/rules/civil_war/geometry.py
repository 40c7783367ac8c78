"""The tape measure. Lengths are whole tenths of an inch, and every comparison is exact."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce
from itertools import pairwise, product
from math import isqrt
from operator import or_
from typing import NamedTuple

INCH = 10
_BANDS = 64  # along the table's longer side

_Exact = int | Fraction
_Spot = tuple[_Exact, _Exact]


class Point(NamedTuple):
    x: int
    y: int

    def square(self, reach: int) -> "Rectangle":
        return Rectangle(Point(self.x - reach, self.y - reach), Point(self.x + reach, self.y + reach))


def squared_distance(a: _Spot, b: _Spot) -> _Exact:
    return (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2


def within(a: _Spot, b: _Spot, reach: int) -> bool:
    return squared_distance(a, b) <= reach**2


def distance_down(a: Point, b: Point) -> int:
    return isqrt(int(squared_distance(a, b)))


def distance_up(a: Point, b: Point) -> int:
    """Rounded up, so that a length just over a limit is never shown as the limit."""
    length = distance_down(a, b)
    return length if within(a, b, length) else length + 1


class Rectangle(NamedTuple):
    """Its edges are part of it."""

    low: Point
    high: Point

    def nearest_to(self, point: Point) -> Point:
        return Point(min(max(point.x, self.low.x), self.high.x), min(max(point.y, self.low.y), self.high.y))

    def holds(self, point: Point) -> bool:
        return self.low.x <= point.x <= self.high.x and self.low.y <= point.y <= self.high.y

    def margin(self, point: Point) -> int:
        """How far a point inside is from the nearest edge."""
        return min(point.x - self.low.x, self.high.x - point.x, point.y - self.low.y, self.high.y - point.y)

    def meets(self, start: _Spot, end: _Spot) -> bool:
        first, last = Fraction(0), Fraction(1)
        for origin, goal, low, high in zip(start, end, self.low, self.high, strict=True):
            if max(origin, goal) < low or min(origin, goal) > high:
                return False
            if origin != goal:
                enters, leaves = sorted(Fraction(side - origin, goal - origin) for side in (low, high))
                first, last = max(first, enters), min(last, leaves)
        return first <= last


@dataclass
class Bands:
    """Finds the numbered things near an area. Each band of the table has a bit for each thing in it."""

    length: int  # of the table's longer side
    axes: list[list[int]] = field(default_factory=lambda: [[0] * _BANDS, [0] * _BANDS])

    def put(self, number: int, area: Rectangle) -> None:
        bit = 1 << number
        for bands, span in zip(self.axes, map(self._span, *area), strict=True):
            bands[:] = [band ^ bit if band & bit else band for band in bands]
            bands[span] = [band | bit for band in bands[span]]

    def near(self, area: Rectangle) -> Iterator[int]:
        """In order: all that overlap the area, and perhaps a few of their neighbours."""
        across, down = map(self._span, *area)
        found = reduce(or_, self.axes[0][across]) & reduce(or_, self.axes[1][down])
        while found:
            yield (lowest := found & -found).bit_length() - 1
            found ^= lowest

    def _span(self, low: int, high: int) -> slice:
        width = self.length // _BANDS + 1
        return slice(min(max(low // width, 0), _BANDS - 1), max(high // width, 0) + 1)


class Walk(NamedTuple):
    """A straight move. A unit that stands still has the same point at both ends."""

    start: Point
    end: Point

    def bounds(self, margin: int) -> Rectangle:
        (left, right), (top, bottom) = map(sorted, zip(self.start, self.end, strict=True))
        return Rectangle(Point(left - margin, top - margin), Point(right + margin, bottom + margin))

    def comes_within(self, target: Point, reach: int) -> bool:
        return within(self._at(self._closest_to(target)), target, reach)

    def sees(self, target: Point, reach: int, obstacles: Sequence[Rectangle]) -> bool:
        """Whether some point of the move is both within reach of the target and in sight of it."""
        if not self.comes_within(target, reach):
            return False

        def in_sight(share: Fraction) -> bool:
            eye = self._at(share)
            return not any(obstacle.meets(eye, target) for obstacle in obstacles)

        # Between two neighbouring cuts, sight doesn't change and the distance only grows or only shrinks.
        shares = {Fraction(0), Fraction(1), self._closest_to(target), *self._shadow_edges(target, obstacles)}
        cuts = sorted(share for share in shares if 0 <= share <= 1)
        slack = {cut: reach**2 - squared_distance(self._at(cut), target) for cut in cuts}
        return any(slack[cut] >= 0 and in_sight(cut) for cut in cuts) or any(
            max(slack[a], slack[b]) > 0 and in_sight((a + b) / 2) for a, b in pairwise(cuts)
        )

    @property
    def _step(self) -> Point:
        return Point(self.end.x - self.start.x, self.end.y - self.start.y)

    def _at(self, share: Fraction) -> _Spot:
        return self.start.x + share * self._step.x, self.start.y + share * self._step.y

    def _closest_to(self, target: Point) -> Fraction:
        along = (target.x - self.start.x) * self._step.x + (target.y - self.start.y) * self._step.y
        share = Fraction(along, squared_distance(self.start, self.end) or 1)
        return min(max(share, Fraction(0)), Fraction(1))

    def _shadow_edges(self, target: Point, obstacles: Sequence[Rectangle]) -> Iterator[Fraction]:
        """Where the move crosses an obstacle's side, or the line from the target through a corner."""
        for low, high in obstacles:
            for x, y in product((low.x, high.x), (low.y, high.y)):
                for dx, dy in ((1, 0), (0, 1), (x - target.x, y - target.y)):
                    if across := self._step.x * dy - self._step.y * dx:
                        yield Fraction((x - self.start.x) * dy - (y - self.start.y) * dx, across)
