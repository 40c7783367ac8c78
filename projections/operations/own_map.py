"""A side's own map: its troops where they truly are, and the enemy's as they were last seen."""

from ledger.core.model import Json
from ledger.options.seat import Seat
from ledger.rules.operations.options.picks import troop_spot
from ledger.rules.operations.state import Theatre
from projections.database.reader import Reader
from projections.drawing.shapes import Group, frame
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

    def piles(self) -> list[str]:
        return list(self.state.truth.piles)


def draw(reader: Reader, seat: Seat[Theatre]) -> OwnMap:
    picture = _OwnCartographer(reader, seat).draw(reader.campaign["entries"])
    spots = {cell["cell"]: outline_of(cell) for cell in reader.rows("SELECT cell, x, y FROM cells")}
    for shape in picture.shapes:
        if isinstance(shape, Group) and shape.link and shape.link.side == seat.actor:
            spots[troop_spot(str(shape.link.name))] = frame(shape, 1)
    return OwnMap(picture, spots)
