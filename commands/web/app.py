"""A campaign's site: its public pages, Datasette, and the players' pages."""

from pathlib import Path
from secrets import token_hex

from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from commands.console.output import warn
from commands.service import Service
from commands.web.freshness import Freshness
from commands.web.open_pages import OpenPages
from commands.web.routes import PLAY_PAGE, SiteSection
from ledger.campaign import Ledger
from ledger.intake.invitations import Invitations
from projections.database.public import public_path
from projections.database.reader import Kept
from projections.site.data_pages import DataPages
from projections.site.live import LiveSite, compressed
from projections.site.proxies import under_prefix
from projections.site.visit import Site


def application(
    ledger: Ledger,
    *,
    players: bool = False,
    hosted: Service | None = None,
    kept: Kept | None = None,
    open_pages: OpenPages | None = None,
) -> ASGIApp:
    """It works under the path where it is mounted, or under that of the address that the referee gave.

    A host, which has the campaign's desk beside it, gives its own service as `hosted`, and a place
    where the site keeps what it works out once.
    """
    service = hosted or Service(ledger, warn)
    site = Site(ledger.opened.rules, [PLAY_PAGE] if players else [], [Path(__file__).parent / "templates"])
    site.kept = site.kept if kept is None else kept
    site.words_at = ledger.public.words_at
    live = LiveSite(public_path(ledger), site)
    freshness = Freshness(service, live)
    key = Invitations(ledger).cookie_key() if players else token_hex(32)
    section = SiteSection(service, live, key, open_pages or OpenPages(), has_desk=bool(hosted))
    data = Route("/{path:path}", DataPages(live, ledger.opened.name), methods=["GET"])
    app = section.application(section.pages() if players else [], [*live.routes(), data])

    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            await freshness.ensure()
            await app(under_prefix(scope, live.stated_address, site.first_names), receive, send)

    return compressed(answer)
