"""The routes of `serve --players`: signing in and out, and a player's own page."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import partial
from urllib.parse import quote

from anyio import CapacityLimiter, to_thread
from itsdangerous import BadData, URLSafeSerializer
from starlette.datastructures import FormData
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response

from commands.drafts import Draft, keep_draft, kept_draft
from commands.inbox.forms import numbered, take_form
from commands.inbox.inbox import Inbox
from commands.reader.choice import choice_of
from commands.receipts import PageReceipt
from commands.service import Service
from commands.web import JOIN_PATH, PLAY_PATH, limits
from commands.web.news import news_for
from commands.web.open_pages import OpenPages
from commands.web.player_view import PlayerView, PlayerViews
from commands.web.regions import changed, stamped
from commands.web.right_of_way import RightOfWay
from commands.web.screens import PageKey, Screen, draft_screen, hand_in, home_screen, is_giving, post_screen
from commands.web.section import Page, Section, link_token
from commands.web.sessions import SEAT, Cookies
from ledger.errors import Refusal, Unavailable
from ledger.i18n import N_, _
from ledger.intake.invitations import Invitation, Invitations
from ledger.intake.message import Outcome
from ledger.names import REFEREE
from projections.site import page as public
from projections.site.figure import Addresses, own_figure
from projections.site.live import LiveSite
from projections.site.proxies import root_of
from projections.site.visit import Visit

_PLAY = PLAY_PATH[1:]
_HEAD = f"{_PLAY}/head"


def _signed_out(visit: Visit, *, dead_link: bool = False) -> str:
    return visit.render("signed_out.html", dead_link=dead_link)


PLAY_PAGE = public.Page(_PLAY, _signed_out, N_("Play"), rank=95, is_personal=True)


@dataclass
class PlayerVisit:
    """One request of a player's, as a page sees it."""

    request: Request
    invitation: Invitation
    cookies: Cookies
    fields: dict[str, str]

    @property
    def actor(self) -> str:
        return self.invitation.actor

    def number(self, name: str) -> int:
        text = self.request.query_params.get(name, "")
        return int(text) if text.isascii() and text.isdigit() and len(text) < 10 else 0

    def redirect(self, address: str) -> Response:
        return RedirectResponse(root_of(self.request.scope) + address, 303)


class SiteSection(Section[Page]):
    """Each player has one thread at a time, and it is theirs alone: no tap waits for another's work."""

    def __init__(
        self, service: Service, live: LiveSite, key: str, open_pages: OpenPages, *, has_desk: bool
    ) -> None:
        super().__init__(key)
        self._service, self._live, self._key, self._has_desk = service, live, key, has_desk
        self._open_pages = open_pages
        self._ledger = ledger = service.ledger
        self._invitations = Invitations(ledger)
        self._views = PlayerViews(ledger)
        self._page_keys = URLSafeSerializer(key, "order form")
        self._threads: defaultdict[str, CapacityLimiter] = defaultdict(lambda: CapacityLimiter(1))
        self._right_of_way = RightOfWay()
        self._forms = limits.RateLimit(limits.FORMS_PER_PLAYER)
        self._pages = limits.RateLimit(limits.PAGES_PER_PLAYER)
        self._failures = limits.RateLimit(limits.FAILURES_PER_ADDRESS)

    def pages(self) -> list[Page]:
        return [
            Page(f"{JOIN_PATH[1:]}/{{token:path}}", self._show_invitation, self._sign_in, is_password=True),
            Page(_PLAY, self._show, partial(self._take, is_direct=True)),
            Page(f"{_PLAY}/send", self._show, partial(self._take, is_direct=False)),
            Page(f"{_PLAY}/post", self._show_post, self._take_post),
            Page(f"{_PLAY}/parts", self._show_parts),
            Page(_HEAD),
            Page("-/logout", take=self._sign_out, waits_its_turn=False),
        ]

    def language(self, request: Request) -> str:
        return self._ledger.opened.language

    async def error_page(self, request: Request, status: int, message: str) -> Response:
        return await self._live.error_page(request, status, message)

    async def admit(self, page: Page, request: Request) -> str | Response:
        cookies = Cookies(request, self._key)
        if page.is_password:
            invitation = await to_thread.run_sync(self._invitations.of_token, link_token(request))
            if invitation and invitation.actor == REFEREE and not self._has_desk:
                raise HTTPException(
                    403, _("This link opens a referee's desk on a host, and this is not one.")
                )
        elif seat := cookies.invitation_id():
            invitation = await to_thread.run_sync(self._invitations.live, seat)
        else:
            invitation = None
        if invitation:
            request.state.invitation = invitation
            return invitation.id
        return (
            Response(status_code=403) if page.path == _HEAD else await self._turn_away(page, request, cookies)
        )

    async def answer(self, page: Page, request: Request, form: FormData) -> Response:
        fields = {name: value for name, value in form.items() if isinstance(value, str)}
        visit = PlayerVisit(request, request.state.invitation, Cookies(request, self._key), fields)
        is_post = request.method == "POST"
        is_order = is_post and (page.path == _PLAY or is_giving(fields) or fields.get("do") == "record")
        _count(self._forms if is_order else self._pages, visit.actor)
        if page.path == _HEAD:
            return await self._open_pages.answer(request, partial(to_thread.run_sync, self._head, visit))
        if not (work := page.take if is_post else page.show):
            return visit.redirect(_PLAY)
        if not page.waits_its_turn:
            return await to_thread.run_sync(work, visit)
        run = partial(to_thread.run_sync, work, visit, limiter=self._threads[visit.actor])
        if "since" in request.query_params and not is_post:  # an open page asks by itself
            async with self._right_of_way.given():
                return await run()
        with self._right_of_way.taken():
            return await run()

    async def _turn_away(self, page: Page, request: Request, cookies: Cookies) -> Response:
        is_dead = page.is_password or bool(cookies.invitation_id())
        # Only failures count, so that strangers behind the same proxy can't shut a player out.
        if has_failed := is_dead or request.method == "POST":
            _count(self._failures, request.client.host if request.client else "")
        body = await self._live.read_apart(request, partial(_signed_out, dead_link=is_dead))
        response = HTMLResponse(body, 403 if has_failed else 200)
        if is_dead and not page.is_password:
            cookies.sign_out(response)
        return response

    def _show_invitation(self, visit: PlayerVisit) -> Response:
        """It changes nothing, since chat programs and mail scanners open links too."""
        return HTMLResponse(
            self._live.read(visit.request, lambda page: page.render("join.html", actor=visit.actor))
        )

    def _sign_in(self, visit: PlayerVisit) -> Response:
        self._invitations.mark_used(visit.invitation)
        role, page = (REFEREE, "desk/") if visit.actor == REFEREE else (SEAT, _PLAY)
        response = visit.redirect(page)
        visit.cookies.sign_in(response, visit.invitation, role)
        return response

    def _sign_out(self, visit: PlayerVisit) -> Response:
        response = visit.redirect("")
        visit.cookies.sign_out(response)
        return response

    def _head(self, visit: PlayerVisit) -> str | None:
        return self._ledger.head()[1] if self._invitations.live(visit.invitation.id) else None

    def _show_parts(self, visit: PlayerVisit) -> Response:
        """What a tap asks for, on any screen, without the cost of a whole one."""
        with self._views.of(visit.actor) as view:
            return self._page(visit, Screen(view, PageKey.fresh(view), is_home=False), "parts_asked.html")

    def _show(self, visit: PlayerVisit) -> Response:
        with self._views.of(visit.actor) as view:
            return self._page(visit, self._screen(visit, view))

    def _screen(self, visit: PlayerVisit, view: PlayerView) -> Screen:
        args, service = visit.request.query_params, self._service
        if draft := kept_draft(self._ledger, visit.actor, name := args.get("draft", "")):
            key = self._key_of(draft.fields) or PageKey.fresh(view)
            return draft_screen(service, view, key, draft, name)
        if args.get("offer"):
            key, fields = (
                PageKey.fresh(view),
                {name: args.get(name, "") for name in ("offer", "spot", "then")},
            )
            begun = hand_in(service, view, key, fields, is_direct=False)
            assert isinstance(begun, Draft)
            name = keep_draft(self._ledger, key.actor, begun) if begun.message else ""
            return draft_screen(service, view, key, begun, name)
        screen = home_screen(service, view, visit.number("given"), again="again" in args)
        if "left" in args:
            screen.receipt = PageReceipt([], left=[_("Your orders for later turns are saved.")])
        if name:
            screen.notice = _("That form has expired. If you gave its order, it is among the news below.")
        return screen

    def _take(self, visit: PlayerVisit, *, is_direct: bool) -> Response:
        """The page's own forms are always sent on to a GET, so that no history holds a POST.

        A program, which `is_direct`, reads the outcome from the status of the answer.
        """
        actor, key = visit.actor, self._key_of(visit.fields)
        with self._views.of(actor) as view:
            if key is None or key.actor != actor:
                refusal = _(
                    "This form was not made for {actor}, who is signed in. Use this one.", actor=actor
                )
                return self._page(
                    visit, replace(home_screen(self._service, view), refusal=refusal, status=403)
                )
            result = hand_in(self._service, view, key, visit.fields, is_direct=is_direct)
        if isinstance(result, Outcome):
            return _to_receipt(visit, result)
        name = keep_draft(self._ledger, actor, result)
        if not is_direct:
            return visit.redirect(f"{_PLAY}?draft={name}")
        with self._views.of(actor) as view:
            return self._page(visit, draft_screen(self._service, view, key, result, name))

    def _show_post(self, visit: PlayerVisit) -> Response:
        args = visit.request.query_params
        with self._views.of(visit.actor) as view:
            try:
                screen = post_screen(self._service, view, args.get("n", ""), is_editing="edit" in args)
            except Unavailable:
                raise
            except Refusal as refusal:
                screen = replace(home_screen(self._service, view), notice=str(refusal), status=404)
            if refused := kept_draft(self._ledger, visit.actor, args.get("draft", "")):
                screen.refusal = refused.refusal
            return self._page(visit, screen)

    def _take_post(self, visit: PlayerVisit) -> Response:
        inbox, actor, fields = Inbox(self._service), visit.actor, visit.fields
        here = f"{_PLAY}/post?n={quote(fields.get('draft', '').partition(' ')[0][:10], errors='replace')}"
        try:
            with self._views.of(actor):
                receipt = take_form(inbox, numbered(inbox, fields.get("draft", ""), actor), actor, fields)
            if receipt and receipt.outcome.refusal:
                raise receipt.outcome.refusal
        except Unavailable:
            raise
        except Refusal as refusal:
            return visit.redirect(
                f"{here}&draft={keep_draft(self._ledger, actor, Draft(refusal=str(refusal)))}"
            )
        if receipt:
            return _to_receipt(visit, receipt.outcome)
        return visit.redirect(_PLAY if fields.get("do") == "dismiss" else f"{here}&edit=1")

    def _page(self, visit: PlayerVisit, screen: Screen, template: str = "") -> Response:
        """A page that is open says which regions it has, and gets only the others."""
        args, key = visit.request.query_params, self._page_keys.dumps(screen.form)
        bookmark, view = visit.cookies.bookmark(visit.actor), screen.view
        since = bookmark.look(view.situation.seen.n, visit.number("since")) if screen.is_home else 0

        def render(page: Visit) -> str:
            if screen.is_home:
                given = [order.n for order in screen.receipt.orders] if screen.receipt else []
                screen.news = news_for(self._ledger, page, view, since, given)
            return page.render(
                template or screen.template,
                chart=own_figure(
                    page, view.seat, Addresses.of(page), screen.news.since if screen.news else 0
                ),
                actor=visit.actor,
                screen=screen,
                model=choice_of(self._ledger),
                key=key,
                spot=args.get("spot", "").strip(),
                unfolded=args.getlist("open"),
                csrftoken=self.csrf_token(visit.invitation.id),
            )

        html = self._live.read(visit.request, render)
        response: Response
        if "have" in args:
            regions = changed(html, args["have"], key)
            response = JSONResponse({"head": view.situation.seen.head, "form": key, "regions": regions})
        else:
            response = HTMLResponse(stamped(html, key), screen.status)
        if screen.is_home and "unseen" not in args:
            visit.cookies.keep(response, bookmark)
        return response

    def _key_of(self, fields: dict[str, str]) -> PageKey | None:
        try:
            return PageKey(*self._page_keys.loads(fields.get("form", "")))
        except BadData:
            return None


def _to_receipt(visit: PlayerVisit, outcome: Outcome) -> Response:
    if not (outcome.records or outcome.already):
        return visit.redirect(f"{_PLAY}?left=1")
    last = outcome.records[-1].n if outcome.records else outcome.already[-1][1]
    return visit.redirect(f"{_PLAY}?given={last}{'&again=1' * (not outcome.records)}")


def _count(limit: limits.RateLimit, caller: str) -> None:
    if seconds := limit.wait(caller):
        raise HTTPException(429, limits.too_many(seconds), {"retry-after": str(seconds)})
