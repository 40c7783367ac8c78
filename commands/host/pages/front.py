"""What anyone sees of a host: the campaigns that are listed, its health, and the page that a link opens."""

from contextlib import suppress

from anyio import CapacityLimiter, fail_after, to_thread
from starlette.datastructures import FormData
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Mount, Route
from starlette.types import ASGIApp

from commands.desk.visit import TEMPLATES
from commands.host import KEEPER
from commands.host.state import Host
from commands.web import JOIN_PATH
from commands.web.section import Page, Section, browsers_language, link_token
from commands.web.sessions import Cookies
from ledger.errors import Refusal
from ledger.i18n import _, language, speaking
from ledger.names import REFEREE
from projections.site.live import HEADERS, Assets
from projections.site.proxies import root_of
from projections.site.templating import STATIC
from projections.view import views

_HEALTH_SECONDS = 5


class Front(Section[Page]):
    def __init__(self, host: Host) -> None:
        super().__init__(host.records.key)
        self._host = host
        self._health_checks = CapacityLimiter(2)

    def app(self) -> ASGIApp:
        join = Page(f"-{JOIN_PATH}/{{token:path}}", self._show_link, self._sign_in, is_password=True)
        others = [Route("/-/health", self._health), Mount("/-/static", Assets(STATIC))]
        return self.application([Page("", self._show_campaigns), join], others)

    def language(self, request: Request) -> str:
        return browsers_language(request)

    async def admit(self, page: Page, request: Request) -> str | Response:
        if page.is_password:
            request.state.link = await to_thread.run_sync(
                self._host.records.links.of_token, link_token(request)
            )
            if not request.state.link:
                raise HTTPException(403, _("This invitation is revoked, or its link is incomplete."))
        return ""

    async def answer(self, page: Page, request: Request, form: FormData) -> Response:
        work = page.take if request.method == "POST" else page.show
        assert work
        response: Response = await to_thread.run_sync(work, request)
        return response

    async def error_page(self, request: Request, status: int, message: str) -> Response:
        fault = _("The host couldn't finish this. Try again, or tell its keeper.")
        message = message or (_("There is no campaign or page at this address.") if status == 404 else fault)
        return _page(request, "refused", status, message=message)

    async def turn_away(self, request: Request, status: int, message: str, **values: object) -> Response:
        """`message` is untranslated."""
        with speaking(self.language(request)):
            return await self.error_page(request, status, message and _(message, **values))

    def _show_campaigns(self, request: Request) -> Response:
        cookies, records = Cookies(request, self._host.records.key), self._host.records.campaigns()
        listed = {
            name: each for name, each in records.items() if each.is_listed and name in self._host.campaigns
        }
        return _page(
            request,
            "campaigns",
            listed=sorted(listed.items(), key=lambda pair: pair[1].name.casefold()),
            views=views(),
            roles=[role for role in (REFEREE, KEEPER) if cookies.invitation_id(role)],
        )

    def _show_link(self, request: Request) -> Response:
        """It changes nothing, since chat programs and mail scanners open links too."""
        return _page(request, "link", is_keeper=request.state.link.actor == KEEPER)

    def _sign_in(self, request: Request) -> Response:
        link, records = request.state.link, self._host.records
        records.links.mark_used(link)
        role = KEEPER if link.actor == KEEPER else REFEREE
        response = RedirectResponse(f"{root_of(request.scope)}-/{role}/", 303)
        Cookies(request, records.key).sign_in(response, link, role)
        return response

    async def _health(self, _request: Request) -> Response:
        """A damaged campaign is counted, but is no reason for a proxy to give the whole host up."""
        campaigns, is_well = self._host.campaigns.values(), False
        with suppress(Refusal, TimeoutError), fail_after(_HEALTH_SECONDS):
            check = self._host.records.limits
            await to_thread.run_sync(check, abandon_on_cancel=True, limiter=self._health_checks)
            is_well = True
        health = {
            "ok": is_well,
            "campaigns": len(campaigns),
            "open": sum(each.is_open for each in campaigns),
            "faulty": sum(bool(each.fault) for each in campaigns),
        }
        return JSONResponse(health, 200 if is_well else 503, {"cache-control": "no-store"})


def _page(request: Request, template: str, status: int = 200, **values: object) -> Response:
    shared = {"root": root_of(request.scope), "language": language()}
    return HTMLResponse(
        TEMPLATES.get_template(f"host/{template}.html").render(shared | values), status, HEADERS
    )
