"""Words on a map: making them fit, and keeping them apart."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, chain, product

from projections.drawing.shapes import Bounds, Point, Text, corners

_DISTRICTS_ACROSS = 12  # a label is compared only with those of its districts
_MOST_STEPS = 40  # of a third of a square each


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


@lru_cache(4_000)
def _label(style: Text, size: float, width: float) -> tuple[list[Text], Bounds]:
    lines = block(style._replace(at=(0, 0), size=size), width, 2.4 * size)
    return lines, bounds_round(lines)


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
            for district in self._districts(*bounds):
                district.append(bounds)

    def place(self, choices: Iterable[list[Text]]) -> list[Text]:
        for lines in choices:
            if nudge := self._claim(*bounds_round(lines)):
                return _moved(lines, nudge)
        return []

    def beside(self, style: Text, bounds: Bounds, width: float) -> list[Text]:
        """A label round something: under it if it can be, or else over it, at its sides, then smaller."""
        left, top, right, bottom = bounds
        for size in (style.size, 0.8 * style.size):
            lines, (_left, _top, across, down) = _label(style, size, width)
            middle, sides = (left + right) / 2, (right + across + 1, left - across - 1)
            under, over, level = bottom + down + 1, top - down - 1, (top + bottom) / 2
            for y, x in ((under, middle), (over, middle), *product((level, under, over), sides)):
                if nudge := self._claim(x - across, y - down, x + across, y + down):
                    return _moved(lines, (x + nudge[0], y + nudge[1]))
        return []

    def _claim(self, left: float, top: float, right: float, bottom: float) -> Point | None:
        """Take a box if it is free, and give how far it had to move to be within the edges."""
        across = down = 0.0
        x, y, far, low = self._within
        if left < x or top < y or right > far or bottom > low:
            across, down = max(0, x - left) + min(0, far - right), max(0, y - top) + min(0, low - bottom)
            left, top, right, bottom = left + across, top + down, right + across, bottom + down
        districts = self._districts(left, top, right, bottom)
        for x, y, far, low in chain(*districts):
            if left < far and x < right and top < low and y < bottom:
                return None
        for district in districts:
            district.append((left, top, right, bottom))
        return across, down

    def _districts(self, left: float, top: float, right: float, bottom: float) -> list[list[Bounds]]:
        side = self._side
        columns = range(int(left // side), int(right // side) + 1)
        return [self._taken[at] for at in product(columns, range(int(top // side), int(bottom // side) + 1))]


def _moved(lines: list[Text], by: Point) -> list[Text]:
    return [Text((line.at[0] + by[0], line.at[1] + by[1]), *line[1:]) for line in lines] if any(by) else lines
