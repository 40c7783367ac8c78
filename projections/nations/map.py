"""The nation game's map: who owns and occupies what, métropoles, capitals and this turn's battles."""

from collections import defaultdict
from collections.abc import Iterator

import shapely

from ledger.core.model import Json
from ledger.i18n import _
from ledger.i18n.naming import shown
from ledger.inputs.maps.board import Board, Cell
from projections.database.reader import Reader
from projections.drawing import marks
from projections.drawing.banners import Banner, banners
from projections.drawing.cartographer import Cartographer
from projections.drawing.plots import ROOM, BoardGeometry, Plot, geometry_of
from projections.drawing.shapes import (
    DARK,
    WHITE,
    Area,
    Group,
    Key,
    Line,
    Link,
    Picture,
    Ring,
    Shape,
    Text,
    box,
    fitted,
)
from projections.nations.definitions import board_at
from projections.nations.landmarks import Landmarks, border_marks

_MOST_LABELS = 2_000  # on a larger map, only cells that someone owns are named
_WIDE = 40 * 2 * ROOM  # past this, a cell's letters are too small to read without enlarging

_LAND_AT = """SELECT territory.cell, changes.owner, changes.occupier, changes.metropole
FROM territory CROSS JOIN territory_changes AS changes ON changes.id = (
  SELECT id FROM territory_changes WHERE cell = territory.cell AND entry <= ?
  ORDER BY entry DESC, id DESC LIMIT 1
) WHERE changes.owner IS NOT NULL"""


class NationsCartographer(Cartographer):
    CHANGES = ("territory_changes", "landmark_changes", "definitions")
    EVENTS = ("attack.declared", "battle.ended", "turn.ended")

    def draw(self, entry: int, *, close_up: bool = False) -> Picture:
        """Unless it is seen `close_up`, a large map has marks that can be read from afar."""
        board, ground = self.ground(entry)
        colours = banners(self.players())
        land = {row["cell"]: row for row in self.reader.rows(_LAND_AT, entry)}
        landmarks = Landmarks(self.reader, entry)
        capitals = {landmarks.capitals[name]: name for name in colours if name in landmarks.capitals}
        battles = list({row["cell"]: row for row in self.battles(entry)}.values())  # each cell's newest
        shapes: list[Shape] = [Line(road, "faint", 2) for road in ground.roads]
        labels: list[Shape] = []
        for name, cell in board.cells.items():
            plot, held = ground.plots[name], land.get(name)
            drawn = _cell(name, cell, plot, held, colours, is_capital=name in capitals)
            drawn.title = " · ".join([drawn.title or "", *landmarks.words(name)])
            shapes.append(drawn)
            if held or len(board.cells) <= _MOST_LABELS:
                lift = 0.16 * plot.room * (name in landmarks.on)  # to leave room for the symbols
                words = [*_labels(name, cell, plot, held, colours, is_capital=name in capitals)]
                labels += [Group(words, at=(0, -lift))] if lift else words
        borders, border_keys = border_marks(board_at(self.reader, 1), board, ground)
        shapes += [*_frontiers(ground, land, colours), *labels, *borders, *landmarks.shapes(ground, colours)]
        zoom = 1 if close_up else max(1, max(ground.width, ground.height) / _WIDE)
        if zoom > 1:
            for name, nation in capitals.items():
                x, y = ground.plots[name].at
                size = 1.6 * ROOM * zoom
                shapes.append(
                    Text((x, y - ROOM - size / 2), colours[nation].tag, size, bold=True, halo=WHITE)
                )
        shapes += [_battle(battle, ground.plots[battle["cell"]], zoom) for battle in battles]
        legend = [
            Key(shown(name), marks.shield(colours[name]), Link("nation", name)) for name in capitals.values()
        ]
        legend += [*_symbols(board, land, battles), *landmarks.keys(), *border_keys]
        return Picture(ground.width, ground.height, shapes, legend)

    def changes(self, since: int, entry: int, drawn: Picture) -> list[Ring]:
        cells = self.reader.column(
            """SELECT cell FROM territory_changes WHERE entry > ?1 AND entry <= ?2
            UNION SELECT cell FROM landmark_changes WHERE entry > ?1 AND entry <= ?2""",
            since,
            entry,
        )
        return self.ground(entry)[1].outline(cells) if cells else []

    def ground(self, entry: int) -> tuple[Board, BoardGeometry]:
        """A revision moves no cell, unless the cells are laid out from their borders."""
        (opening, ground), board = self.reader.once(_opening_geometry), board_at(self.reader, entry)
        is_same = board is opening or (
            board.layout != "borders" and board.cells.keys() == opening.cells.keys()
        )
        return board, ground if is_same else geometry_of(board)


def _opening_geometry(reader: Reader) -> tuple[Board, BoardGeometry]:
    board = board_at(reader, 1)
    return board, geometry_of(board)


def _cell(
    name: str, cell: Cell, plot: Plot, held: Json | None, colours: dict[str, Banner], *, is_capital: bool
) -> Group:
    place = f"{cell.label} ({name})" if cell.label and cell.label != name else name
    if held is None:
        title = _("{cell}: sea", cell=place) if cell.sea else _("{cell}: unowned", cell=place)
        return Group([Area(plot.rings, "sea" if cell.sea else "land", "grid", 0.8)], title)
    owner, occupier = held["owner"], held["occupier"]
    banner = colours[owner]
    shapes: list[Shape] = [Area(plot.rings, banner.deep if held["metropole"] else banner.pale, WHITE, 0.8)]
    if occupier:
        if not plot.region.is_empty:
            shapes.append(
                marks.stripes(plot.region, ROOM / 1.8, colours[occupier].deep, colours[occupier].dark)
            )
        title = _(
            "{cell}: owned by {owner}, occupied by {occupier}", cell=place, owner=owner, occupier=occupier
        )
    elif is_capital:
        title = _("{cell}: capital of {owner}", cell=place, owner=owner)
    elif held["metropole"]:
        title = _("{cell}: métropole of {owner}", cell=place, owner=owner)
    else:
        title = _("{cell}: owned by {owner}", cell=place, owner=owner)
    return Group(shapes, title, Link("nation", occupier or owner))


def _labels(
    name: str, cell: Cell, plot: Plot, held: Json | None, colours: dict[str, Banner], *, is_capital: bool
) -> Iterator[Shape]:
    (x, y), room = plot.at, plot.room
    text, size = fitted(_caption(name, cell.label), 1.75 * room, 0.42 * room)
    if cell.sea:
        yield marks.waves((x, y + room * (0.68 if held else 0.45)), room / 3)
    if held is None:
        yield Text((x, y), text, size, "faint")
        return
    tag, halo = colours[held["owner"]].tag, None
    if held["occupier"]:
        tag, halo = f"{colours[held['occupier']].tag}/{tag}", WHITE
    if is_capital:
        yield marks.star((x, y - 0.42 * room), 0.42 * room)
        y += 0.36 * room
    yield Text((x, y - 0.17 * room), text, size, bold=True, halo=halo)
    yield Text((x, y + 0.28 * room), tag, 0.33 * room, halo=halo)


def _caption(name: str, label: str | None) -> str:
    """Orders take the name or the label. A number or a long code says little alone."""
    if not label or label == name:
        return name
    if len(name) > 4 and any(letter.isdigit() for letter in name):
        return label
    return f"{name} {label}" if name.isdigit() else name


def _frontiers(ground: BoardGeometry, land: dict[str, Json], colours: dict[str, Banner]) -> Iterator[Shape]:
    owned, heartlands = defaultdict(list), defaultdict(list)
    for name, held in land.items():
        owned[held["owner"]].append(name)
        if held["metropole"]:
            heartlands[held["owner"]].append(name)
    for nation, cells in owned.items():
        yield Area(ground.outline(cells, 1.6), None, colours[nation].dark, 2.2)
    for nation, cells in heartlands.items():
        yield Area(ground.outline(cells, 5.5), None, colours[nation].dark, 1)


def _battle(battle: Json, plot: Plot, zoom: float) -> Shape:
    (x, y), room = plot.at, max(plot.room, ROOM / 2)
    return marks.battle(battle, (x + 0.6 * room, y - 0.68 * room), 0.38 * room * zoom)


def _symbols(board: Board, land: dict[str, Json], battles: list[Json]) -> Iterator[Key]:
    plain = Area([marks.SAMPLE], "#dcd7ca", DARK)
    yield Key(_("Capital"), [marks.star(marks.MIDDLE, 12)])
    yield Key(_("Métropole"), [plain, Area([box(5, 5, 23, 23)], None, DARK)])
    if any(held["occupier"] for held in land.values()):
        bands = marks.stripes(shapely.Polygon(marks.SAMPLE), 12, "#a39d8e", DARK)
        yield Key(_("Occupied (occupier/owner)"), [plain, bands])
    if any(cell.sea for cell in board.cells.values()):
        yield Key(_("Sea"), [Area([marks.SAMPLE], "sea", "grid"), marks.waves(marks.MIDDLE, 10)])
    yield from marks.battle_keys(battles)


CARTOGRAPHER = NationsCartographer
