"""The campaign's public pages, as the routes of a running site."""

import logging
import mimetypes
import sqlite3
import traceback
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from anyio import CapacityLimiter, to_thread
from starlette.exceptions import HTTPException
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response, StreamingResponse
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from ledger.i18n import _
from projections.database.read_only import reading
from projections.site.addresses import Address
from projections.site.page import HTML, File, Missing, Page
from projections.site.proxies import origin_of, root_of, without_prefix
from projections.site.templating import STATIC, static_edition
from projections.site.visit import EXPORT, Site, Visit

_Read = TypeVar("_Read")

HEADERS = {
    "cache-control": "no-cache",
    "content-security-policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}
FOR_GOOD = "max-age=31536000, immutable"
_EXPORT_BATCH = 2_000
_AT_ONCE = 3  # public pages that are being made


class PublicTables:
    """`public.db`. No connection is kept, since it would outlive a file that is replaced."""

    def __init__(self, file: Path) -> None:
        self.file = file.resolve()
        self.in_memory: bytes | None = None  # the tables, while the file can't be brought up to date

    def connect(self) -> sqlite3.Connection:
        if image := self.in_memory:
            connection = sqlite3.connect(":memory:", isolation_level=None)
            connection.deserialize(image)
        else:
            connection = reading(self.file)
        connection.row_factory = sqlite3.Row
        return connection


class Assets(StaticFiles):
    """Scripts and style sheets, which a browser checks again at each use, unless they are `lasting`."""

    def __init__(self, folder: Path, *, lasting: bool = False) -> None:
        self._keeping = FOR_GOOD if lasting else "no-cache"
        mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise
        mimetypes.add_type("text/css", ".css")
        super().__init__(directory=folder)

    def file_response(self, *arguments: Any, **options: Any) -> Response:
        response = super().file_response(*arguments, **options)
        response.headers["cache-control"] = self._keeping
        return response


class LiveSite:
    def __init__(self, public: Path, site: Site) -> None:
        self.site = site
        self.tables = PublicTables(public)
        self.stated_address = ""  # where the referee said that visitors reach it
        self._threads = CapacityLimiter(_AT_ONCE)

    def routes(self) -> list[BaseRoute]:
        pages = [
            Route(f"/{page.path}{'/{name:path}' * page.named}", partial(self._show, page))
            for page in self.site.pages
        ]
        lasting = Mount(f"/static/{static_edition()}", Assets(STATIC, lasting=True))
        return [*pages, Route(f"/{EXPORT}", self._export), lasting, Mount("/static", Assets(STATIC))]

    def read(self, request: Request, view: Callable[[Visit], _Read]) -> _Read:
        """What a view makes of the public tables."""
        page, slash, name = without_prefix(request.scope)["path"][1:].partition("/")
        query = tuple(sorted(dict(reversed(request.query_params.multi_items())).items()))
        address, origin = (
            Address(page, name if slash else None, query),
            origin_of(request, self.stated_address),
        )
        with closing(self.tables.connect()) as connection:
            visit = Visit(self.site, connection, address, origin=origin, root=root_of(request.scope))
            with visit.reading():
                return view(visit)

    async def read_apart(self, request: Request, view: Callable[[Visit], _Read]) -> _Read:
        """As `read`, on the public's own threads, so that a crowd of visitors holds up no player."""
        return await to_thread.run_sync(self.read, request, view, limiter=self._threads)

    async def error_page(self, request: Request, status: int, message: str) -> Response:
        if request.scope["path"].endswith(".json"):
            return JSONResponse({"ok": False, "error": message, "status": status}, status)
        try:
            body = await self.read_apart(
                request, lambda visit: visit.render("error.html", status=status, message=message)
            )
        except (sqlite3.Error, LookupError):
            return PlainTextResponse(
                _("The public tables can't be read just now. Try again in a moment."), 503
            )
        return Response(body, status, HEADERS, HTML)

    async def apology(self, request: Request, exception: Exception) -> Response:
        return await self.error_page(request, *explained(exception))

    async def _show(self, page: Page, request: Request) -> Response:
        try:
            made = await self.read_apart(request, page.view)
        except Exception as exception:
            return await self.apology(request, exception)
        return sent(made) if isinstance(made, File) else Response(made, 200, HEADERS, page.content_type)

    def _export(self, _request: Request) -> Response:
        return StreamingResponse(self._batches(), 200, HEADERS, "application/jsonl; charset=utf-8")

    def _batches(self) -> Iterator[str]:
        sql, sent = "SELECT line FROM lines WHERE n > ? ORDER BY n LIMIT ?", 0
        while True:
            with closing(self.tables.connect()) as connection:
                rows = connection.execute(sql, (sent, _EXPORT_BATCH)).fetchall()
            if not rows:
                return
            yield "".join(f"{line}\n" for (line,) in rows)
            sent += len(rows)


def compressed(app: ASGIApp) -> ASGIApp:
    """The usual level takes twice as long to save a tenth, and a page is not worth a thread."""
    return GZipMiddleware(app, compresslevel=3, thread_minimum_size=2**19)


def sent(file: File) -> Response:
    keeping = {"cache-control": FOR_GOOD} if file.is_lasting else {}
    return Response(file.data, 200, HEADERS | keeping, file.media_type)


def explained(exception: Exception) -> tuple[int, str]:
    """A status, and what a visitor may be told."""
    if isinstance(exception, Missing):
        return 404, str(exception)
    if isinstance(exception, HTTPException):  # the router's own two are in English
        return (404, "") if exception.status_code in (404, 405) else (exception.status_code, exception.detail)
    # The place and the kind only: a message or a variable may hold what a player typed.
    place = "".join(traceback.format_tb(exception.__traceback__))
    logging.getLogger(__name__).error("%s\n%s", type(exception).__name__, place)
    return 500, ""
