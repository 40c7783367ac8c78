"""The map on the desk: the public one, a player's own on their forms, or that of a campaign to open."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from typing import Any
from urllib.parse import urlencode

from starlette.responses import Response

from commands.desk.visit import CARRIED, TEMPLATES, Page, Visit
from ledger.campaign import Ledger
from ledger.core.model import Json
from ledger.core.state import CampaignOpened
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.intake.preview import Preview
from ledger.options.seat import Seat
from projections.database.catching_up import tables_at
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
            return own_map_of(Reader(db.conn, visit.service.drawn), seat)

    return Figure(draw, _("The map"), _ADDRESSES)


def show_ground(visit: Visit) -> Response:
    with closing(visit.service.tables()) as db:
        try:
            return sent(ground_file(Reader(db.conn, visit.service.drawn), visit.query.get("name", "")))
        except Missing:
            raise Refusal(_("The desk has no such page.")) from None


def named_in(preview: Preview | None) -> list[str]:
    """The names in its orders, for the map to ring those that are on it."""
    return [
        name for each in (preview.orders if preview else ()) for name in _names(each.command.order.fields())
    ]


def _names(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _names(part)


def opening_map(visit: Visit, opened: CampaignOpened) -> str:
    """Its files are kept with the draft, since there is no campaign yet to draw them from."""
    key = visit.query[CARRIED]
    drawn = visit.desk.apart(partial(_draw_opening, opened, key))
    visit.desk.carried[f"map {key}"] = drawn["files"]
    return str(drawn["html"])


def _draw_opening(opened: CampaignOpened, key: str) -> Json:
    files = {}
    with closing(Ledger.in_memory(opened)) as ledger, closing(tables_at(ledger.public, 1)) as db:
        reader = Reader(db.conn)

        def address(name: str) -> str:
            files[name] = ground_file(reader, name)
            return "draft-ground?" + urlencode({"draft": key, "name": name})

        figure = Figure(partial(own_map_of, reader, None), _("The map"), _ADDRESSES._replace(ground=address))
        return {"html": TEMPLATES.get_template("desk/map.html").render(map=figure), "files": files}


def show_opening_ground(visit: Visit) -> Response:
    files = visit.desk.carried.get(f"map {visit.query.get('draft')}", {})
    if not (file := files.get(visit.query.get("name", ""))):
        raise Refusal(_("The desk has no such page."))
    return sent(file)


PAGES = [Page("ground", show_ground)]
