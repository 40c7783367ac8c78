"""Long lists, newest first, a page at a time. A page costs the same wherever it is."""

from collections.abc import Mapping
from typing import NamedTuple

from ledger.core.model import Json
from projections.site.visit import Visit

_BEYOND = 2**62


class PageOfRows(NamedTuple):
    rows: list[Json]
    newer: str | None
    older: str | None


def page_of_rows(visit: Visit, table: str, where: Mapping[str, str], size: int) -> PageOfRows:
    """The rows up to the address's `upto`. `where` holds columns, which are also the address's arguments."""
    upto = visit.number("upto")
    test = "".join(f"{column} = ? AND " for column in where)
    # Published pages count from the oldest row, so that they stay as they are. The first takes the rest.
    count = f"SELECT count(*) FROM {table} WHERE {test} 1"
    first = size + (visit.value(count, *where.values()) % size if visit.static else 0)
    shown = size if upto else first
    rows = visit.rows(
        f"SELECT rowid AS place, * FROM {table} WHERE {test} rowid <= ? ORDER BY rowid DESC LIMIT ?",
        *where.values(),
        upto or _BEYOND,
        shown + 1,
    )
    above = visit.column(
        f"SELECT rowid FROM {table} WHERE {test} rowid > ? ORDER BY rowid LIMIT ?",
        *where.values(),
        upto or _BEYOND,
        first + 1,
    )

    def link(place: int | None) -> str:
        return visit.link(visit.address.page, visit.address.name, **where, upto=place)

    newer = link(above[size - 1] if len(above) > first else None) if above else None
    return PageOfRows(rows[:shown], newer, link(rows[shown]["place"]) if len(rows) > shown else None)


def filters(visit: Visit, *columns: str) -> dict[str, str]:
    return {column: visit.argument(column) for column in columns if visit.argument(column)}
