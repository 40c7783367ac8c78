"""The desk's application: its pages, and where each form leads."""

import sqlite3
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path
from secrets import token_hex, token_urlsafe
from urllib.parse import urlencode

from anyio import CapacityLimiter, to_thread
from starlette.datastructures import FormData
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Mount
from starlette.types import ASGIApp

from commands.desk.pages import (
    backups,
    clock,
    correcting,
    discord,
    files,
    history,
    home,
    inbox,
    maps,
    news,
    opening,
    picture,
    players,
    posts,
    reader,
    recording,
    report,
    revising,
    rulings,
    standing_in,
    treasuries,
)
from commands.desk.state import Desk
from commands.desk.visit import CARRIED, HOME, Page, Redirect, Visit, go
from commands.web.section import Section, browsers_language
from ledger.errors import Refusal
from ledger.i18n import _
from projections.site.live import Assets
from projections.site.templating import STATIC

_MODULES = (
    *(home, maps, inbox, discord, opening, posts, recording, rulings, standing_in),
    *(
        revising,
        picture,
        treasuries,
        history,
        correcting,
        clock,
        report,
        players,
        news,
        reader,
        files,
        backups,
    ),
)
PAGES = [page for module in _MODULES for page in module.PAGES]
_TROUBLES = (Refusal, OSError, sqlite3.DatabaseError)
_AT_ONCE = 8  # pages, so that one desk never takes all of a host's threads


def application(desk: Desk, pages: Iterable[Page] = PAGES) -> ASGIApp:
    """It lets anyone in: whoever serves or mounts it puts a guard in front."""
    assets = [Mount("/static", Assets(Path(__file__).parent / "static")), Mount("/site", Assets(STATIC))]
    return _DeskSection(desk).application(
        [page for page in pages if not (page.is_local and desk.is_hosted)], assets
    )


class _DeskSection(Section[Page]):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk.key)
        self._desk = desk
        self._writer, self._others = CapacityLimiter(1), CapacityLimiter(_AT_ONCE)

    async def answer(self, page: Page, request: Request, form: FormData) -> Response:
        visit = self._visit(request, page.path)
        if request.method != "POST":
            return await to_thread.run_sync(self._show, page, visit, limiter=self._others)
        visit.form, (_nonce, visit.back, campaign) = form, request.state.notes
        thread = self._writer if page.waits_its_turn or form.get("record") else self._others
        return await to_thread.run_sync(self._take, page, visit, campaign, limiter=thread)

    async def error_page(self, request: Request, status: int, message: str) -> Response:
        fault = _("The desk met a fault of its own. Look at the history before you try again.")
        message = message or (_("The desk has no such page.") if status == 404 else fault)
        return await to_thread.run_sync(
            lambda: self._visit(request, "").render("trouble", status, refusal=message)
        )

    def _visit(self, request: Request, path: str) -> Visit:
        query = urlencode([pair for pair in request.query_params.multi_items() if pair[0] != CARRIED])
        here = (path or HOME) + f"?{query}" * bool(query)
        token = self.csrf_token("", token_hex(8), here, self._desk.campaign_id)
        return Visit(self._desk, path, request, token)

    def language(self, request: Request) -> str:
        service = self._desk.service
        return self._desk.language or (
            service.ledger.opened.language if service else browsers_language(request)
        )

    def _show(self, page: Page, visit: Visit) -> Response:
        if page.needs_campaign and not self._desk.service:
            return RedirectResponse(opening.PATH, 303)
        if not page.show:
            return RedirectResponse(HOME, 303)
        try:
            with self._desk.confined():
                return page.show(visit)
        except _TROUBLES as trouble:
            return visit.render("trouble", 400, refusal=_worded(trouble))

    def _take(self, page: Page, visit: Visit, campaign: str) -> Response:
        """What a form changed is carried under its fingerprint, so that a resend finds it there."""
        assert page.take
        key = _fingerprint(page, visit.form)
        if earlier := self._desk.carried.get(key):
            return _redirection(earlier["leads_to"], key)
        if campaign != self._desk.campaign_id or (page.needs_campaign and not self._desk.service):
            message = _("That page was for another campaign than the one now open. Nothing was changed.")
            result: Redirect | Response = go(HOME, refusal=message)
        else:
            try:
                with self._desk.confined():
                    result = page.take(visit)
            except _TROUBLES as trouble:
                result = _refused(visit, _worded(trouble))
        if not isinstance(result, Redirect):
            return result
        key = key if result.done else token_urlsafe(9)
        self._desk.carried[key] = result.carried | {"leads_to": result.address}
        return _redirection(result.address, key)


def _redirection(address: str, key: str) -> Response:
    path, mark, anchor = address.partition("#")
    return RedirectResponse(f"{path}{'&' if '?' in path else '?'}{CARRIED}={key}{mark}{anchor}", 303)


def _refused(visit: Visit, message: str) -> Redirect:
    """Back to the form, as it was filled in."""
    earlier = visit.desk.carried.get(visit.text(CARRIED), {})
    typed = {name: value for name, value in visit.form.items() if isinstance(value, str)}
    return Redirect(
        visit.back, earlier | {"refusal": message, "typed": typed, "notice": None, "receipt": None}
    )


def _fingerprint(page: Page, form: FormData) -> str:
    fields = [
        (name, value if isinstance(value, str) else (value.filename, value.size))
        for name, value in form.multi_items()
    ]
    return sha256(ascii((page.path, fields)).encode()).hexdigest()[:24]


def _worded(trouble: Exception) -> str:
    if isinstance(trouble, sqlite3.DatabaseError):
        return _("The public tables are damaged. The ledger is unharmed: build them again, under “Files”.")
    if isinstance(trouble, OSError):
        return _("{file} can't be used ({cause}).", file=trouble.filename or "", cause=trouble.strerror)
    return str(trouble)
