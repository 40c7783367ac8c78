"""A player's own map: the public one, with their secrets and the places that they can tap."""

from dataclasses import dataclass
from typing import Any

from ledger.i18n import _
from ledger.i18n.naming import naming
from ledger.options.seat import Seat
from projections.database.reader import Reader
from projections.drawing.cartographer import cartographer
from projections.drawing.shapes import Picture, Point


@dataclass
class OwnMap:
    picture: Picture  # its spots have the names that options give
    # A `Place` at (x, y), in tenths, is drawn at origin + scale × (x, y).
    origin: Point = (0, 0)
    scale: Point = (1, 1)
    home: str | None = None  # the spot on which a large map opens


def own_map_of(reader: Reader, seat: Seat[Any] | None, since: int = 0) -> OwnMap:
    """From `draw(reader, seat)` in the game's module `own_map`, if any. They last looked at entry `since`."""
    drawer, newest, view = cartographer(reader), reader.campaign["entries"], reader.view
    with naming(reader.names):  # what is drawn is kept for others, whoever asks first
        own: OwnMap = (
            view.part("own_map").draw(reader, seat)
            if seat and view.has("own_map")
            else OwnMap(drawer.draw(newest))
        )
        drawer.ring_changes(since, newest, own.picture, _("Changed since you last looked"))
    return own
