"""The Civil war tabletop: scenery, tokens and units. On an unmeasured table the pieces stand in rows."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ledger.core.model import Json
from ledger.i18n import N_, _
from ledger.rules.civil_war.notation import content_label
from projections.drawing import marks
from projections.drawing.banners import Banner, banners
from projections.drawing.cartographer import Cartographer
from projections.drawing.lettering import Placer, apart, beside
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
    names: Sequence[tuple[str, Bounds]] = ()  # of the scenery, each with its bounds


class CivilWarCartographer(Cartographer):
    CHANGES = ("positions",)

    def draw(self, entry: int) -> Picture:
        return self.with_pieces(self.lay_out(self.pieces(entry)), entry)

    def pieces(self, entry: int) -> list[Json]:
        return self.reader.rows(_PIECES_AT, entry)

    def states(self, entry: int) -> dict[Link | None, Json]:
        return {Link(piece["kind"], piece["name"]): piece for piece in self.pieces(entry)}

    def lay_out(self, pieces: list[Json]) -> Layout:
        table = self.reader.rows(_TABLE)[0]
        if not table["measured"]:
            return _in_rows(pieces)
        scenery = self.reader.rows("SELECT * FROM scenery ORDER BY rowid")
        standing = [piece for piece in pieces if piece["x"] is not None]
        layout = _measured(table, scenery, standing, is_clear=bool(self.reader.picture))
        picture = layout.picture
        picture.backdrop = self.backdrop((_MARGIN, _TOP, picture.width - _MARGIN, picture.height - _MARGIN))
        return layout

    def with_pieces(self, layout: Layout, entry: int) -> Picture:
        colours, picture, placed = banners(self.players()), layout.picture, layout.placed
        arrows = [*self._arrows(placed, entry, colours)]
        picture.shapes += arrows
        picture.shapes += [_piece(piece, at, colours[piece["side"]]) for piece, at in placed]
        picture.shapes += _captions(layout)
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
                yield marks.arrow(at, pieces[target][1], colours[piece["side"]].dark, 7, _SIZE + 2)


def _measured(table: Json, scenery: list[Json], pieces: list[Json], *, is_clear: bool) -> Layout:
    width, depth = table["width"], table["depth"]
    scale = max(_LONG_SIDE / max(width, depth), _ELBOW_ROOM * math.sqrt(table["pieces"] / (width * depth)))

    def place(x: float, y: float) -> Point:
        return _MARGIN + x * scale, _TOP + (depth - y) * scale

    shapes: list[Shape] = [
        Area([box(*place(0, depth), *place(width, 0))], None if is_clear else "land", "faint", 2)
    ]
    step = 12 * max(1, round(max(width, depth) / 120))
    for inches in range(0, int(width) + 1, step):
        x, y = place(inches, 0)
        shapes += [
            Line([(x, y), place(inches, depth)], "grid", 0.6),
            Text((x, y + 14), f'{inches}"', 13, "faint"),
        ]
    for inches in range(step, int(depth) + 1, step):
        x, y = place(0, inches)
        shapes += [
            Line([(x, y), place(width, inches)], "grid", 0.6),
            Text((x - 17, y), f'{inches}"', 13, "faint"),
        ]
    names = []
    for piece in scenery:
        (left, top), (right, bottom) = place(piece["x1"], piece["y2"]), place(piece["x2"], piece["y1"])
        names.append((piece["name"], (left, top, right, bottom)))
        shapes.append(Group(_scenery(piece["kind"], left, top, right, bottom), piece["name"]))
    kinds = {piece["kind"] for piece in scenery}
    legend = [
        Key(_(label), Symbol(_scenery(kind, -12, -12, 12, 12)))
        for kind, label in _SCENERY.items()
        if kind in kinds
    ]
    right, bottom = place(width, 0)
    points = [place(piece["x"], piece["y"]) for piece in pieces]
    drawn = apart(points, 2 * _SIZE + 6, (_MARGIN, _TOP, right, bottom))
    for true, moved in zip(points, drawn, strict=True):
        shapes += [Line([true, moved], DARK, 1.5), Disc(true, 2.5, DARK)] if moved != true else []
    picture = Picture(right + _MARGIN, bottom + _MARGIN, shapes, legend)
    return Layout(picture, [*zip(pieces, drawn, strict=True)], place(0, 0), scale, names)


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


def _captions(layout: Layout) -> Iterator[Shape]:
    """The pieces' names, then the scenery's. One that finds no free place is left to a tap."""
    picture, placed, _origin, scale, scenery = layout
    reach = _SIZE + 2
    squares = [(x - reach, y - reach, x + reach, y + reach) for _piece, (x, y) in placed]
    edge = _MARGIN if scale else 0  # where the table's inches are written
    placer = Placer((edge, 0, picture.width, picture.height - edge), squares)
    for (piece, _at), square in zip(placed, squares, strict=True):
        if piece["kind"] == "unit" or piece["content"]:
            name = piece["name"] if piece["kind"] == "unit" else content_label(piece["content"])
            text = f"{name} ({piece['models']})" if piece["models"] else name
            yield from placer.place(beside(Text(marks.MIDDLE, text, 14, "ink", halo="land"), square, 104))
    for name, bounds in scenery:
        yield from placer.place(beside(Text(marks.MIDDLE, name, 13, "faint", halo="land"), bounds, 160))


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
