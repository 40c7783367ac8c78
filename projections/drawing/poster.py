"""A map that stands alone in a forum post: with its title, its legend and the hash that it rests on."""

import math
from base64 import b64encode

from ledger.core.picture import MEDIA_TYPE
from ledger.i18n import _
from ledger.i18n.naming import naming
from projections.database.reader import Reader
from projections.drawing.cartographer import cartographer
from projections.drawing.lettering import fitted, text_width
from projections.drawing.shapes import NEAR_PIXELS, SWATCH, Area, Group, Key, Picture, Shape, Text, box
from projections.drawing.svg import svg, tooltips

_WIDTH = 900
_TALLEST_MAP = 1_100
_MARGIN = 20
_HEADING = 78
_LEGEND_SIZE, _COLUMNS = 14, 6
_ROOM_AT_EASE = 24
_MOST_ZOOM = 1.4  # a large map makes a larger picture, which a forum or a chat must still take


def turn_name(reader: Reader, turn: int) -> str:
    return _(reader.view.turn_name, turn=turn)


def moment_of(reader: Reader, entry: int, asked: int | None = None) -> tuple[int, str]:
    """The turn that a map belongs to, and words for where in it. The present is always in today's turn."""
    turn, campaign = reader.turn_of(entry), reader.campaign
    if entry == campaign["entries"] and turn != campaign["turn"] and asked != turn:
        return campaign["turn"], _("as it begins")
    is_end = entry == reader.value("SELECT ended_by FROM turns WHERE turn = ?", turn)
    return turn, _("as it ended") if is_end else ""


def poster_svg(reader: Reader, entry: int, asked_turn: int | None = None) -> str:
    """It can be enlarged at will, so it has every detail."""
    with naming(reader.names):
        drawn = cartographer(reader).draw(entry)
        drawn.shapes[:0] = tooltips(drawn)
    sheet = _poster(reader, drawn, entry, asked_turn, least_room=0)
    backdrop = (
        f"data:{MEDIA_TYPE};base64,{b64encode(reader.picture_bytes()).decode()}" if drawn.backdrop else ""
    )
    return svg(sheet, reader.campaign["name"], backdrop)


def poster_png(
    reader: Reader, entry: int, asked_turn: int | None = None, drawn: Picture | None = None
) -> bytes:
    """Of the public map, unless a player's own is `drawn`."""
    from projections.drawing.png import PIXELS, png

    with naming(reader.names):
        drawn = drawn or cartographer(reader).draw(entry)
    sheet = _poster(reader, drawn, entry, asked_turn, least_room=NEAR_PIXELS / PIXELS)
    return png(sheet, reader.picture_bytes() if drawn.backdrop else b"")


def _poster(reader: Reader, drawn: Picture, entry: int, asked_turn: int | None, least_room: float) -> Picture:
    turn, how = moment_of(reader, entry, asked_turn)
    room = _WIDTH - 2 * _MARGIN
    scale = min(room / drawn.width, _TALLEST_MAP / drawn.height, 3)
    zoom = min(max(1, _ROOM_AT_EASE / (scale * drawn.room)), _MOST_ZOOM)
    unseen = "near" if zoom * scale * drawn.room < least_room else "far"
    layers = [
        shape for shape in drawn.layers() if not (isinstance(shape, Group) and shape.seen_from == unseen)
    ]
    caption = _(
        "{turn}, after entry {n} (hash {hash}…)",
        turn=turn_name(reader, turn) + f" ({how})" * bool(how),
        n=entry,
        hash=reader.value("SELECT hash FROM entries WHERE n = ?", entry)[:16],
    )
    shapes: list[Shape] = [
        Text((_MARGIN, 32), *fitted(reader.campaign["name"], room, 26), bold=True, centred=False),
        Text((_MARGIN, 60), caption, 14, "faint", centred=False),
        Group(layers, at=((_WIDTH - drawn.width * scale) / 2, _HEADING), scale=scale),
    ]
    keys = [key for key in drawn.legend if key.seen_from != unseen]
    legend, depth = _legend(keys)
    top = _HEADING + drawn.height * scale + _MARGIN / 2
    height = top + depth + _MARGIN
    paper = Area([box(0, 0, _WIDTH, height)], "paper")
    sheet = Group([paper, *shapes, Group(legend, at=(_MARGIN, top))], scale=zoom)
    return Picture(_WIDTH * zoom, height * zoom, [sheet])


def _legend(keys: list[Key]) -> tuple[list[Shape], float]:
    """In columns, of which a long label takes several. With its height."""
    step, indent = (_WIDTH - 2 * _MARGIN) / _COLUMNS, SWATCH + 8
    shapes, row, column = list[Shape](), 0, 0
    for key in keys:
        span = min(math.ceil((indent + text_width(key.label, 0.9 * _LEGEND_SIZE)) / step), _COLUMNS)
        if column + span > _COLUMNS:
            row, column = row + 1, 0
        label = Text(
            (indent - SWATCH / 2, 0), *fitted(key.label, span * step - indent, _LEGEND_SIZE), centred=False
        )
        shapes.append(
            Group([*key.sample.shapes, label], at=(column * step + SWATCH / 2, row * indent + SWATCH / 2))
        )
        column += span
    return shapes, row * indent + SWATCH
