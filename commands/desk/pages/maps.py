"""The map on the desk: the public one, or a player's own on the form that the referee fills in for them."""

from contextlib import closing
from typing import Any

from starlette.responses import Response

from commands.desk.visit import Page, Visit
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.options.seat import Seat
from projections.database.reader import Reader
from projections.own_map import OwnMap, own_map_of
from projections.site.figure import Addresses, Figure
from projections.site.ground_files import ground_file
from projections.site.live import sent
from projections.site.page import Missing

_ADDRESSES = Addresses("site/{}".format, "ground?name={}".format)


def desk_map(visit: Visit, seat: Seat[Any] | None = None) -> Figure:
    def draw() -> OwnMap:
        with closing(visit.service.tables()) as db:
            return own_map_of(Reader(db.conn, visit.desk.drawn), seat)

    return Figure(draw, _("The map"), _ADDRESSES)


def show_ground(visit: Visit) -> Response:
    with closing(visit.service.tables()) as db:
        try:
            return sent(ground_file(Reader(db.conn, visit.desk.drawn), visit.query.get("name", "")))
        except Missing:
            raise Refusal(_("The desk has no such page.")) from None


PAGES = [Page("ground", show_ground)]
