"""Datasette's CSV and JSON, made whole or marked as cut. By itself, it stops at a page in silence."""

from typing import Any

from datasette.renderer import json_renderer

from ledger.core.model import Json
from projections.site.bounded import PAGE_ROWS

Arguments = list[tuple[str, str]]

_BARE_SHAPES = ("array", "arrayfirst", "object")  # JSON with no place to say that it is cut


def wants_whole(form: str, arguments: Arguments, *, of_table: bool) -> bool:
    """Whether the answer could not show a cut. Whoever gives a table's `_size` asks for one page."""
    given = dict(reversed(arguments))  # Datasette takes the first of a name
    is_bare = form == "csv" or (form == "json" and given.get("_shape") in _BARE_SHAPES)
    return is_bare and not (of_table and given.get("_size", "").isdigit())


def sized(form: str, arguments: Arguments, *, whole: bool) -> Arguments:
    """A table's arguments, with as many rows as are wanted. CSV comes a page at a time, to the last."""
    if not whole:
        return [(key, str(PAGE_ROWS) if (key, text) == ("_size", "max") else text) for key, text in arguments]
    others = [(key, text) for key, text in arguments if key not in ("_size", "_next", "_stream")]
    return others + ([("_size", str(PAGE_ROWS)), ("_stream", "on")] if form == "csv" else [("_size", "max")])


def marked_json(args: Any, data: Json, view_name: str) -> Any:
    """Datasette says `"truncated": false` of a table's page that others follow."""
    return json_renderer(args, data | {"truncated": True} if data.get("next") else data, view_name)
