"""A side's own map: its troops where they truly are, the enemy's as last seen, and what to go for."""

from ledger.core.model import Json
from ledger.i18n import _
from ledger.options.seat import Seat
from ledger.rules.operations.options.picks import troop_spot
from ledger.rules.operations.state import Theatre
from projections.database.reader import Reader
from projections.drawing.shapes import RED, Area, Group, Key, Line, Stamps, Symbol, box, frame
from projections.operations.map import OperationsCartographer
from projections.own_map import OwnMap

_FLAG = Symbol([Area([[(-7, -10), (9, -4), (-7, 2)]], RED, "ink"), Line([(-7, -10), (-7, 10)], "ink", 2)])
_CRATE = Symbol(
    [Area([box(-8, -8, 8, 8)], "paper", "ink", 1.5), *(Line([(-8, y), (8, -y)], "ink", 1.5) for y in (-8, 8))]
)


class _OwnCartographer(OperationsCartographer):
    def __init__(self, reader: Reader, seat: Seat[Theatre]) -> None:
        super().__init__(reader)
        self.state, self.side = seat.state, seat.actor

    def known_troops(self, side: str, entry: int) -> list[Json]:
        if side != self.side:
            rows, in_view = super().known_troops(side, entry), self.state.truth.troops
            return [row if (side, row["troop"]) in in_view else row | {"state": "hidden"} for row in rows]
        own = []
        for troop in self.state.truth.of(side):
            seen = self.state.seen.get(troop.key)
            is_seen = seen and not seen.hidden and seen.view.cell == troop.cell
            place = {"side": side, "troop": troop.name, "cell": troop.cell, "soldiers": troop.soldiers}
            own.append(place | {"state": "seen" if is_seen else "unseen"})
        return own


def draw(reader: Reader, seat: Seat[Theatre]) -> OwnMap:
    picture = _OwnCartographer(reader, seat).draw(reader.campaign["entries"])
    for shape in picture.shapes:
        if isinstance(shape, Group) and shape.link and shape.link.side == seat.actor:
            picture.spots[troop_spot(str(shape.link.name))] = frame(shape, 1)
    victory = seat.state.setup.victory
    for cells, symbol, across, label in (
        (victory.hold if victory else [], _FLAG, 36, _("To hold, for victory")),
        (list(seat.state.truth.piles), _CRATE, -36, _("Assets on the ground")),
    ):
        if cells:
            points = [
                (spot.at[0] + across, spot.at[1] + 36) for cell in cells if (spot := picture.spot(cell))
            ]
            picture.shapes.append(Group([Stamps(symbol, points, 0.8)], label, spots=cells))
            picture.legend.append(Key(label, symbol))
    return OwnMap(picture, home=next(iter(picture.spots), None))
