"""Giving the site to a Datasette that someone started by hand on a campaign's `public.db`."""

import logging
import sqlite3
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.routing import Mount
from starlette.types import ASGIApp, Receive, Scope, Send

from ledger.errors import Refusal
from ledger.i18n import _, speaking
from projections.database.read_only import reading
from projections.database.reader import Reader
from projections.database.record import tables_of
from projections.site.data_pages import DataPages
from projections.site.live import LiveSite, compressed
from projections.site.proxies import under_prefix
from projections.site.visit import Site

_SECRET_FILES = ("ledger.db", "invitations.db", "notify.db")

_warn = logging.getLogger(__name__).warning


def adopt(datasette: Any) -> None:
    """A `public.db` that is no campaign's is left alone."""
    public = Path(datasette.databases["public"].path or "").resolve()
    try:
        with closing(reading(public)) as connection:
            reader = Reader(connection)
            name, rules, language, _stamp = (
                reader.campaign[key] for key in ("name", "rules", "language", "built_by")
            )
            is_current = all(
                set(table.columns) <= set(reader.column("SELECT name FROM pragma_table_info(?)", table.name))
                for table in tables_of(rules)
            )
    except (sqlite3.Error, LookupError, Refusal):
        return
    with speaking(language):
        _withhold_secrets(datasette, public.parent)
        if is_current:
            data = datasette.campaign_data = DataPages(LiveSite(public, Site(rules)), name)
            datasette.campaign_site = partial(_site_around, data, datasette.setting("base_url"))
        else:
            _warn(_("{file} is from another version. For the site, run “campaign rebuild”.", file=public))


def _site_around(data: DataPages, root: str, datasette: ASGIApp) -> ASGIApp:
    live, data.apps[root] = data.live, datasette
    site = Starlette(
        routes=[*live.routes(), Mount("", data)], exception_handlers={HTTPException: live.apology}
    )

    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            await site(under_prefix(scope, root, live.site.first_names), receive, send)
        else:
            await datasette(scope, receive, send)

    return compressed(answer)


def _withhold_secrets(datasette: Any, folder: Path) -> None:
    """`datasette FOLDER` takes every database that it finds there."""
    secret = {folder / name for name in _SECRET_FILES}
    for name, database in datasette.databases.items():
        if database.path and Path(database.path).resolve() in secret:
            datasette.remove_database(name)
            _warn(_("{file} holds the campaign's secrets, so it is not served.", file=database.path))
