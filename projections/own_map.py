"""A player's own map: the public one, with their secrets and the places that they can tap."""

from dataclasses import dataclass, field
from typing import Any

from ledger.options.seat import Seat
from projections.database.reader import Reader
from projections.drawing.cartographer import cartographer
from projections.drawing.shapes import Picture, Point, Ring


@dataclass
class OwnMap:
    picture: Picture
    spots: dict[str, Ring] = field(default_factory=dict)  # by the names that options give; later ones on top
    # A `Place` at (x, y), in tenths, is drawn at origin + scale × (x, y).
    origin: Point = (0, 0)
    scale: Point = (1, 1)
    home: str | None = None  # the spot on which an enlarged map opens


def own_map_of(reader: Reader, seat: Seat[Any]) -> OwnMap:
    """From `draw(reader, seat)` in the game's module `own_map`, if it has one."""
    if not reader.view.has("own_map"):
        return OwnMap(cartographer(reader).draw(reader.campaign["entries"]))
    drawn: OwnMap = reader.view.part("own_map").draw(reader, seat)
    return drawn
