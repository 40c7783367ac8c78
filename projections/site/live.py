"""The campaign's pages on a running Datasette."""

import logging
import re
import sqlite3
import traceback
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import parse_qsl, unquote, urlencode

from datasette import Request, Response
from datasette.utils import tilde_decode, tilde_encode
from datasette.utils.asgi import AsgiStream, Base400, asgi_static
from datasette.views.base import DatasetteError
from starlette.middleware.gzip import GZipMiddleware

from ledger.core.model import Json
from ledger.i18n import _
from ledger.names import spelled
from projections.database import waypoints
from projections.database.projector import projector_of
from projections.database.record import tables_of
from projections.database.tables import Query, Table
from projections.site.addresses import Address
from projections.site.bounded import QUERY_BYTES, WHOLE, BoundedDatabase, limits_in_words
from projections.site.downloads import Arguments, marked_json, sized, wants_whole
from projections.site.named_filters import player_columns, with_first_names
from projections.site.page import HTML, Missing, Page
from projections.site.proxies import as_asked, origin_of
from projections.site.safe_csv import without_formulas
from projections.site.templating import STATIC
from projections.site.visit import EXPORT, Site, Visit, unknown
from projections.view import view_of

_Read = TypeVar("_Read")

_HEADERS = {
    "cache-control": "no-cache",
    "content-security-policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}
_EXPORT_BATCH = 2_000
_DATA_ADDRESS = re.compile(r"/public(?:/(?P<name>[^/.]+)(?:/(?P<row>[^/.]+))?)?(?:\.(?P<form>\w+))?")


class LiveSite:
    """Once made, it is the instance's `live_site`, where the plugin's hooks find it."""

    def __init__(self, datasette: Any, public: Path, name: str, site: Site) -> None:
        self.site = site
        self.metadata = metadata(name, site.rules_name)
        self.stated_origin: Callable[[], str | None] = lambda: None  # the address that the referee gave
        self.database = BoundedDatabase(datasette, public)
        datasette.remove_database(public.stem)
        datasette.add_database(self.database, public.stem)
        datasette.renderers["json"] = marked_json, lambda: True
        datasette.live_site = self

    def routes(self) -> list[tuple[str, Callable[..., Awaitable[Any]]]]:
        return [
            *map(self._route, self.site.pages),
            (f"^/{re.escape(EXPORT)}$", self._export),
            ("^/static/(?P<path>.*)$", asgi_static(STATIC)),
        ]

    def wrapped(self, app: Any) -> Any:
        guarded: Any = without_formulas(partial(self._checked, app))
        return GZipMiddleware(guarded, compresslevel=6)

    async def respond(
        self, request: Any, view: Callable[[Visit], str], *, status: int = 200, content_type: str = HTML
    ) -> Any:
        """Answer with what a view makes of the public tables. Inline scripts won't run."""
        body = await self.read(request, view)
        return Response(body, status=status, headers=dict(_HEADERS), content_type=content_type)

    async def read(self, request: Any, view: Callable[[Visit], _Read]) -> _Read:
        page, slash, name = request.path[1:].partition("/")
        query = tuple((key, request.args[key]) for key in sorted(request.args))
        address = Address(page, unquote(name) if slash else None, query)

        def read(connection: sqlite3.Connection) -> _Read:
            stated = self.stated_origin() if page == "feed.atom" else None
            visit = Visit(self.site, connection, address, origin=stated or origin_of(request))
            with visit.reading():
                return view(visit)

        found: _Read = await self.database.execute_fn(read)
        return found

    async def apology(self, request: Any, exception: Exception) -> Any:
        status, message = _explained(exception)
        if request.path.endswith(".json"):
            return Response.json({"ok": False, "error": message, "status": status}, status=status)
        try:
            return await self.respond(
                request,
                lambda visit: visit.render("error.html", status=status, message=message),
                status=status,
            )
        except (sqlite3.Error, LookupError):
            return Response.text(_("The public tables can't be read just now. Try again in a moment."), 503)

    def _route(self, page: Page) -> tuple[str, Callable[..., Awaitable[Any]]]:
        async def answer(request: Any) -> Any:
            return await self.respond(request, page.view, content_type=page.content_type)

        return f"^/{re.escape(page.path)}{'/.+' * page.named}$", answer

    async def _export(self) -> Any:
        async def write(stream: Any) -> None:
            sql, sent = "SELECT line FROM lines WHERE n > ? ORDER BY n LIMIT ?", 0
            while rows := await self.database.execute_fn(partial(_fetch, sql, (sent, _EXPORT_BATCH))):
                await stream.write("".join(f"{line}\n" for (line,) in rows))
                sent += len(rows)

        return AsgiStream(write, headers=dict(_HEADERS), content_type="application/jsonl; charset=utf-8")

    async def _checked(self, app: Any, scope: Json, receive: Any, send: Any) -> None:
        if scope["type"] == "http":
            request = Request(as_asked(scope), receive)
            try:
                scope = await self._as_meant(request)
            except (Missing, DatasetteError, sqlite3.Error) as fault:
                await (await self.apology(request, fault)).asgi_send(send)
                return
        await app(scope, receive, send)

    async def _as_meant(self, request: Any) -> Json:
        """The scope, in which Datasette's addresses take a name as the pages do, and downloads are whole."""
        scope: Json = request.scope
        WHOLE.set(False)
        if len(scope["query_string"]) > QUERY_BYTES:
            too_long = _("This query is too long: the limit is {count} characters.", count=QUERY_BYTES)
            raise DatasetteError(too_long, status=414)
        if not (asked := _DATA_ADDRESS.fullmatch(request.path)):
            return scope
        name, row, form = asked.groups("")
        rules, arguments = self.site.rules_name, parse_qsl(request.query_string, keep_blank_values=True)
        table = next((table for table in tables_of(rules) if table.name == name), None)
        query = next((query for query in projector_of(rules).QUERIES if query.name == name), None)
        WHOLE.set(whole := wants_whole(form, arguments, of_table=bool(table)))
        if query and query.names:
            arguments = await self.read(request, partial(_spelled_arguments, query))
        elif table and not row:
            arguments = sized(
                form, await self.read(request, partial(_filters, table, arguments)), whole=whole
            )
        elif table and name == view_of(rules).players_table:
            player = await self.read(request, lambda visit: visit.player(tilde_decode(row)))
            path = f"/public/{name}/{tilde_encode(player) if player else row}{form and '.'}{form}"
            scope = scope | {"path": path, "raw_path": path.encode()}
        return scope | {"query_string": urlencode(arguments).encode()}


def metadata(name: str, rules_name: str) -> Json:
    tables: Json = {table.name: {"description": _(table.about)} for table in tables_of(rules_name)}
    tables |= {hidden: {"hidden": True} for hidden in waypoints.TABLE_NAMES}
    queries = {
        query.name: {"title": _(query.title), "sql": query.sql} for query in projector_of(rules_name).QUERIES
    }
    return {"title": name, "databases": {"public": {"tables": tables, "queries": queries}}}


def _fetch(sql: str, values: Sequence[object], connection: sqlite3.Connection) -> list[Any]:
    return connection.execute(sql, values).fetchall()


def _filters(table: Table, arguments: Arguments, visit: Visit) -> Arguments:
    columns = player_columns(table, visit.view.players_table)
    return [with_first_names(visit, columns, key, text) for key, text in arguments]


def _spelled_arguments(query: Query, visit: Visit) -> Arguments:
    """A misspelt name is refused, since it would show a clean record."""
    arguments = dict(visit.address.query)
    for key, sql in query.names.items():
        if (text := arguments.get(key)) and sql:
            names = dict.fromkeys(visit.column(sql))
            if (name := spelled(text, names)) is None:
                raise unknown(text, names)
            arguments[key] = name
        elif text:
            arguments[key] = visit.named_player(text)
    return [*arguments.items()]


def _explained(exception: Exception) -> tuple[int, str]:
    """A status, and what a visitor may be told."""
    if isinstance(exception, Missing):
        return 404, str(exception)
    if isinstance(exception, Base400 | DatasetteError) and exception.status == 404:
        return 404, ""
    if isinstance(exception, Base400):
        return exception.status, str(exception)
    if isinstance(exception, DatasetteError):
        if exception.title == "SQL Interrupted":
            return exception.status, limits_in_words()
        return exception.status, exception.title if exception.message_is_html else exception.message
    # The place and the kind only: a message or a variable may hold what a player typed.
    place = "".join(traceback.format_tb(exception.__traceback__))
    logging.getLogger(__name__).error("%s\n%s", type(exception).__name__, place)
    return 500, ""
