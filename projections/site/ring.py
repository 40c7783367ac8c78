"""Players in a ring, and the ties between them. Points are complex numbers, from the ring's centre."""

from cmath import rect
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from math import pi, sqrt
from typing import NamedTuple

from ledger.core.model import Json

# pages.css sizes the names in these same units.
_WIDTH = 360
_FEW = 8  # up to so many stand on a circle. More stand on an oval, each in a row of their own
_CIRCLE, _ROW = 130, 32
_LONGEST_NAME = 26
_MARK = 11  # the radius of a breach's sign


class Strand(NamedTuple):
    start: str
    end: str
    kind: str
    title: str
    address: str
    is_deed: bool = False  # an arrow, with a sign on it
    is_old: bool = False


@lru_cache(4)
def ring(players: tuple[tuple[str, str], ...], strands: tuple[Strand, ...]) -> Json:
    """Where everything goes. No name or sign covers another: a sign that finds no room is left out.

    Each player comes with the name that they go by.
    """
    names = dict(players)
    is_few = len(players) <= _FEW
    name_width = min(80, 8 * max(map(len, names.values())) + 4)
    points = _circle(len(players)) if is_few else _oval(len(players), _WIDTH / 2 - 16 - name_width)
    places = dict(zip(names, points, strict=True))
    radius, margin = (18, 56) if is_few else (12, _ROW / 2)
    top = min(place.imag for place in places.values()) - margin
    height = max(place.imag for place in places.values()) + margin - top
    taken = [(place, radius) for place in places.values()]
    if is_few:  # their names
        taken += [
            (at + x + (-36j if _is_up(at) else 36j), 18) for at in places.values() for x in (-28, 0, 28)
        ]
    lanes, drawn = Counter[frozenset[str]](), []
    for strand in strands:
        start, end = places[strand.start], places[strand.end]
        lane = lanes[pair := frozenset(strand[:2])]
        lanes[pair] += 1
        across, middle = (end - start) / abs(end - start) * 1j, (start + end) / 2
        if (across / (middle + 0.1 + 0.1j)).real > 0:  # further lanes go inwards, away from the names
            across = -across
        bend = 0.6 * middle + across * 1.7 * radius * lane
        start, end = _towards(start, bend, radius), _towards(end, bend, radius + 8 * strand.is_deed)
        mark = _room_on(start, bend, end, taken) if strand.is_deed else None
        if mark is not None:
            taken.append((mark, _MARK))
        path = f"M{_written(start)}Q{_written(bend)} {_written(end)}"
        drawn.append(strand._asdict() | {"path": path, "mark": None if mark is None else _written(mark)})
    tied = {name for pair in lanes for name in pair}
    seats = [
        {
            "name": name,
            **_label(names[name]),
            "x": round(50 + 100 * at.real / _WIDTH, 2),
            "y": round(100 * (at.imag - top) / height, 2),
            "side": ("up" if _is_up(at) else "down") if is_few else "left" if at.real < 0 else "right",
            "is_tied": name in tied,
        }
        for name, at in places.items()
    ]
    box = f"{-_WIDTH // 2} {top:.0f} {_WIDTH} {height:.0f}"
    return {"box": box, "name_width": name_width, "seats": seats, "strands": drawn}


def _label(name: str) -> Json:
    """A very long name keeps its end, which is what tells one kingdom from the next."""
    words = name.split()
    while len(" ".join(words)) > _LONGEST_NAME and words[1:]:
        del words[0]
    label = name if words == name.split() else f"…{' '.join(words)}"
    return {"label": label, "is_long": len(label) > 16 or any(len(word) > 10 for word in words)}


def _circle(count: int) -> list[complex]:
    return [rect(_CIRCLE, 2 * pi * (rank - (1 - count % 2) / 2) / count - pi / 2) for rank in range(count)]


def _oval(count: int, reach: float) -> list[complex]:
    """Down the right side, and up the left."""
    places = []
    half = max(count + 1, 20) // 2 * _ROW / 2
    for rows, side in ((count + 1) // 2, 1), (count // 2, -1):
        levels = [(2 * row + 1) / rows - 1 for row in range(rows)]
        places += [side * complex(max(reach * sqrt(1 - y * y), 20), half * y) for y in levels]
    return places


def _is_up(place: complex) -> bool:
    return place.imag < -1


def _towards(point: complex, goal: complex, distance: float) -> complex:
    return point + (goal - point) / (abs(goal - point) or 1) * distance


def _room_on(
    start: complex, bend: complex, end: complex, taken: Sequence[tuple[complex, int]]
) -> complex | None:
    """The free point of a curve that is nearest to its middle."""
    for step in sorted(range(2, 18), key=lambda step: abs(step - 10)):
        t = step / 20
        point = (1 - t) ** 2 * start + 2 * t * (1 - t) * bend + t**2 * end
        if all(abs(point - other) >= _MARK + radius + 1 for other, radius in taken):
            return point
    return None


def _written(point: complex) -> str:
    return f"{point.real:.0f} {point.imag:.0f}"
