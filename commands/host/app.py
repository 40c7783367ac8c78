"""A host's application. It finds whose request this is, and hands it to that campaign's site or desk."""

import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from ipaddress import ip_network
from typing import TypeVar
from urllib.parse import unquote
from weakref import WeakKeyDictionary

from anyio import CapacityLimiter, to_thread
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from commands.desk import app as desk_app
from commands.desk.pages import discord, home, opening
from commands.host import KEEPER
from commands.host.campaigns import Campaign, Glance, Opened
from commands.host.desks import CampaignDesk, KeepersDesk, RefereesDesk
from commands.host.following import follow, follow_all
from commands.host.pages import keeper, online
from commands.host.pages.front import Front
from commands.host.state import Host
from commands.web import JOIN_PATH, PLAY_PATH
from commands.web import app as site_app
from commands.web.limits import RateLimit, too_many
from commands.web.open_pages import WAIT_SECONDS, OpenPages
from commands.web.sessions import Cookies
from ledger.errors import Refusal
from ledger.i18n import N_, speaking
from ledger.intake.invitations import Invitations
from ledger.names import REFEREE
from projections.site.live import explained
from projections.site.proxies import root_of, under_prefix

_Result = TypeVar("_Result")

_THREADS = 200
_NOT_THE_REFEREE = N_("This desk is for its referee alone, who signs in with their private link.")
_NOT_INVITED = N_("Open the private link that this host's keeper has sent you, or ask them for one.")
_NOT_THE_KEEPER = N_("This page is for the host's keeper alone, who signs in with their private link.")
_UNAVAILABLE = N_("This can't be reached just now. Try again in a moment, or tell the host's keeper.")
_LIGHT = ("/static/", "/-/static/", "/-/health", f"{JOIN_PATH}/")  # ten of these count as one page
_WITHOUT_ROOM = (
    f"/desk/{online.PATH}",
    "/desk/players",
    "/desk/sign-out",
    "/desk/settings",
    "/-/logout",
    f"{JOIN_PATH}/",
)
# Datasette's pages run scripts of their own, so they get an origin that no cookie or other page shares.
_SANDBOX = "sandbox allow-scripts allow-forms allow-downloads allow-popups allow-popups-to-escape-sandbox"


class HostApp:
    def __init__(self, host: Host) -> None:
        self._host, self._front = host, Front(host)
        self._front_app = self._front.app()
        self._desks: dict[str, ASGIApp] = {}  # the keeper's, and each referee's
        self._rates: dict[int, RateLimit] = {}  # by how many requests each lets through
        self._doors: WeakKeyDictionary[Campaign, CapacityLimiter] = WeakKeyDictionary()
        self._open_pages = OpenPages(WAIT_SECONDS)  # the rounds tell them of any change
        self.tell_pages, self.stop = self._open_pages.tell, self._open_pages.stop

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return
        to_thread.current_default_thread_limiter().total_tokens = _THREADS
        request = Request(under_prefix(scope, self._host.address, ()), receive)
        has_begun = False

        async def watched(message: Message) -> None:
            nonlocal has_begun
            has_begun = True
            await send(message)

        try:
            answer = await self._serve(request, watched)
        except (Refusal, OSError):  # the rounds tell the keeper why
            answer = await self._front.turn_away(request, 503, _UNAVAILABLE)
        except Exception as error:
            answer = await self._front.turn_away(request, explained(error)[0], "")
        if answer and not has_begun:
            await answer(request.scope, receive, send)

    async def _serve(self, request: Request, send: Send) -> Response | None:
        """Returns the answer, unless an application has sent it."""
        path = _path(request)
        depth = request.scope["root_path"].count("/")
        name, role, *_rest = map(
            unquote, f"{request.scope['raw_path'].decode('latin-1')}/".split("/")[depth + 1 :]
        )
        if self._host.records.address and "/static/" not in path and path != "/-/health":
            await to_thread.run_sync(self._follow, name, path)
        if campaign := self._host.campaigns.get(name):
            return await self._serve_campaign(campaign, request, send)
        if name == "-" and role in (KEEPER, REFEREE):
            return await self._serve_own_desk(role, request, send)
        if refusal := await self._count(request, path):
            return refusal
        if campaign := await to_thread.run_sync(self._host.find, name):
            return await self._serve_campaign(campaign, request, send)
        await self._front_app(request.scope, request.receive, send)
        return None

    def _follow(self, name: str, path: str) -> None:
        """The visitor's last request may have gone to another host."""
        if name == "-" or "/desk" in path:
            self._host.read_settings()
        if not name or path.startswith((f"/-/{KEEPER}", f"/-/{REFEREE}")):
            follow_all(self._host)
        elif name != "-":
            follow(self._host, name)

    async def _serve_campaign(self, campaign: Campaign, at_host: Request, send: Send) -> Response | None:
        glance, mounted = await self._glance(campaign), _within(at_host, campaign.name)
        request = Request(under_prefix(mounted, glance.address, ()), at_host.receive)
        path, cookies = _path(request), Cookies(request, glance.key)
        seat = cookies.invitation_id()
        if path == f"{PLAY_PATH}/head":
            return await self._open_pages.answer(request, partial(self._head, campaign, seat), campaign)
        is_desk = f"{path}/".startswith("/desk/")
        link_id = (
            await to_thread.run_sync(self._referees_link, campaign, cookies, at_host) if is_desk else None
        )
        is_known = link_id or (seat in glance.links and path.startswith(PLAY_PATH))
        if not is_known and (refusal := await self._count(at_host, path)):
            return refusal
        if is_desk and not link_id:
            return await self._front.turn_away(at_host, 403, _NOT_THE_REFEREE)
        if path == "/desk":
            return RedirectResponse(f"{root_of(request.scope)}desk/", 303)
        if request.method == "POST" and not path.startswith(_WITHOUT_ROOM):
            with speaking(self._front.language(request)):
                try:
                    self._host.check_disk(campaign.record.referee)
                except Refusal as full:
                    return await self._front.error_page(at_host, 507, str(full))
        async with self._opened(campaign, self._desk if is_desk else self._site) as app:
            if is_desk:
                await app(_within(request, "desk", link_id=link_id, at_host=at_host), request.receive, send)
            else:
                await app(mounted, request.receive, _sandboxed(send))
        if request.method == "POST" and campaign.record.stream:
            campaign.last_glance = None  # the server's mark follows only at the next round
        return None

    async def _serve_own_desk(self, role: str, request: Request, send: Send) -> Response | None:
        records = self._host.records
        link_id = Cookies(request, records.key).invitation_id(role)
        if not (link_id and (link := await to_thread.run_sync(records.links.live, link_id))):
            message = _NOT_THE_KEEPER if role == KEEPER else _NOT_INVITED
            return await self._count(request) or await self._front.turn_away(request, 403, message)
        if _path(request) == f"/-/{role}":
            return RedirectResponse(f"{root_of(request.scope)}-/{role}/", 303)
        if link.actor not in self._desks:
            self._desks[link.actor] = await to_thread.run_sync(self._own_desk, link.actor)
        scope = _within(request, f"-/{role}", link_id=link.id, at_host=request)
        await self._desks[link.actor](scope, request.receive, send)
        return None

    def _referees_link(self, campaign: Campaign, cookies: Cookies, at_host: Request) -> str | None:
        """The id of the link that lets this visitor in: the campaign's own, or its referee's on the host."""
        records = self._host.records
        if link_id := cookies.invitation_id(REFEREE):
            with campaign.in_use() as service:
                if Invitations(service.ledger).live(link_id):
                    return link_id
        link_id = Cookies(at_host, records.key).invitation_id(REFEREE)
        link = records.links.live(link_id) if link_id else None
        return link.id if link and link.actor == records.campaign(campaign.name).referee else None

    async def _head(self, campaign: Campaign, seat: str | None) -> str | None:
        """It opens no campaign that is at rest."""
        if not (campaign_now := self._host.campaigns.get(campaign.name)):
            return None
        glance = await self._glance(campaign_now)
        return glance.head if seat in glance.links else None

    async def _glance(self, campaign: Campaign) -> Glance:
        def current() -> Glance | None:
            glance = campaign.last_glance
            return glance if glance and glance.mark == campaign.mark() else None

        return current() or await self._at_its_door(campaign, lambda: current() or campaign.glance())

    async def _at_its_door(self, campaign: Campaign, work: Callable[[], _Result]) -> _Result:
        """One at a time, so that a campaign that hangs holds up one thread and no more."""
        return await to_thread.run_sync(work, limiter=self._doors.setdefault(campaign, CapacityLimiter(1)))

    @asynccontextmanager
    async def _opened(
        self, campaign: Campaign, make: Callable[[Campaign, Opened], ASGIApp]
    ) -> AsyncIterator[ASGIApp]:
        entered: list[Opened] = []

        def enter() -> ASGIApp:
            campaign.visited_at = time.monotonic()
            entered.append(opened := campaign.enter())
            self._host.make_room()
            if make.__name__ not in opened.apps:
                with speaking(opened.service.ledger.opened.language):
                    opened.apps[make.__name__] = make(campaign, opened)
            return opened.apps[make.__name__]

        try:
            yield await self._at_its_door(campaign, enter)
        finally:
            if entered:
                campaign.leave()

    def _site(self, campaign: Campaign, opened: Opened) -> ASGIApp:
        opened.kept = campaign.kept_before()
        return site_app.application(
            opened.service.ledger, players=True, hosted=opened.service, kept=opened.kept
        )

    def _desk(self, campaign: Campaign, opened: Opened) -> ASGIApp:
        pages = [page for page in desk_app.PAGES if page not in opening.PAGES]
        desk = CampaignDesk(self._host, campaign, opened.service)
        return desk_app.application(desk, [*pages, *online.PAGES, online.SIGN_OUT])

    def _own_desk(self, holder: str) -> ASGIApp:
        shared = [home.SETTINGS, online.SIGN_OUT]
        if holder == KEEPER:
            return desk_app.application(
                KeepersDesk(self._host), [*keeper.PAGES, discord.KEEPERS_PAGE, *shared]
            )
        return desk_app.application(
            RefereesDesk(self._host, holder), [home.HOME_PAGE, *opening.PAGES, *shared]
        )

    async def _count(self, request: Request, path: str = "") -> Response | None:
        """The refusal, if this visitor has asked for too many public pages."""
        most = self._host.limits.pages * (10 if path.startswith(_LIGHT) else 1)
        if not (seconds := self._rates.setdefault(most, RateLimit(most)).wait(_visitor(request))):
            return None
        with speaking(self._front.language(request)):
            response = await self._front.error_page(request, 429, too_many(seconds))
        response.headers["retry-after"] = str(seconds)
        return response


def _path(request: Request) -> str:
    path: str = request.scope["path"].removeprefix(request.scope["root_path"])
    return path


def _within(request: Request, name: str, **state: object) -> Scope:
    """The request's scope, for an application that is mounted under that name."""
    scope = request.scope
    return {**scope, "root_path": f"{scope['root_path']}/{name}", "state": state}


def _visitor(request: Request) -> str:
    """Their address. With IPv6 that is their network, all of whose addresses are theirs."""
    address = request.client.host if request.client else ""
    with suppress(ValueError):
        if ":" in address and "." not in address:
            return str(ip_network((address, 64), strict=False))
    return address


def _sandboxed(send: Send) -> Send:
    """Whatever has no policy of the site's, since Datasette answers at many spellings of an address."""

    async def sandboxed(message: Message) -> None:
        if message["type"] == "http.response.start":
            MutableHeaders(scope=message).setdefault("content-security-policy", _SANDBOX)
        await send(message)

    return sandboxed
