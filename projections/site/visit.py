"""What a page is given: the public tables at one instant, its address, and ways to link and to render."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from ledger.i18n import _, speaking
from ledger.model import Json
from ledger.names import spelled
from projections.site.addresses import Address
from projections.site.pages import Missing, Page, pages_of
from projections.site.templating import environment

EXPORT = "export.jsonl"

_Kept = TypeVar("_Kept")


class Site:
    """One campaign's pages and templates, and what is worked out once from its first entry."""

    def __init__(self, rules_name: str, pages: Iterable[Page] = (), templates: Sequence[Path] = ()) -> None:
        self.rules_name = rules_name
        self.pages = pages_of(rules_name, pages)
        self.templates = environment(templates)
        self.kept: dict[tuple[str, str], Any] = {}

    def page_at(self, address: Address) -> Page:
        named = address.name is not None
        return next(page for page in self.pages if (page.path, page.named) == (address.page, named))


class Visit:
    def __init__(
        self,
        site: Site,
        connection: sqlite3.Connection,
        address: Address,
        *,
        linked: set[Address] | None = None,
        origin: str = "",
    ) -> None:
        """With `linked`, the page is for a static file, and each address that it links to is added there."""
        self.site = site
        self.connection = connection
        self.address = address
        self.origin = origin  # the scheme and host, when they are known
        self.static = linked is not None
        self._linked = linked
        self._root = "/" if linked is None else "../" * address.file.count("/")

    @contextmanager
    def reading(self) -> Iterator[None]:
        """One view of the tables, whatever is written meanwhile, and the campaign's language."""
        self.connection.execute("BEGIN")
        try:
            with speaking(self.campaign["language"]):
                yield
        finally:
            self.connection.execute("ROLLBACK")

    def rows(self, sql: str, *values: object) -> list[Json]:
        cursor = self.connection.execute(sql, values)
        names = [column[0] for column in cursor.description]
        return [dict(zip(names, row, strict=True)) for row in cursor]

    def row(self, sql: str, *values: object) -> Json | None:
        return next(iter(self.rows(sql, *values)), None)

    def column(self, sql: str, *values: object) -> list[Any]:
        return [row[0] for row in self.connection.execute(sql, values)]

    def value(self, sql: str, *values: object) -> Any:
        return next(iter(self.column(sql, *values)), None)

    @cached_property
    def campaign(self) -> Json:
        return self.rows("SELECT * FROM campaign")[0]

    def once(self, make: Callable[["Visit"], _Kept]) -> _Kept:
        """The result of a function that depends on the first entry alone."""
        key = f"{make.__module__}.{make.__qualname__}", self.value("SELECT hash FROM entries WHERE n = 1")
        if key not in self.site.kept:
            self.site.kept[key] = make(self)
        kept: _Kept = self.site.kept[key]
        return kept

    @property
    def setup(self) -> Json:
        """The resolved setup, as the first entry stores it."""
        return self.once(_setup)

    def argument(self, key: str) -> str:
        return dict(self.address.query).get(key, "")

    def number(self, key: str) -> int | None:
        return whole_number(self.argument(key)) if self.argument(key) else None

    def named_row(self, table: str, key: str = "name") -> Json:
        """The row that the address names, without regard to case or accents."""
        name, sql = self.address.name or "", f"SELECT * FROM {table} WHERE {key} = ?"
        row = self.row(sql, name) or self.row(
            sql, spelled(name, dict.fromkeys(self.column(f"SELECT {key} FROM {table}")))
        )
        if row is None:
            raise Missing(_("Nothing here is named “{name}”.", name=name))
        return row

    def link(self, page: str, name: object = None, /, **query: object) -> str:
        """The address of a page, as this one must write it. Empty arguments are left out."""
        pairs = tuple(sorted((key, str(value)) for key, value in query.items() if value not in (None, "")))
        address = Address(page, None if name is None else str(name), pairs)
        if self._linked is None:
            return address.url
        self._linked.add(address)
        return self._root + address.file

    def file(self, path: str) -> str:
        """The address of `static/NAME` or of the export."""
        return self._root + path

    def render(self, template: str, /, **values: object) -> str:
        shared = {"visit": self, "link": self.link, "file": self.file, "campaign": self.campaign}
        return self.site.templates.get_template(template).render(shared | values)

    @property
    def navigation(self) -> list[tuple[str, str, bool]]:
        """Each item's title and address, and whether it is this page."""
        return [
            (_(page.title), self.link(page.path), page.path == self.address.page)
            for page in self.site.pages
            if page.title
        ]


def whole_number(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 16):
        raise Missing(_("“{text}” is not a number.", text=text[:40]))
    return int(text)


def _setup(visit: Visit) -> Json:
    setup: Json = json.loads(visit.value("SELECT line FROM lines WHERE n = 1"))["events"][0]["setup"]
    return setup
