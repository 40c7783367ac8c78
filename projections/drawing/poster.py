"""A map that stands alone in a forum post: with its title, its legend and the hash that it rests on."""

from ledger.i18n import _
from ledger.i18n.naming import naming
from projections.database.reader import Reader
from projections.drawing.cartographer import cartographer
from projections.drawing.shapes import SWATCH, Area, Group, Picture, Shape, Text, box, fitted, text_width

_WIDTH = 900
_TALLEST_MAP = 1_100
_MARGIN = 20
_HEADING = 78
_LEGEND_SIZE = 15


def turn_name(reader: Reader, turn: int) -> str:
    return _(reader.view.turn_name, turn=turn)


def moment_of(reader: Reader, entry: int, asked: int | None = None) -> tuple[int, str]:
    """The turn that a map belongs to, and words for where in it. The present is always in today's turn."""
    turn, campaign = reader.turn_of(entry), reader.campaign
    if entry == campaign["entries"] and turn != campaign["turn"] and asked != turn:
        return campaign["turn"], _("as it begins")
    is_end = entry == reader.value("SELECT ended_by FROM turns WHERE turn = ?", turn)
    return turn, _("as it ended") if is_end else ""


def poster(reader: Reader, entry: int, asked_turn: int | None = None) -> Picture:
    with naming(reader.names):
        drawn, room = cartographer(reader).draw(entry), _WIDTH - 2 * _MARGIN
    turn, how = moment_of(reader, entry, asked_turn)
    scale = min(room / drawn.width, _TALLEST_MAP / drawn.height, 3)
    caption = _(
        "{turn}, after entry {n} (hash {hash}…)",
        turn=turn_name(reader, turn) + f" ({how})" * bool(how),
        n=entry,
        hash=reader.value("SELECT hash FROM entries WHERE n = ?", entry)[:16],
    )
    shapes: list[Shape] = [
        Text((_MARGIN, 32), *fitted(reader.campaign["name"], room, 26), bold=True, centred=False),
        Text((_MARGIN, 60), caption, 14, "faint", centred=False),
        Group(drawn.shapes, at=((_WIDTH - drawn.width * scale) / 2, _HEADING), scale=scale),
    ]
    x, y = float(_MARGIN), _HEADING + drawn.height * scale + _MARGIN / 2
    for key in drawn.legend:
        width = SWATCH + 8 + text_width(key.label, _LEGEND_SIZE)
        if x > _MARGIN and x + width > _WIDTH - _MARGIN:
            x, y = _MARGIN, y + SWATCH + 8
        label = Text((SWATCH + 8, SWATCH / 2), key.label, _LEGEND_SIZE, centred=False)
        shapes.append(Group([*key.sample, label], at=(x, y)))
        x += width + 16
    height = y + SWATCH + _MARGIN
    # A large map makes a larger picture, so that its names can be read.
    zoom = min(max(1, 0.6 / scale), 2.5)
    sheet = Group([Area([box(0, 0, _WIDTH, height)], "paper"), *shapes], scale=zoom)
    return Picture(_WIDTH * zoom, height * zoom, [sheet])
