"""A side's own map: its troops where they truly are, the enemy's as last seen, and what to go for."""

from ledger.core.model import Json
from ledger.i18n import _
from ledger.options.seat import Seat
from ledger.rules.operations.options.picks import troop_spot
from ledger.rules.operations.state import Theatre
from projections.database.reader import Reader
from projections.drawing.shapes import RED, Area, Group, Key, Line, Point, Shape, box, frame
from projections.operations.map import OperationsCartographer, outline_of
from projections.own_map import OwnMap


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
    picture, victory = (
        _OwnCartographer(reader, seat).draw(reader.campaign["entries"]),
        seat.state.setup.victory,
    )
    spots = {cell["cell"]: outline_of(cell) for cell in reader.rows("SELECT cell, x, y FROM cells")}
    for shape in picture.shapes:
        if isinstance(shape, Group) and shape.link and shape.link.side == seat.actor:
            spots[troop_spot(str(shape.link.name))] = frame(shape, 1)
    for cells, mark, inset, label in (
        (victory.hold if victory else [], _flag, 17, _("To hold, for victory")),
        (list(seat.state.truth.piles), _crate, 34, _("Assets on the ground")),
    ):
        for cell in cells:
            right, top = spots[cell][1]
            picture.shapes.append(mark((right - inset, top + 4)))
        picture.legend += [Key(label, [mark((6, 6))])] if cells else []
    return OwnMap(picture, spots)


def _flag(at: Point) -> Shape:
    return Group([Area([[(1, 0), (15, 5), (1, 10)]], RED, "ink"), Line([(1, 0), (1, 17)], "ink", 2)], at=at)


def _crate(at: Point) -> Shape:
    braces = [Line([(0, top), (14, 14 - top)], "ink", 1.5) for top in (0, 14)]
    return Group([Area([box(0, 0, 14, 14)], "paper", "ink", 1.5), *braces], at=at)
