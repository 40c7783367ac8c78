"""The operations game's bare map: the grid, its terrain and its places."""

from collections import defaultdict
from collections.abc import Iterator

from ledger.core.model import Json
from ledger.i18n import N_, _
from ledger.rules.operations.kinds import kind_name
from projections.drawing.landscapes import LOOKS, Look
from projections.drawing.shapes import (
    Area,
    Bounds,
    Disc,
    Ground,
    Group,
    Key,
    Point,
    Shape,
    Spot,
    Stamps,
    Symbol,
    Text,
    box,
)

SIDE = 90
_MARGIN, _EDGE = 26, 4
_TERRAINS = {
    "urban": LOOKS["town"]._replace(name=N_("Urban")),
    "impassable": LOOKS["mountain"]._replace(name=N_("Impassable"), colour="#b5ada1"),
}
# Outlines in a square of 20.
_ICONS: dict[str, list[Point]] = {
    "tower": [(4, 20), (6, 7), (3, 6), (3, 0), (6, 0), (6, 3), (8.5, 3), (8.5, 0), (11.5, 0), (11.5, 3),
              (14, 3), (14, 0), (17, 0), (17, 6), (14, 7), (16, 20)],
    "forge": [(0, 4), (20, 4), (20, 8), (14, 11), (14, 14), (17, 18), (5, 18), (8, 14), (8, 11), (3, 8)],
    "granary": [(10, 0), (20, 9), (17, 9), (17, 19), (13, 19), (13, 12), (7, 12), (7, 19), (3, 19),
                (3, 9), (0, 9)],
}  # fmt: skip


def ground_of(cells: list[Json], *, is_clear: bool) -> tuple[Ground, list[Key]]:
    """With its legend. One that `is_clear` lets the referee's drawing through."""
    spots, by_terrain, places = {}, defaultdict(list), list[Shape]()
    for cell in cells:
        x, y = _MARGIN + cell["x"] * SIDE, _MARGIN + cell["y"] * SIDE
        by_terrain[cell["terrain"]].append(at := (x + SIDE / 2, y + SIDE / 2))
        words = [cell["cell"], *([_(look.name)] if (look := _TERRAINS.get(cell["terrain"])) else [])]
        if cell["place"]:
            places.append(_icon(cell["place"], (x + 5, y + 4)))
            words.append(_place_name(cell["place"]))
        spots[cell["cell"]] = Spot([box(x, y, x + SIDE, y + SIDE)], at, " · ".join(words))
    terrain = [
        Stamps(_tile(_TERRAINS.get(kind, LOOKS["plain"]), is_clear=is_clear), points, SIDE / 60)
        for kind, points in by_terrain.items()
    ]
    keys = [Key(_(look.name), look.sample()) for kind, look in _TERRAINS.items() if kind in by_terrain]
    for place in sorted({cell["place"] for cell in cells} - {None}):
        keys.append(Key(_place_name(place), Symbol([_icon(place, (-10, -10))])))
    width, height = (_MARGIN + SIDE * (1 + max(cell[axis] for cell in cells)) + _EDGE for axis in "xy")
    return Ground(1, width, height, [*terrain, *places, *_axes(cells)], [*_names(spots)], spots), keys


def bounds_of_cells(ground: Ground) -> Bounds:
    return _MARGIN, _MARGIN, ground.width - _EDGE, ground.height - _EDGE


def _tile(look: Look, *, is_clear: bool) -> Symbol:
    square = Area([box(-30, -30, 30, 30)], None if is_clear else look.colour, "grid", 0.7)
    return Symbol([square, *([] if is_clear and look is LOOKS["plain"] else look.scattered())])


def _icon(place: str, at: Point) -> Shape:
    if place not in _ICONS:
        letter = Text((10, 10), place[:1].upper(), 13, "paper", bold=True)
        return Group([Disc((10, 10), 10, "ink"), letter], at=at)
    return Group([Area([_ICONS[place]], "ink")], at=at)


def _place_name(place: str) -> str:
    name = kind_name(place)
    return name[:1].upper() + name[1:]


def _axes(cells: list[Json]) -> Iterator[Shape]:
    for cell in cells:
        column = cell["cell"].rstrip("0123456789")
        x, y = (_MARGIN + SIDE * (cell[axis] + 0.5) for axis in "xy")
        if cell["y"] == 0:
            yield Text((x, _MARGIN / 2), column, 16, "faint", bold=True)
        if cell["x"] == 0:
            yield Text((_MARGIN / 2, y), cell["cell"].removeprefix(column), 16, "faint", bold=True)


def _names(spots: dict[str, Spot]) -> Iterator[Shape]:
    """The axes are out of sight once the map is enlarged."""
    for name, (_rings, (x, y), _title) in spots.items():
        yield Text((x + 29, y - 35), name, 10, "faint", halo="paper")
