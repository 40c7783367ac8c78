"""The routes of `serve --players`: opening an invitation, and a player's own page."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from secrets import compare_digest
from typing import Any

from datasette import Response, hookimpl
from datasette.plugins import pm
from itsdangerous import BadData

from commands.console.output import warn
from commands.drafts import Draft, keep_draft, kept_draft
from commands.service import Service
from commands.web import JOIN_PATH, PLAY_PATH, limits
from commands.web.gate import TOKEN_KEY, apology
from commands.web.news import news_for
from commands.web.outlook import Outlook, Outlooks
from commands.web.screens import PageKey, Screen, draft_screen, hand_in, home_screen, is_giving
from commands.web.sessions import Seen, player_of, sign_in, sign_out
from ledger.campaign import Ledger
from ledger.errors import Unavailable
from ledger.i18n import N_, _, ngettext
from ledger.intake.invitations import Invitations
from ledger.intake.message import Outcome
from projections.site.page import Page
from projections.site.plugin import CampaignDatasette
from projections.site.visit import Visit

_FORM_SIGNATURE = "order form"

_Route = Callable[[CampaignDatasette, Any], Awaitable[Any]]


def _signed_out(visit: Visit, *, dead_link: bool = False) -> str:
    return visit.render("signed_out.html", dead_link=dead_link)


PLAY_PAGE = Page(PLAY_PATH[1:], _signed_out, N_("Play"), rank=95)


class PlayerRoutes:
    """Where players hand in their orders. The ledger is used off the event loop."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._service = Service(ledger, warn)
        self._invitations = Invitations(ledger)
        self._outlooks = Outlooks(ledger)
        self._forms = limits.RateLimit(limits.FORMS_PER_PLAYER)
        self._pages = limits.RateLimit(limits.PAGES_PER_PLAYER)
        self._failures = limits.RateLimit(limits.FAILURES_PER_ADDRESS)

    def open_on(self, datasette: CampaignDatasette) -> None:
        datasette.player_routes = [
            (f"^{JOIN_PATH}$", _discreet(self.join)),
            (f"^{PLAY_PATH}(/send|/head)?$", _discreet(self.play)),
        ]
        if not pm.is_registered(_PLUGIN):
            pm.register(_PLUGIN, name="campaign-ledger-players")

    async def join(self, datasette: CampaignDatasette, request: Any) -> Any:
        invitation = await asyncio.to_thread(self._invitations.accept, request.scope.get(TOKEN_KEY, ""))
        if invitation is None:
            return await self._turn_away(datasette, request, dead_link=True)
        response = Response.redirect(PLAY_PATH, status=303)
        sign_in(datasette, request, response, invitation)
        return response

    async def play(self, datasette: CampaignDatasette, request: Any) -> Any:
        is_post = request.method == "POST"
        actor = await asyncio.to_thread(player_of, request, self._invitations)
        if actor is None:
            if not is_post and not request.actor:
                return await datasette.respond(request, _signed_out)
            response = await self._turn_away(datasette, request, dead_link=bool(request.actor))
            if request.actor:
                sign_out(response)
            return response
        fields = await request.post_vars() if is_post else {}
        is_order = is_post and (request.path == PLAY_PATH or is_giving(fields))
        if seconds := (self._forms if is_order else self._pages).wait(actor):
            return await _too_often(datasette, request, seconds)
        if is_post:
            return await self._take_form(datasette, request, actor, fields)
        if request.path.endswith("/head"):
            return Response.text((await asyncio.to_thread(self._ledger.head))[1])
        return await self._page(datasette, request, actor, partial(self._screen, datasette, request))

    def _screen(self, datasette: CampaignDatasette, request: Any, outlook: Outlook) -> Screen:
        args, service = request.args, self._service
        if draft := kept_draft(self._ledger, outlook.seat.actor, name := args.get("draft", "")):
            return draft_screen(
                service, outlook, _key_of(datasette, draft.fields) or PageKey.fresh(outlook), draft, name
            )
        if offer := args.get("offer"):
            key, fields = PageKey.fresh(outlook), {"offer": offer, "spot": args.get("spot", "")}
            begun = hand_in(service, outlook, key, fields, is_direct=False)
            assert isinstance(begun, Draft)
            name = keep_draft(self._ledger, key.actor, begun) if begun.message else ""
            return draft_screen(service, outlook, key, begun, name)
        screen = home_screen(service, outlook, _number(request, "given"), again="again" in args)
        if name:
            screen.notice = _("That form has expired. If you gave its order, it is among the news below.")
        return screen

    async def _take_form(
        self, datasette: CampaignDatasette, request: Any, actor: str, fields: dict[str, str]
    ) -> Any:
        """The page's own forms are always sent on to a GET, so that no history holds a POST."""
        # Datasette waives its own check for some requests, such as those with an Authorization header.
        is_ours = compare_digest(fields.get("csrftoken", "").encode(), request.scope["csrftoken"]().encode())
        key = _key_of(datasette, fields) if is_ours else None
        # A program that posts to /play itself reads the outcome from the status of the answer.
        is_direct = request.path == PLAY_PATH
        if key is None or key.actor != actor:
            refusal = _("This form was not made for {actor}, who is signed in. Use this one.", actor=actor)

            def refused(outlook: Outlook) -> Screen:
                return replace(home_screen(self._service, outlook), refusal=refusal, status=403)

            return await self._page(datasette, request, actor, refused)

        def take() -> Draft | Outcome:
            with self._outlooks.of(actor) as outlook:
                return hand_in(self._service, outlook, key, fields, is_direct=is_direct)

        result = await asyncio.to_thread(take)
        if isinstance(result, Outcome):
            last = result.records[-1].n if result.records else result.already[-1][1]
            return Response.redirect(
                f"{PLAY_PATH}?given={last}{'&again=1' * (not result.records)}", status=303
            )
        name = await asyncio.to_thread(keep_draft, self._ledger, actor, result)
        if is_direct:
            screen = partial(draft_screen, self._service, key=key, draft=result, name=name)
            return await self._page(datasette, request, actor, screen)
        return Response.redirect(f"{PLAY_PATH}?draft={name}", status=303)

    async def _page(
        self, datasette: CampaignDatasette, request: Any, actor: str, screen_of: Callable[[Outlook], Screen]
    ) -> Any:
        seen = Seen.of(datasette, request, actor)

        def compose() -> Screen:
            with self._outlooks.of(actor) as outlook:
                screen = screen_of(outlook)
                if screen.is_home:
                    since = seen.look(outlook.sheet.seen.n, _number(request, "since"))
                    given = [order.n for order in screen.receipt.orders] if screen.receipt else []
                    screen.news = news_for(self._ledger, outlook, since, given)
                return screen

        screen = await asyncio.to_thread(compose)
        values = {
            "actor": actor,
            "screen": screen,
            "signed": lambda form: datasette.sign(form, _FORM_SIGNATURE),
            "csrftoken": request.scope["csrftoken"](),
        }

        def render(visit: Visit) -> str:
            return visit.render(screen.template, chart=screen.outlook.chart(visit), **values)

        response = await datasette.respond(request, render, status=screen.status)
        if screen.is_home and "unseen" not in request.args:
            seen.keep(datasette, request, response)
        return response

    async def _turn_away(self, datasette: CampaignDatasette, request: Any, *, dead_link: bool) -> Any:
        # Only failures count, so that strangers behind the same proxy can't shut a player out.
        address, *_port = request.scope.get("client") or [""]
        if seconds := self._failures.wait(address):
            return await _too_often(datasette, request, seconds)
        return await datasette.respond(
            request, lambda visit: _signed_out(visit, dead_link=dead_link), status=403
        )


def _discreet(route: _Route) -> _Route:
    """What is wrong with the store is told to the referee, not to the player."""

    async def answer(datasette: CampaignDatasette, request: Any) -> Any:
        try:
            return await route(datasette, request)
        except Unavailable as trouble:
            warn(str(trouble))
            message = _(
                "The ledger can't be reached just now. Reload this page in a moment: "
                "an order that is sent again is not applied twice."
            )
            return await apology(datasette, request, 503, message)

    return answer


def _key_of(datasette: CampaignDatasette, fields: dict[str, str]) -> PageKey | None:
    try:
        return PageKey(*datasette.unsign(fields.get("form", ""), _FORM_SIGNATURE))
    except BadData:
        return None


def _number(request: Any, name: str) -> int:
    text = request.args.get(name, "")
    return int(text) if text.isascii() and text.isdigit() and len(text) < 10 else 0


async def _too_often(datasette: CampaignDatasette, request: Any, seconds: int) -> Any:
    message = ngettext(
        "Too many requests. Nothing was changed: try again in {count} second.",
        "Too many requests. Nothing was changed: try again in {count} seconds.",
        seconds,
    )
    response = await apology(datasette, request, 429, message)
    response.headers["retry-after"] = str(seconds)
    return response


class _Plugin:
    """Datasette's plugins are global: an instance has these routes only if they were opened on it."""

    __name__ = "campaign-ledger-players"

    @hookimpl(tryfirst=True)  # type: ignore[untyped-decorator]
    def register_routes(self, datasette: Any) -> list[Any]:
        return getattr(datasette, "player_routes", [])


_PLUGIN = _Plugin()
