"""Datasette's own pages, over `public.db` and nothing else: tables, SQL and downloads."""

import asyncio
import re
import sqlite3
from contextvars import ContextVar
from functools import partial
from typing import Any
from urllib.parse import parse_qsl, urlencode

from anyio import CapacityLimiter, from_thread, move_on_after, to_thread
from datasette import Response
from datasette.app import Datasette
from datasette.utils import tilde_decode, tilde_encode
from datasette.utils.asgi import Base400
from datasette.views.base import DatasetteError
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request, empty_receive
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ledger.core.model import Json
from ledger.i18n import _
from ledger.names import spelled
from projections.database import waypoints
from projections.database.projector import projector_of
from projections.database.record import tables_of
from projections.database.tables import Query, Table
from projections.site.bounded import QUERY_BYTES, QUEUE_SECONDS, WHOLE, BoundedDatabase, limits_in_words
from projections.site.downloads import Arguments, marked_json, sized, wants_whole
from projections.site.live import LiveSite
from projections.site.named_filters import player_columns, with_first_names
from projections.site.page import Missing
from projections.site.proxies import root_of, without_prefix
from projections.site.safe_csv import without_formulas
from projections.site.visit import Visit, unknown
from projections.view import view_of

_DATA_ADDRESS = re.compile(r"/public(?:/(?P<name>[^/.]+)(?:/(?P<row>[^/.]+))?)?(?:\.(?P<form>\w+))?")
_OWN_COOKIE = re.compile(r"ds_\w+=[\w.-]+", re.ASCII)
_IS_ON_A_THREAD = ContextVar("is on a thread", default=False)


class _Datasette(Datasette):  # type: ignore[misc]
    def __init__(self, data: "DataPages", root: str) -> None:
        self.campaign_data = data  # where the plugin's hooks look, from the constructor on
        settings = {"suggest_facets": False, "default_cache_ttl": 0, "base_url": root}
        super().__init__([str(data.live.tables.file)], settings=settings)

    async def refresh_schemas(self) -> None:
        """They serve no page of ours, and their thread would keep a closed campaign in memory for good."""


class DataPages:
    """An ASGI application. It checks each request, and hands it to the Datasette of its path prefix."""

    def __init__(self, live: LiveSite, name: str) -> None:
        self.live = live
        self.metadata = _metadata(name, live.site.rules_name)
        self.apps: dict[str, ASGIApp] = {}  # by prefix, which Datasette can't change once it is made
        self._one_page = CapacityLimiter(1)

    def install(self, datasette: Any) -> Json:
        """Gives an instance the bounded tables, and returns its renderer of JSON."""
        datasette.remove_database("public")
        datasette.add_database(BoundedDatabase(datasette, self.live.tables), "public")
        return {"extension": "json", "render": marked_json}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # Datasette would strip this one prefix from its own /public/TABLE, were it spelt alike.
        root = root_of(scope).replace("/public/", "/%70ublic/")

        async def send_under_prefix(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(raw=[(name.lower(), value) for name, value in message["headers"]])
                # Datasette forgets its `base_url` when it corrects an address.
                if (place := headers.get("location", "")).startswith("/") and not place.startswith(root):
                    headers["location"] = root + place[1:]
                message = {**message, "headers": headers.raw}
            await send(message)

        if root not in self.apps:
            await (datasette := _Datasette(self, root)).invoke_startup()
            self.apps[root] = partial(self._answer_on_a_thread, datasette.app())
        request = Request(_with_own_cookies(without_prefix(scope)))
        try:
            scope = await self._as_meant(request)
        except (Missing, HTTPException, sqlite3.Error) as fault:
            await (await self.live.apology(request, fault))(scope, receive, send)
            return
        await without_formulas(self.apps[root])(scope, receive, send_under_prefix)

    async def apology(self, request: Any, exception: Exception) -> Any:
        """The site's error page, for a request and an exception of Datasette's."""
        apologise = partial(self.live.apology, Request(request.scope), _translated(exception))
        page = from_thread.run(apologise) if _IS_ON_A_THREAD.get() else await apologise()
        kind = page.headers["content-type"]
        return Response(page.body, status=page.status_code, headers=dict(page.headers), content_type=kind)

    async def _answer_on_a_thread(self, app: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
        """Datasette lays a page out in one go, which would stop the whole server. Files come in pieces."""
        if scope["path"].startswith("/-/static/") or scope["path"].endswith(".csv"):
            await app(scope, receive, send)
            return
        messages: list[Message] = []

        async def keep(message: Message) -> None:
            messages.append(message)

        async def answer() -> None:
            _IS_ON_A_THREAD.set(True)
            await app(scope, empty_receive, keep)

        with move_on_after(QUEUE_SECONDS) as waiting:
            await self._one_page.acquire()
        if waiting.cancelled_caught:
            refusal = await self.live.error_page(Request(scope), 503, limits_in_words())
            await refusal(scope, receive, send)
            return
        try:
            await to_thread.run_sync(lambda: asyncio.run(answer()))
        finally:
            self._one_page.release()
        for message in messages:
            await send(message)

    async def _as_meant(self, request: Request) -> Scope:
        """The scope, in which Datasette's addresses take a name as the pages do, and downloads are whole."""
        scope, read = dict(request.scope), partial(self.live.read_apart, request)
        WHOLE.set(False)
        if len(scope["query_string"]) > QUERY_BYTES:
            too_long = _("This query is too long: the limit is {count} characters.", count=QUERY_BYTES)
            raise HTTPException(414, too_long)
        if scope["path"].startswith("/-/threads"):  # which tells of the whole process
            raise Missing()
        if not (asked := _DATA_ADDRESS.fullmatch(scope["raw_path"].decode("latin-1"))):
            return scope
        name, row, form = asked.groups("")
        rules = self.live.site.rules_name
        arguments = parse_qsl(scope["query_string"].decode("latin-1"), keep_blank_values=True)
        table = next((table for table in tables_of(rules) if table.name == name), None)
        query = next((query for query in projector_of(rules).QUERIES if query.name == name), None)
        WHOLE.set(whole := wants_whole(form, arguments, of_table=bool(table)))
        if query and query.names:
            arguments = await read(partial(_spelled_arguments, query))
        elif table and not row:
            arguments = sized(form, await read(partial(_filters, table, arguments)), whole=whole)
        elif table and name == view_of(rules).players_table:
            player = await read(lambda visit: visit.player(tilde_decode(row)))
            path = f"/public/{name}/{tilde_encode(player) if player else row}{form and '.'}{form}"
            scope |= {"path": path, "raw_path": path.encode()}
        return scope | {"query_string": urlencode(arguments).encode()}


def _with_own_cookies(scope: Scope) -> Scope:
    """Datasette's reader of cookies fails on those of some other sites, and it needs no player's."""
    headers = MutableHeaders(raw=list(scope["headers"]))
    cookies = map(str.strip, ";".join(headers.getlist("cookie")).split(";"))
    del headers["cookie"]
    if own := "; ".join(filter(_OWN_COOKIE.fullmatch, cookies)):
        headers["cookie"] = own
    return {**scope, "headers": headers.raw}


def _translated(exception: Exception) -> Exception:
    """One of Datasette's refusals, with its status and what a visitor may be told."""
    if isinstance(exception, Base400 | DatasetteError) and exception.status == 404:
        return Missing()
    if isinstance(exception, Base400):
        return HTTPException(exception.status, str(exception))
    if not isinstance(exception, DatasetteError):
        return exception
    if exception.title == "SQL Interrupted":
        return HTTPException(exception.status, limits_in_words())
    return HTTPException(
        exception.status, exception.title if exception.message_is_html else exception.message
    )


def _metadata(name: str, rules_name: str) -> Json:
    tables: Json = {table.name: {"description": _(table.about)} for table in tables_of(rules_name)}
    tables |= {hidden: {"hidden": True} for hidden in waypoints.TABLE_NAMES}
    queries = {
        query.name: {"title": _(query.title), "sql": query.sql} for query in projector_of(rules_name).QUERIES
    }
    return {"title": name, "databases": {"public": {"tables": tables, "queries": queries}}}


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
