"""The routes of `serve --players`: opening an invitation, and a player's own page."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from secrets import compare_digest
from typing import Any

from datasette import Response, hookimpl
from datasette.plugins import pm
from itsdangerous import BadData

from commands.console.output import warn
from commands.service import Service
from commands.web import JOIN_PATH, PLAY_PATH, limits
from commands.web.gate import TOKEN_KEY, apology
from commands.web.sessions import player_of, sign_in, sign_out
from commands.web.sheet import receipt_of, sheet_of
from ledger.campaign import Ledger
from ledger.errors import Refusal, Unavailable
from ledger.i18n import N_, _, ngettext
from ledger.inputs.text import decode
from ledger.intake.forms import Form, Stale, preview
from ledger.intake.invitations import Invitations
from projections.site.pages import Page
from projections.site.plugin import CampaignDatasette
from projections.site.visit import Visit

_FORM_SIGNATURE = "order form"

_Route = Callable[[CampaignDatasette, Any], Awaitable[Any]]


def _signed_out(visit: Visit, *, dead_link: bool = False) -> str:
    return visit.render("signed_out.html", dead_link=dead_link)


PLAY_PAGE = Page(PLAY_PATH[1:], _signed_out, N_("Play"), rank=95)


class Desk:
    """Where players hand in their orders. The ledger is used off the event loop."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._service = Service(ledger, warn)
        self._invitations = Invitations(ledger)
        self._writing = asyncio.Lock()  # orders that wait for the store must not take up every thread
        self._forms = limits.RateLimit(limits.FORMS_PER_PLAYER)
        self._pages = limits.RateLimit(limits.PAGES_PER_PLAYER)
        self._failures = limits.RateLimit(limits.FAILURES_PER_ADDRESS)

    def open_on(self, datasette: CampaignDatasette) -> None:
        datasette.player_routes = [
            (f"^{JOIN_PATH}$", _discreet(self.join)),
            (f"^{PLAY_PATH}$", _discreet(self.play)),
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
        if seconds := (self._forms if is_post else self._pages).wait(actor):
            return await _too_often(datasette, request, seconds)
        if is_post:
            return await self._take_form(datasette, request, actor, await request.post_vars())
        given = request.args.get("given", "")
        n = int(given) if given.isascii() and given.isdigit() and len(given) < 10 else 0
        receipt = await asyncio.to_thread(receipt_of, self._ledger, actor, n) if n else None
        return await self._page(datasette, request, actor, receipt=receipt, again="again" in request.args)

    async def _take_form(
        self, datasette: CampaignDatasette, request: Any, actor: str, fields: Mapping[str, str]
    ) -> Any:
        form = _form_of(datasette, request, fields)
        if form is None or form.actor != actor:
            refusal = _("This form was not made for {actor}, who is signed in. Use this one.", actor=actor)
            return await self._page(datasette, request, actor, 403, refusal=refusal)
        text = decode(fields.get("order", "").encode()).strip()
        stale = None
        try:
            if fields.get("action") == "give":
                try:
                    async with self._writing:
                        n, again = await asyncio.to_thread(self._service.give, form, text)
                    return Response.redirect(f"{PLAY_PATH}?given={n}{'&again=1' * again}", status=303)
                except Stale as refusal:
                    stale = str(refusal)
            shown = await asyncio.to_thread(preview, self._ledger, actor, text)
        except Unavailable:
            raise
        except Refusal as refusal:
            return await self._page(datasette, request, actor, 400, text=text, refusal=str(refusal))
        status = 409 if stale else 200
        return await self._page(datasette, request, actor, status, text=text, preview=shown, stale=stale)

    async def _page(
        self, datasette: CampaignDatasette, request: Any, actor: str, status: int = 200, **news: object
    ) -> Any:
        sheet = await asyncio.to_thread(sheet_of, self._ledger, actor)
        values = {
            "actor": actor,
            "sheet": sheet,
            "form": datasette.sign(sheet.form, _FORM_SIGNATURE),
            "csrftoken": request.scope["csrftoken"](),
            **dict.fromkeys(("text", "refusal", "stale", "preview", "receipt"), ""),
            **news,
        }
        return await datasette.respond(
            request, lambda visit: visit.render("play.html", **values), status=status
        )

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


def _form_of(datasette: CampaignDatasette, request: Any, fields: Mapping[str, str]) -> Form | None:
    # Datasette waives its own check for some requests, such as those with an Authorization header.
    if not compare_digest(fields.get("csrftoken", "").encode(), request.scope["csrftoken"]().encode()):
        return None
    try:
        return Form(*datasette.unsign(fields.get("form", ""), _FORM_SIGNATURE))
    except BadData:
        return None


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
    """Datasette's plugins are global: an instance has these routes only if a desk was opened on it."""

    __name__ = "campaign-ledger-players"

    @hookimpl(tryfirst=True)  # type: ignore[untyped-decorator]
    def register_routes(self, datasette: Any) -> list[Any]:
        return getattr(datasette, "player_routes", [])


_PLUGIN = _Plugin()
