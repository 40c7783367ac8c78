"""Resources, holdings and borders that the cells' shapes don't show, on the nation game's map."""

import math
from collections import defaultdict
from collections.abc import Iterator

from ledger.core.model import Json
from ledger.i18n import _
from ledger.inputs.maps.board import Board
from projections.database.reader import Reader
from projections.drawing import marks
from projections.drawing.banners import Banner, banners
from projections.drawing.plots import ROOM, BoardGeometry
from projections.drawing.shapes import (
    DARK,
    RED,
    WHITE,
    Area,
    Group,
    Key,
    Line,
    Point,
    Shape,
    Text,
    box,
    corners,
    fitted,
)

_GOLD = "#f4cf6a"
_TOUCHING = 2.9 * ROOM  # on a grid, the farthest apart that two neighbours' middles lie
_IN_SIGHT = 7 * ROOM  # a longer crossing would cut through the whole map

_LANDMARKS_AT = """SELECT kind, cell, name, nation, stands, max(id) FROM landmark_changes WHERE entry <= ?
GROUP BY kind, cell, name, nation ORDER BY kind DESC, name, nation"""


class Landmarks:
    def __init__(self, reader: Reader, entry: int) -> None:
        standing = [row for row in reader.rows(_LANDMARKS_AT, entry) if row["stands"]]
        self.capitals = {row["nation"]: row["cell"] for row in standing if row["kind"] == "capital"}
        self._marks = [row for row in standing if row["kind"] != "capital"]
        names = "SELECT name FROM landmark_changes WHERE name NOTNULL GROUP BY name ORDER BY min(id)"
        self._tags = {name: banner.tag for name, banner in banners(reader.column(names)).items()}
        self.on: defaultdict[str, list[Json]] = defaultdict(list)
        for mark in self._marks:
            self.on[mark["cell"]].append(mark)

    def words(self, cell: str) -> list[str]:
        return [
            _("{holding} of {nation}", holding=mark["name"], nation=mark["nation"])
            if mark["nation"]
            else mark["name"]
            for mark in self.on.get(cell, ())
        ]

    def shapes(self, ground: BoardGeometry, colours: dict[str, Banner]) -> Iterator[Shape]:
        for cell, here in self.on.items():
            (x, y), room = ground.plots[cell].at, ground.plots[cell].room
            size = room * min(0.27, 0.75 / len(here))
            for k, mark in enumerate(here):
                at = (
                    x + (2 * k + 1 - len(here)) * size,
                    y + (0.74 if cell in self.capitals.values() else 0.6) * room,
                )
                yield from self._symbol(mark, at, size, colours.get(mark["nation"]))

    def keys(self) -> Iterator[Key]:
        for mark in {(mark["kind"], mark["name"]): mark for mark in self._marks}.values():
            yield Key(mark["name"][:1].upper() + mark["name"][1:], self._symbol(mark, marks.MIDDLE, 12, None))

    def _symbol(self, mark: Json, at: Point, size: float, banner: Banner | None) -> list[Shape]:
        (x, y), tag = at, self._tags[mark["name"]]
        if mark["kind"] == "resource":
            return [
                Area([corners(at, [size * 1.15] * 4)], _GOLD, DARK, size / 10),
                Text(at, tag, size, bold=True),
            ]
        half = size * 0.9
        square = Area(
            [box(x - half, y - half, x + half, y + half)], banner.dark if banner else DARK, WHITE, size / 10
        )
        return [square, Text(at, tag, size * 1.05, WHITE, bold=True)]


def border_marks(opening: Board, board: Board, ground: BoardGeometry) -> tuple[list[Shape], list[Key]]:
    """Crossings, such as straits and the edges of a world that wraps, and borders that were closed."""
    shapes: list[Shape] = []
    keys: dict[str, Key] = {}
    for name, cell in () if board.layout == "borders" else board.cells.items():
        here, before = ground.plots[name].at, opening.cells.get(name, cell).neighbours
        far = []
        for other in dict.fromkeys([*cell.neighbours, *before]):
            gap = math.dist(here, there := ground.plots[other].at)
            is_apart = other not in before if board.layout == "polygons" else gap > _TOUCHING
            if other not in cell.neighbours:
                if name < other and not is_apart:
                    shapes.append(_barrier(here, there))
                    keys["closed"] = Key(_("Closed border"), [_barrier((2, 14), (26, 14), 1)])
            elif is_apart:
                keys["crossing"] = Key(_("Crossing"), _crossing((-8, 14), (36, 14), 10))
                if gap > _IN_SIGHT:
                    far.append(other)
                elif name < other:
                    shapes.append(Group(_crossing(here, there, 0.7 * ROOM), f"{name} ↔ {other}"))
        if far:
            text = fitted(f"↔ {' '.join(far)}", 1.4 * ROOM, 0.3 * ROOM)
            shapes.append(Text((here[0], here[1] - 0.92 * ROOM), *text, DARK, halo=WHITE))
    return shapes, list(keys.values())


def _crossing(start: Point, end: Point, clearance: float) -> list[Shape]:
    length = math.dist(start, end) or 1

    def along(distance: float) -> Point:
        return start[0] + (end[0] - start[0]) * distance / length, start[1] + (
            end[1] - start[1]
        ) * distance / length

    dashes = range(round(clearance), round(length - clearance), 9)
    return [Line([along(dash), along(dash + 4)], "ink", 2.2) for dash in dashes]


def _barrier(one: Point, other: Point, length: float = 0.55) -> Shape:
    x, y = (one[0] + other[0]) / 2, (one[1] + other[1]) / 2
    dx, dy = (one[1] - other[1]) * length / 2, (other[0] - one[0]) * length / 2
    return Line([(x - dx, y - dy), (x + dx, y + dy)], RED, 4)
