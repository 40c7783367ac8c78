"""The desk's application: it checks each form, and takes it once."""

import mimetypes
import sqlite3
from contextlib import nullcontext
from functools import partial
from hashlib import sha256
from pathlib import Path
from secrets import token_hex
from urllib.parse import urlencode

from itsdangerous import BadData, URLSafeSerializer
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from commands.desk.guard import Guard
from commands.desk.office import Office
from commands.desk.pages import (
    clock,
    files,
    history,
    home,
    news,
    opening,
    players,
    posts,
    recording,
    report,
    revising,
    rulings,
    standing_in,
)
from commands.desk.uploads import TooLarge, within_limit
from commands.desk.visit import CARRIED, HOME, Go, Page, Visit, go
from ledger import limits
from ledger.errors import Refusal
from ledger.i18n import LANGUAGES, _, speaking
from projections.site.templating import STATIC

_MODULES = (
    *(home, opening, posts, recording, rulings, standing_in),
    *(revising, history, clock, report, players, news, files),
)
_TROUBLES = (Refusal, OSError, sqlite3.DatabaseError)


def application(office: Office) -> Guard:
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise
    mimetypes.add_type("text/css", ".css")
    desk = _Desk(office)
    routes = [
        Route(f"/{page.path}", partial(desk.answer, page), methods=["GET", "POST"] if page.take else ["GET"])
        for module in _MODULES
        for page in module.PAGES
    ]
    statics = [
        Mount("/static", StaticFiles(directory=Path(__file__).parent / "static")),
        Mount("/site", StaticFiles(directory=STATIC)),
    ]
    handlers = {HTTPException: desk.apologise, Exception: desk.apologise}
    return Guard(Starlette(routes=[*routes, *statics], exception_handlers=handlers))


class _Desk:
    def __init__(self, office: Office) -> None:
        self._office = office
        self._tickets = URLSafeSerializer(token_hex(32))

    async def answer(self, page: Page, request: Request) -> Response:
        visit = self._visit(request, page.path)
        with speaking(self._language(request)):
            if request.method != "POST":
                return await run_in_threadpool(self._show, page, visit)
            request = within_limit(request, page.most_bytes)
            async with request.form(max_fields=10_000, max_part_size=limits.MAP_BYTES) as visit.form:
                return await run_in_threadpool(self._take, page, visit)

    def apologise(self, request: Request, error: Exception) -> Response:
        status = error.status_code if isinstance(error, HTTPException) else 500
        with speaking(self._language(request)):
            messages = {
                404: _("The desk has no such page."),
                500: _("The desk met a fault of its own. Look at the history before you try again."),
            }
            message = messages.get(status) or _("This form can't be read. Nothing was changed.")
            if isinstance(error, TooLarge):
                message = _(
                    "This is too large: the desk takes at most {size} MB here, all files together. "
                    "Nothing was changed.",
                    size=error.most_bytes // 2**20,
                )
            return self._visit(request, "").render("trouble", status, refusal=message)

    def _visit(self, request: Request, path: str) -> Visit:
        query = urlencode([pair for pair in request.query_params.multi_items() if pair[0] != CARRIED])
        here = (path or HOME) + f"?{query}" * bool(query)
        ticket = self._tickets.dumps([token_hex(8), here, self._campaign()])
        return Visit(self._office, path, request.query_params, ticket)

    def _campaign(self) -> str:
        return sha256(bytes(self._office.folder or Path())).hexdigest()[:16]

    def _language(self, request: Request) -> str:
        service = self._office.service
        browsers = (part.strip()[:2] for part in request.headers.get("accept-language", "").split(","))
        wanted = [self._office.language, service and service.ledger.opened.language, *browsers]
        return next((str(code) for code in wanted if code in LANGUAGES), "en")

    def _show(self, page: Page, visit: Visit) -> Response:
        if page.needs_campaign and not self._office.service:
            return RedirectResponse(opening.PATH, 303)
        if not page.show:
            return RedirectResponse(HOME, 303)
        try:
            return page.show(visit)
        except _TROUBLES as trouble:
            return visit.render("trouble", 400, refusal=_worded(trouble))

    def _take(self, page: Page, visit: Visit) -> Response:
        assert page.take
        try:
            _nonce, visit.back, campaign = self._tickets.loads(visit.text("ticket"))
        except BadData:
            message = _("This form doesn't come from this desk. Nothing was changed.")
            return visit.render("trouble", 403, refusal=message)
        fingerprint = _fingerprint(page, visit.form)
        with self._office.writing if page.waits_its_turn else nullcontext():
            if address := self._office.answered.get(fingerprint):
                return RedirectResponse(address, 303)
            if campaign != self._campaign() or (page.needs_campaign and not self._office.service):
                message = _("That page was for another campaign than the one now open. Nothing was changed.")
                result: Go | Response = go(HOME, refusal=message)
            else:
                try:
                    result = page.take(visit)
                except _TROUBLES as trouble:
                    result = _refused(visit, _worded(trouble))
            if not isinstance(result, Go):
                return result
            path, mark, anchor = result.address.partition("#")
            key = visit.keep(result.carried)
            address = f"{path}{'&' if '?' in path else '?'}{CARRIED}={key}{mark}{anchor}"
            if result.done:
                self._office.answered[fingerprint] = address
        return RedirectResponse(address, 303)


def _refused(visit: Visit, message: str) -> Go:
    """Back to the form, as it was filled in."""
    earlier = visit.office.carried.get(visit.text(CARRIED), {})
    typed = {name: value for name, value in visit.form.items() if isinstance(value, str)}
    return Go(visit.back, earlier | {"refusal": message, "typed": typed, "notice": None, "receipt": None})


def _fingerprint(page: Page, form: FormData) -> str:
    fields = [
        (name, value if isinstance(value, str) else (value.filename, value.size))
        for name, value in form.multi_items()
    ]
    return sha256(ascii((page.path, fields)).encode()).hexdigest()


def _worded(trouble: Exception) -> str:
    if isinstance(trouble, sqlite3.DatabaseError):
        return _("The public tables are damaged. The ledger is unharmed: build them again, under “Files”.")
    if isinstance(trouble, OSError):
        return _("{file} can't be used ({cause}).", file=trouble.filename or "", cause=trouble.strerror)
    return str(trouble)
