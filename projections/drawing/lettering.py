"""Words on a map: making them fit, and keeping them apart."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, product

from projections.drawing.shapes import Bounds, Point, Text, corners

_DISTRICTS_ACROSS = 12  # a label is compared only with those of its districts
_MOST_STEPS = 15  # of a third of a square each


@lru_cache(20_000)
def text_width(text: str, size: float) -> float:
    """A generous guess, since the reader's font is not known."""
    return size * sum(map(_width, text))


def _width(letter: str) -> float:
    if letter in " .,:;'’!|()ijlftrI-":
        return 0.5 if letter in "rt" else 0.46
    if letter in "ŒÆЖШЩЮЫЉЊ" or ord(letter) >= 0x2190:
        return 1.35
    return (
        1.11 if letter in "mwMWœæ…—@%жшщюыфљњМФ" else 0.88 if letter.isupper() or letter in "&#+<=>" else 0.72
    )


def fitted(text: str, width: float, size: float) -> tuple[str, float]:
    """The text and its size, shrunk by up to a third and then cut short to fit a width."""
    size = max(size * 0.66, min(size, width / max(text_width(text, 1), 1)))
    return _cut(text, width, size), size


def _cut(text: str, width: float, size: float) -> str:
    if text_width(text, size) <= width + 0.01:
        return text
    fitting = bisect([*accumulate(map(_width, text))], width / size - _width("…"))
    return text[: max(fitting, 1)].rstrip() + "…"


def block(style: Text, width: float, height: float, least: float = 0.4) -> list[Text]:
    """A text within a box round its point: on one line or two, whichever lets it be larger.

    It is cut short rather than shrunk below the `least` share of its size.
    """
    text, (x, y) = style.text, style.at
    cuts = [[text[: k + 1].rstrip(), text[k + 1 :]] for k, letter in enumerate(text[:-1]) if letter in " -"]

    def size_of(lines: list[str]) -> float:
        widest = max(text_width(line, 1) for line in lines)
        return min(style.size, width / max(widest, 1), height / (1.2 * len(lines)))

    size = max(size_of(lines := max([[text], *cuts], key=size_of)), least * style.size)
    lines = [_cut(line, width, size) for line in lines]
    return [
        style._replace(at=(x, y + 1.2 * size * (k - (len(lines) - 1) / 2)), text=line, size=size)
        for k, line in enumerate(lines)
    ]


def bounds_round(lines: Sequence[Text]) -> Bounds:
    (x, top), bottom, size = lines[0].at, lines[-1].at[1], lines[0].size
    half = max(text_width(line.text, size) for line in lines) / 2
    return x - half, top - 0.6 * size, x + half, bottom + 0.6 * size


def beside(style: Text, bounds: Bounds, width: float) -> Iterator[list[Text]]:
    """A label's places round something, the best first: under it, over it, at its sides, then smaller."""
    left, top, right, bottom = bounds
    for size in (style.size, 0.8 * style.size):
        lines = block(style._replace(at=(0, 0), size=size), width, 2.4 * size)
        _left, _top, across, down = bounds_round(lines)
        xs = (left + right) / 2, right + across + 1, left - across - 1
        under, over, level = bottom + down + 1, top - down - 1, (top + bottom) / 2
        places = [(xs[0], under), (xs[0], over), *((x, y) for y in (level, under, over) for x in xs[1:])]
        yield from (_moved(lines, place) for place in places)


def apart(points: Sequence[Point], side: float, within: Bounds) -> list[Point]:
    """Where to draw squares so that none covers another: each at its point, or as near as there is room."""
    taken: dict[Point, Point] = {}  # by the square of a grid, which has room for one middle
    left, top, right, bottom = within

    def takes(at: Point) -> bool:
        column, row = at[0] // side, at[1] // side
        near = filter(None, (taken.get((column + x, row + y)) for x, y in product((0, -1, 1), repeat=2)))
        if is_free := all(abs(at[0] - x) >= side or abs(at[1] - y) >= side for x, y in near):
            taken[column, row] = at
        return is_free

    def moved(point: Point) -> Point:
        rings = (corners(point, [side * step / 3] * 4 * step) for step in range(1, _MOST_STEPS))
        inside = ((x, y) for ring in rings for x, y in ring if left <= x <= right and top <= y <= bottom)
        return next(filter(takes, inside), point)

    stays = [*map(takes, points)]  # first, so that only those in a crowd move
    return [point if it_stays else moved(point) for point, it_stays in zip(points, stays, strict=True)]


class Placer:
    """Gives each label the first of its places that is free, if any is."""

    def __init__(self, within: Bounds, taken: Iterable[Bounds] = ()) -> None:
        self._within, self._taken = within, defaultdict[Point, list[Bounds]](list)
        self._side = max(within[2] - within[0], within[3] - within[1]) / _DISTRICTS_ACROSS
        for bounds in taken:
            self._take(bounds)

    def place(self, choices: Iterable[list[Text]]) -> list[Text]:
        for wanted in choices:
            lines = _moved(wanted, self._way_in(bounds_round(wanted)))
            left, top, right, bottom = bounds = bounds_round(lines)
            near = (other for district in self._districts(bounds) for other in self._taken[district])
            if not any(left < r and x < right and top < b and y < bottom for x, y, r, b in near):
                self._take(bounds)
                return lines
        return []

    def _take(self, bounds: Bounds) -> None:
        for district in self._districts(bounds):
            self._taken[district].append(bounds)

    def _districts(self, bounds: Bounds) -> Iterator[Point]:
        left, top, right, bottom = (int(edge // self._side) for edge in bounds)
        return product(range(left, right + 1), range(top, bottom + 1))

    def _way_in(self, bounds: Bounds) -> Point:
        across, down = (
            max(0, self._within[k] - bounds[k]) + min(0, self._within[k + 2] - bounds[k + 2]) for k in (0, 1)
        )
        return across, down


def _moved(lines: list[Text], by: Point) -> list[Text]:
    return [Text((line.at[0] + by[0], line.at[1] + by[1]), *line[1:]) for line in lines] if any(by) else lines
