"""The Civil war tabletop: scenery, tokens and units. On an unmeasured table the pieces stand in rows."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from ledger.core.model import Json
from ledger.i18n import N_, _
from ledger.rules.civil_war.notation import content_label
from projections.database.reader import Reader
from projections.drawing import marks
from projections.drawing.banners import Banner, banners
from projections.drawing.cartographer import Cartographer
from projections.drawing.lettering import Placer, apart, text_width
from projections.drawing.shapes import (
    DARK,
    RED,
    WHITE,
    Area,
    Bounds,
    Disc,
    Group,
    Key,
    Line,
    Link,
    Picture,
    Point,
    Region,
    Shape,
    Symbol,
    Text,
    box,
    corners,
)

STATES = {
    "hidden": N_("still hidden"),
    "unrevealed": N_("never revealed"),
    "exposed": N_("in danger"),
    "rescued": N_("rescued"),
    "wiped out": N_("wiped out"),
    "removed": N_("off the table"),
    "in play": N_("in play"),
    "waiting": N_("not yet on the table"),
    "destroyed": N_("destroyed"),
}
_SCENERY = {"building": N_("Building"), "ruin": N_("Ruin"), "cover": N_("Cover")}
_LONG_SIDE = 480
_ELBOW_ROOM = 80  # for each piece and its caption: a crowded table is drawn larger
_MARGIN, _TOP = 34, 22
_SIZE = 15  # a piece's radius
_REACH = _SIZE + 2  # with its outline. The table's inches are written beyond that of a piece on its edge
_IN_A_ROW = 4
_ROW, _COLUMN = 72, 110

_TABLE = "SELECT *, (SELECT count(*) FROM forces) + (SELECT count(*) FROM tokens) AS pieces FROM tabletop"
_PIECES_AT = """SELECT positions.* FROM (
  SELECT 'token' AS kind, CAST(token AS TEXT) AS name FROM tokens UNION ALL SELECT 'unit', name FROM forces
) AS piece CROSS JOIN positions ON positions.rowid = (
  SELECT rowid FROM positions WHERE kind = piece.kind AND name = piece.name AND entry <= ?
  ORDER BY entry DESC LIMIT 1
) WHERE status IN ('hidden', 'unrevealed', 'exposed', 'rescued', 'wiped out') AND piece.kind = 'token'
  OR status IN ('in play', 'destroyed')"""

_ATTACKS = """SELECT DISTINCT coalesce('unit ' || unit, 'token ' || token), 'unit ' || target FROM shots
WHERE turn = ?2 AND entry <= ?1
UNION SELECT 'unit ' || caused_by, coalesce('unit ' || unit, 'token ' || token) FROM casualties
WHERE turn = ?2 AND entry <= ?1"""


def content_name(content: str | None) -> str:
    return {None: "?", "civilians": _("civilians"), "decoy": _("a decoy")}.get(content, content or "")


class Layout(NamedTuple):
    """The table, before its pieces are drawn."""

    picture: Picture
    placed: list[tuple[Json, Point]]
    origin: Point = (0, 0)  # where the table's corner (0, 0) is drawn
    scale: float = 0  # to the inch; 0 on an unmeasured table
    names: tuple[tuple[str, Bounds], ...] = ()  # of the scenery, each with its bounds

    def place(self, x: float, y: float) -> Point:
        return self.origin[0] + x * self.scale, self.origin[1] - y * self.scale


class CivilWarCartographer(Cartographer):
    CHANGES = ("positions",)

    def draw(self, entry: int) -> Picture:
        return self.with_pieces(self.lay_out(self.pieces(entry)), entry)

    def pieces(self, entry: int) -> list[Json]:
        return self.reader.rows(_PIECES_AT, entry)

    def changed(self, since: int, entry: int) -> set[Link | None]:
        sql = "SELECT kind, name FROM positions WHERE entry > ? AND entry <= ?"
        return {Link(*piece) for piece in self.reader.connection.execute(sql, [since, entry])}

    def lay_out(self, pieces: list[Json]) -> Layout:
        table = self.reader.rows(_TABLE)[0]
        if not table["measured"]:
            return _in_rows(pieces)
        empty = self.lasting(table["pieces"], lambda: _measured(self.reader, table))
        picture = replace(empty.picture, shapes=[], legend=[*empty.picture.legend], spots={})
        inside = empty.origin[0], _TOP, picture.width - _MARGIN, picture.height - _MARGIN
        picture.backdrop = self.backdrop(inside)
        standing = [piece for piece in pieces if piece["x"] is not None]
        points = [empty.place(piece["x"], piece["y"]) for piece in standing]
        drawn = apart(points, 2 * _SIZE + 6, inside)
        for true, moved in zip(points, drawn, strict=True):
            picture.shapes += [Line([true, moved], DARK, 1.5), Disc(true, 2.5, DARK)] if moved != true else []
        return empty._replace(picture=picture, placed=[*zip(standing, drawn, strict=True)])

    def with_pieces(self, layout: Layout, entry: int) -> Picture:
        colours, picture, placed = banners(self.players()), layout.picture, layout.placed
        arrows = [*self._arrows(placed, entry, colours)]
        picture.shapes += arrows
        picture.shapes += [_piece(piece, at, colours[piece["side"]]) for piece, at in placed]
        names = tuple((_caption(piece), at) for piece, at in placed)
        x, y = layout.origin
        left, bottom = (x - _REACH, y + _REACH) if layout.scale else (0, picture.height)
        picture.shapes += _captions(names, layout.names, (left, 0, picture.width, bottom))
        sides = [Key(name, marks.shield(banner), Link("side", name)) for name, banner in colours.items()]
        picture.legend = [*sides, *_symbols([piece for piece, _at in placed]), *picture.legend]
        picture.legend += [Key(_("Attack"), marks.ARROW)] if arrows else []
        return picture

    def _arrows(
        self, placed: list[tuple[Json, Point]], entry: int, colours: dict[str, Banner]
    ) -> Iterator[Shape]:
        """The round's shots and blows, between pieces that are on the table."""
        pieces = {f"{piece['kind']} {piece['name']}": (piece, at) for piece, at in placed}
        for attacker, target in self.reader.connection.execute(_ATTACKS, [entry, self.reader.turn_of(entry)]):
            if attacker != target and attacker in pieces and target in pieces:
                piece, at = pieces[attacker]
                yield marks.arrow(at, pieces[target][1], colours[piece["side"]].dark, 7, _REACH)


def _measured(reader: Reader, table: Json) -> Layout:
    """With no piece on it. Its regions are the bare table, then the grid and the scenery."""
    width, depth = table["width"], table["depth"]
    scale = max(_LONG_SIDE / max(width, depth), _ELBOW_ROOM * math.sqrt(table["pieces"] / (width * depth)))
    ruler = text_width(f'{int(depth)}"', 13)
    picture = Picture(ruler + _REACH + width * scale + _MARGIN, _TOP + depth * scale + _MARGIN)
    layout = Layout(picture, [], (ruler + _REACH, _TOP + depth * scale), scale)
    place, shapes = layout.place, list[Shape]()
    step = 12 * max(1, round(max(width, depth) / 120))
    for inches in range(0, int(width) + 1, step):
        x, y = place(inches, 0)
        shapes += [
            Line([(x, y), place(inches, depth)], "grid", 0.6),
            Text((x, y + _REACH + 8), f'{inches}"', 13, "faint"),
        ]
    for inches in range(step, int(depth) + 1, step):
        x, y = place(0, inches)
        shapes += [
            Line([(x, y), place(width, inches)], "grid", 0.6),
            Text((ruler / 2, y), f'{inches}"', 13, "faint"),
        ]
    names, scenery = [], reader.rows("SELECT * FROM scenery ORDER BY rowid")
    for piece in scenery:
        (left, top), (right, bottom) = place(piece["x1"], piece["y2"]), place(piece["x2"], piece["y1"])
        names.append((piece["name"], (left, top, right, bottom)))
        shapes.append(Group(_scenery(piece["kind"], left, top, right, bottom), piece["name"]))
    kinds = {piece["kind"] for piece in scenery}
    picture.legend = [
        Key(_(label), Symbol(_scenery(kind, -12, -12, 12, 12)))
        for kind, label in _SCENERY.items()
        if kind in kinds
    ]
    bare = Area([box(*place(0, depth), *place(width, 0))], None if reader.picture else "land", "faint", 2)
    picture.regions = [Region([bare]), Region(shapes)]
    return layout._replace(names=tuple(names))


def _scenery(kind: str, left: float, top: float, right: float, bottom: float) -> list[Shape]:
    outline = [box(left, top, right, bottom)]
    if kind == "building":
        return [Area(outline, "town", "ink", 2.5)]
    if kind == "ruin":
        return [Area(outline, "town"), Area(outline, "grid", "ink", 1, hatched=True)]
    return [Area(outline, "town")]


def _in_rows(pieces: list[Json]) -> Layout:
    placed, rows = [], 0
    for kind in ("token", "unit"):
        alike = [piece for piece in pieces if piece["kind"] == kind]
        for rank, piece in enumerate(alike):
            row, column = divmod(rank, _IN_A_ROW)
            placed.append((piece, (65.0 + _COLUMN * column, 40.0 + _ROW * (rows + row))))
        rows += -(-len(alike) // _IN_A_ROW)
    width, height = 20 + _COLUMN * _IN_A_ROW, 24 + _ROW * max(rows, 2)
    table = Area([box(1, 1, width - 1, height - 1)], "land", "faint", 2)
    return Layout(Picture(width, height, [table]), placed)


@lru_cache(2_000)
def _marker(kind: str, status: str, at: Point, text: str, colour: str) -> list[Shape]:
    """Hidden tokens are dark discs, civilians are diamonds, and units are squares."""
    (x, y), is_lost = at, status in ("wiped out", "destroyed")
    body: Shape
    if kind == "unit":
        body = Area([box(x - 13, y - 13, x + 13, y + 13)], WHITE if is_lost else colour, DARK, 1.5)
    elif status in ("hidden", "unrevealed"):
        return [Disc(at, _SIZE - 1, DARK, colour, 3), Text(at, text, 16, WHITE, bold=True)]
    else:
        body = Area([corners(at, [_SIZE + 2] * 4)], "#bfe3c6" if status == "rescued" else WHITE, DARK, 1.5)
    shapes: list[Shape] = [body, Text(at, text, 14, bold=True)]
    if is_lost:
        shapes += [Line([(x - 12, y - 12 * side), (x + 12, y + 12 * side)], RED, 2) for side in (-1, 1)]
    elif status == "rescued":
        shapes.append(Line([(x + 5, y - 10), (x + 9, y - 5), (x + 17, y - 16)], "#2f9552", 3.5))
    return shapes


def _piece(piece: Json, at: Point, banner: Banner) -> Shape:
    kind, name, status = piece["kind"], piece["name"], piece["status"]
    shapes = _marker(kind, status, at, banner.tag if kind == "unit" else name, banner.deep)
    title = name if kind == "unit" else _("Token {token}", token=name)
    return Group(shapes, f"{title} · {_(STATES[status])}", Link(kind, name))


def _caption(piece: Json) -> str:
    name = piece["name"] if piece["kind"] == "unit" else piece["content"] and content_label(piece["content"])
    return f"{name} ({piece['models']})" if name and piece["models"] else name or ""


@lru_cache(3)  # by all that they show, so the defender's reach no one else
def _captions(
    pieces: tuple[tuple[str, Point], ...], scenery: tuple[tuple[str, Bounds], ...], within: Bounds
) -> list[Text]:
    """The pieces' names, then the scenery's. One that finds no free place is left to a tap."""
    squares = [(x - _REACH, y - _REACH, x + _REACH, y + _REACH) for _name, (x, y) in pieces]
    placer, lines = Placer(within, squares), list[Text]()
    for (name, _at), square in zip(pieces, squares, strict=True):
        lines += placer.beside(Text(marks.MIDDLE, name, 14, "ink", halo="land"), square, 104) if name else []
    for name, bounds in scenery:
        lines += placer.beside(Text(marks.MIDDLE, name, 13, "faint", halo="land"), bounds, 160)
    return lines


def _symbols(pieces: list[Json]) -> Iterator[Key]:
    for kind, statuses, label in (
        ("token", ("hidden", "unrevealed"), _("Hidden token")),
        ("token", ("exposed",), _("Civilians")),
        ("token", ("rescued",), _("Rescued civilians")),
        ("token", ("wiped out",), _("Civilians wiped out")),
        ("unit", ("in play",), _("Unit (models)")),
        ("unit", ("destroyed",), _("Destroyed unit")),
    ):
        if any(piece["kind"] == kind and piece["status"] in statuses for piece in pieces):
            yield Key(
                label, Symbol([Group(_marker(kind, statuses[0], marks.MIDDLE, "", "#c9c3b4"), scale=0.75)])
            )


CARTOGRAPHER = CivilWarCartographer
