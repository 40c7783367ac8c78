"""Datasette over `public.db`, and nothing else, with the campaign's pages as a plugin."""

import logging
import re
import sqlite3
import traceback
from collections.abc import Awaitable, Callable, Generator, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlencode

from datasette import Request, Response, hookimpl
from datasette.app import Datasette
from datasette.plugins import pm
from datasette.utils.asgi import AsgiStream, Base400
from datasette.views.base import DatasetteError

from ledger.core.model import Json
from ledger.i18n import _
from ledger.names import spelled
from projections.database.projector import projector_of
from projections.database.record import tables_of
from projections.database.tables import Query
from projections.site.addresses import Address
from projections.site.page import HTML, Missing, Page
from projections.site.safe_csv import without_formulas
from projections.site.templating import HERE, STATIC
from projections.site.visit import EXPORT, Site, Visit, unknown

_HEADERS = {
    "cache-control": "no-cache",
    "content-security-policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}
_EXPORT_BATCH = 2_000


class CampaignDatasette(Datasette):  # type: ignore[misc]
    def __init__(self, public: Path, name: str, site: Site, **options: Any) -> None:
        self.site = site
        super().__init__(
            [str(public)],
            metadata=metadata(name, site.rules_name),
            settings={"suggest_facets": False, "default_cache_ttl": 0},
            static_mounts=[("static", str(STATIC))],
            template_dir=str(HERE / "datasette_templates"),
            **options,
        )

    async def respond(
        self, request: Any, view: Callable[[Visit], str], *, status: int = 200, content_type: str = HTML
    ) -> Any:
        """Answer with what a view makes of the public tables. Inline scripts won't run."""
        body = await self.read(request, view)
        return Response(body, status=status, headers=dict(_HEADERS), content_type=content_type)

    async def read(self, request: Any, view: Callable[[Visit], str]) -> str:
        page, slash, name = request.path[1:].partition("/")
        query = tuple((key, request.args[key]) for key in sorted(request.args))
        address = Address(page, unquote(name) if slash else None, query)

        def read(connection: sqlite3.Connection) -> str:
            visit = Visit(self.site, connection, address, origin=f"{request.scheme}://{request.host}")
            with visit.reading():
                return view(visit)

        return str(await self.get_database().execute_fn(read))

    def _connected_databases(self) -> list[Json]:
        # No setting stops /-/databases from showing where the file is, and so the referee's folders.
        return [found | {"path": Path(found["path"]).name} for found in super()._connected_databases()]


def site(
    public: Path,
    name: str,
    rules_name: str,
    *,
    pages: Iterable[Page] = (),
    templates: Sequence[Path] = (),
    **options: Any,
) -> CampaignDatasette:
    """`pages` and `templates` add to the site's own; other options are Datasette's."""
    if not pm.is_registered(_PLUGIN):
        pm.register(_PLUGIN, name="campaign-ledger")
    return CampaignDatasette(public, name, Site(rules_name, pages, templates), **options)


def metadata(name: str, rules_name: str) -> Json:
    tables = {table.name: {"description": _(table.about)} for table in tables_of(rules_name)}
    queries = {
        query.name: {"title": _(query.title), "sql": query.sql} for query in projector_of(rules_name).QUERIES
    }
    return {"title": name, "databases": {"public": {"tables": tables, "queries": queries}}}


def _route(page: Page) -> tuple[str, Callable[..., Awaitable[Any]]]:
    async def answer(datasette: CampaignDatasette, request: Any) -> Any:
        return await datasette.respond(request, page.view, content_type=page.content_type)

    return f"^/{re.escape(page.path)}{'/.+' * page.named}$", answer


async def _export(datasette: CampaignDatasette) -> Any:
    async def write(stream: Any) -> None:
        sql, sent = "SELECT line FROM lines WHERE n > ? ORDER BY n LIMIT ?", 0
        while rows := await datasette.get_database().execute_fn(partial(_fetch, sql, (sent, _EXPORT_BATCH))):
            await stream.write("".join(f"{line}\n" for (line,) in rows))
            sent += len(rows)

    return AsgiStream(write, headers=dict(_HEADERS), content_type="application/jsonl; charset=utf-8")


def _fetch(sql: str, values: Sequence[object], connection: sqlite3.Connection) -> list[Any]:
    return connection.execute(sql, values).fetchall()


async def _with_names_spelled(
    datasette: CampaignDatasette, app: Any, scope: Json, receive: Any, send: Any
) -> None:
    """A ready query takes a name as the pages do. A misspelt one would otherwise show a clean record."""
    asked = scope.get("path", "").removeprefix("/public/").partition(".")[0]
    queries = projector_of(datasette.site.rules_name).QUERIES
    if query := next((query for query in queries if query.name == asked and query.names), None):
        request = Request(scope, receive)
        try:
            spelt = await datasette.read(request, partial(_spelled_arguments, query))
        except (Missing, sqlite3.Error) as fault:
            await (await _apology(datasette, request, fault)).asgi_send(send)
            return
        scope = scope | {"query_string": spelt.encode()}
    await app(scope, receive, send)


def _spelled_arguments(query: Query, visit: Visit) -> str:
    arguments = dict(visit.address.query)
    for key, sql in query.names.items():
        if (text := arguments.get(key)) and sql:
            names = dict.fromkeys(visit.column(sql))
            if (name := spelled(text, names)) is None:
                raise unknown(text, names)
            arguments[key] = name
        elif text:
            arguments[key] = visit.named_player(text)
    return urlencode(arguments)


def _without_paths(action: int, table: str | None, *_rest: object) -> int:
    """A visitor's SQL could otherwise ask where the file is."""
    asks = action == sqlite3.SQLITE_READ and (table or "").lower() == "pragma_database_list"
    return sqlite3.SQLITE_DENY if asks else sqlite3.SQLITE_OK


async def _apology(datasette: CampaignDatasette, request: Any, exception: Exception) -> Any:
    status, message = 500, ""
    if isinstance(exception, Missing):
        status, message = 404, str(exception)
    elif isinstance(exception, Base400 | DatasetteError):
        status = exception.status
        message = exception.message if isinstance(exception, DatasetteError) else str(exception)
        if status == 404 or getattr(exception, "message_is_html", False):
            message = "" if status == 404 else getattr(exception, "title", "")
    else:
        # The place and the kind only: a message or a variable may hold what a player typed.
        place = "".join(traceback.format_tb(exception.__traceback__))
        logging.getLogger(__name__).error("%s\n%s", type(exception).__name__, place)
    if request.path.endswith(".json"):
        return Response.json({"ok": False, "error": message, "status": status}, status=status)
    try:
        return await datasette.respond(
            request, lambda visit: visit.render("error.html", status=status, message=message), status=status
        )
    except (sqlite3.Error, LookupError):
        return Response.text(_("The public tables can't be read just now. Try again in a moment."), 503)


class _Plugin:
    """Datasette's plugins are global, so each hook leaves any other instance alone."""

    __name__ = "campaign-ledger"

    @hookimpl  # type: ignore[untyped-decorator]
    def register_routes(self, datasette: Any) -> list[Any]:
        if not isinstance(datasette, CampaignDatasette):
            return []
        return [*map(_route, datasette.site.pages), (f"^/{re.escape(EXPORT)}$", _export)]

    @hookimpl  # type: ignore[untyped-decorator]
    def asgi_wrapper(self, datasette: Any) -> Any:
        if not isinstance(datasette, CampaignDatasette):
            return lambda app: app
        return lambda app: without_formulas(partial(_with_names_spelled, datasette, app))

    @hookimpl  # type: ignore[untyped-decorator]
    def prepare_connection(self, conn: sqlite3.Connection, datasette: Any) -> None:
        if isinstance(datasette, CampaignDatasette):
            conn.set_authorizer(_without_paths)

    @hookimpl(wrapper=True)  # type: ignore[untyped-decorator]
    def handle_exception(
        self, datasette: Any, request: Any, exception: Exception
    ) -> Generator[None, Any, Any]:
        # In place of Datasette's own handler, which may log local variables.
        handlers = yield
        if not isinstance(datasette, CampaignDatasette):
            return handlers
        return [partial(_apology, datasette, request, exception)]


_PLUGIN = _Plugin()
