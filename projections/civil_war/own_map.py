"""A side's own tabletop. The defender's shows what each token hides."""

from functools import lru_cache

import shapely

from ledger.core.model import Json
from ledger.i18n import _
from ledger.options.seat import Seat
from ledger.rules.civil_war.deploying import MARGIN, SPACING
from ledger.rules.civil_war.geometry import INCH
from ledger.rules.civil_war.notation import MOST_TOKENS
from ledger.rules.civil_war.options.pieces import spot_of
from ledger.rules.civil_war.state import Tabletop
from projections.civil_war.map import CivilWarCartographer, Layout
from projections.database.reader import Reader
from projections.drawing import marks
from projections.drawing.shapes import Area, Key, Point, Region, Spot, Symbol, corners, rings_of
from projections.own_map import OwnMap

_SPOT = 19  # its radius: clear of the piece, and of its caption


def draw(reader: Reader, seat: Seat[Tabletop]) -> OwnMap:
    state, cartographer = seat.state, CivilWarCartographer(reader)
    layout = cartographer.lay_out(_as_the_side_knows(cartographer.pieces(state.entry), state))
    if layout.scale and seat.actor == state.defender and len(state.tokens) < state.tokens_due:
        _hatch_what_is_forbidden(layout, state)
    for piece, at in layout.placed:
        name = spot_of(int(piece["name"]) if piece["kind"] == "token" else piece["name"])
        layout.picture.spots[name] = _spot(at)
    tenth = layout.scale / INCH or 1
    return OwnMap(cartographer.with_pieces(layout, state.entry), layout.origin, (tenth, -tenth))


@lru_cache(2_000)
def _spot(at: Point) -> Spot:
    return Spot([corners(at, [_SPOT] * 16)], at)


def _as_the_side_knows(pieces: list[Json], state: Tabletop) -> list[Json]:
    """The pieces as a side knows them: the defender sees what tokens hide, and those of units to spawn."""
    key = {str(token.number): token.secret for token in state.hidden_tokens()}
    known = [
        piece | {"content": key[piece["name"]]}
        if piece["kind"] == "token" and piece["name"] in key
        else piece
        for piece in pieces
    ]
    for unit in state.unspawned():
        at = state.tokens[unit.token or 0].at
        x, y = (at.x / INCH, at.y / INCH) if at else (None, None)
        token = {"kind": "token", "name": str(unit.token), "side": state.defender, "status": "hidden"}
        known.append(token | {"content": unit.name, "models": unit.models, "x": x, "y": y})
    return sorted(
        known, key=lambda piece: int(piece["name"]) if piece["kind"] == "token" else MOST_TOKENS + 1
    )


def _hatch_what_is_forbidden(layout: Layout, state: Tabletop) -> None:
    tenth, (left, bottom), (width, depth) = layout.scale / INCH, layout.origin, state.table.high
    table = shapely.box(left, bottom - depth * tenth, left + width * tenth, bottom)
    tokens = (token.at for token in state.tokens.values() if token.at)
    taken = [shapely.Point(left + x * tenth, bottom - y * tenth).buffer(SPACING * tenth) for x, y in tokens]
    free = table.buffer(-MARGIN * tenth).difference(shapely.union_all(taken))
    forbidden = Area([*rings_of(table.difference(free))], "grid", hatched=True)
    bare, scenery = layout.picture.regions
    layout.picture.regions = [bare, Region([forbidden]), scenery]
    sample = Symbol([forbidden._replace(rings=[marks.SAMPLE])])
    layout.picture.legend.append(Key(_("Too near an edge or a token"), sample))
