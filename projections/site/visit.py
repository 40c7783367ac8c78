"""What a page is given: the public tables at one instant, its address, and ways to link and to render."""

import sqlite3
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, TypeVar

from jinja2.runtime import Macro

from ledger.core.model import Json
from ledger.i18n import _, speaking
from ledger.i18n.naming import naming, shown
from ledger.names import spelled, suggesting
from projections.database.reader import Reader
from projections.drawing.banners import Banner, banners
from projections.drawing.cartographer import cartographer
from projections.drawing.poster import turn_name
from projections.site.addresses import Address
from projections.site.page import Missing, Page, pages_of
from projections.site.templating import environment, static_edition
from projections.view import view_of

_Made = TypeVar("_Made")

EXPORT = "export.jsonl"
CHRONICLE_PAGE = 40

# Free hosts limit files, in number and in size. Past this many entries, a published site tells each
# entry only in the chronicle, and zips its downloads.
_ENTRY_FILES = 2_000
_MOST_SHARED = 128  # results that a site keeps for its newest entry


class Site:
    """One campaign's pages and templates, and what its visits work out once."""

    def __init__(self, rules_name: str, pages: Iterable[Page] = (), templates: Sequence[Path] = ()) -> None:
        self.rules_name = rules_name
        self.pages = pages_of(rules_name, pages)
        self.templates = environment(view_of(rules_name).folder / "templates", *templates)
        self.kept: dict[tuple[str, str], Any] = {}
        # For the newest head and drawing, a slot for each key. An empty one is yet to be worked out.
        self.slots_at = lru_cache(1)(lambda *_state: lru_cache(_MOST_SHARED)(lambda *_key: list[Any]()))
        self.rendered: dict[object, tuple[object, str]] = {}  # by macro, what it was last given, and made
        self.words_at: Callable[[str], str | None] = lambda source: None  # a post's, by its address
        self.may_be_behind = False  # while a live site can't reach its ledger

    @cached_property
    def first_names(self) -> set[str]:
        """What a path of the live site may start with, up to a slash or a dot."""
        return {page.path.partition(".")[0] for page in self.pages} | {
            "-",
            "export",
            "join",
            "public",
            "static",
        }

    def page_at(self, address: Address) -> Page:
        named = address.name is not None
        return next(page for page in self.pages if (page.path, page.named) == (address.page, named))


class Visit(Reader):
    """One request for a page: a reader of the tables that also links and renders."""

    def __init__(
        self,
        site: Site,
        connection: sqlite3.Connection,
        address: Address,
        *,
        linked: set[Address] | None = None,
        origin: str = "",
        root: str = "/",
    ) -> None:
        """With `linked`, the page is for a static file, and each address that it links to is added there."""
        super().__init__(connection, site.kept)
        self.site = site
        self.address = address
        self.origin = origin  # the scheme and host, when they are known
        self.static = linked is not None
        self._linked = linked
        self._root = root if linked is None else "../" * address.file.count("/")

    @contextmanager
    def reading(self) -> Iterator[None]:
        """One view of the tables, whatever is written meanwhile, and the campaign's language."""
        self.connection.execute("BEGIN")
        try:
            with speaking(self.campaign["language"]), naming(self.names):
                yield
        finally:
            self.connection.execute("ROLLBACK")

    def shared(self, make: Callable[..., _Made], *arguments: Hashable) -> _Made:
        """`make(self, …)`, worked out once for each entry, for all pages and visitors. Don't change it.

        It may rest on the public tables alone: not on the time, a post's words or a player's secrets.
        If it holds links, give `file("")` among its arguments.
        """
        slot = self.site.slots_at(self.campaign["head"], self.picture)(make, *arguments)
        if not slot:
            slot.append(make(self, *arguments))
        made: _Made = slot[0]
        return made

    def shared_page(self, view: Callable[..., str], *facts: Hashable) -> str:
        """`view(self, *facts)`. Live and without arguments, it is made once for each entry."""
        if self.static or self.address.query:
            return view(self, *facts)
        return self.shared(_viewed, view, facts, self.absolute(self.address), self.site.may_be_behind)

    def reused(self, macro: Macro, *values: object, place: str = "") -> str:
        """`macro(*values)`, rendered again only when they change: an entry leaves most of a page alone.

        Beyond its values, it may rest only on the turn, the players, their seats and their names.
        A macro that serves in several places names each.
        """
        if self.static or self.address.query:
            return macro(*values)
        given = (
            values,
            self._root,
            self.banners,
            self.vacant,
            [self.campaign[column] for column in ("turn", "ended", "names", "language")],
        )
        last = self.site.rendered.get(key := (macro.name, place))
        if last is None or last[0] != given:
            last = self.site.rendered[key] = given, macro(*values)
        return last[1]

    def argument(self, key: str) -> str:
        return dict(self.address.query).get(key, "")

    def number(self, key: str) -> int | None:
        return whole_number(self.argument(key)) if self.argument(key) else None

    def named_row(self, table: str, key: str = "name", name: str | None = None) -> Json:
        """The row of that name, or else of the address's, without regard to case or accents."""
        name, sql = name or self.address.name or "", f"SELECT * FROM {table} WHERE {key} = ?"
        if table == self.view.players_table:
            name = self.named_player(name)
        row = self.row(sql, name) or self.row(
            sql, spelled(name, dict.fromkeys(self.column(f"SELECT {key} FROM {table}")))
        )
        if row is None:
            raise unknown(name, self.column(f"SELECT {key} FROM {table}"))
        return row

    def named_player(self, text: str) -> str:
        if (player := self.player(text)) is None:
            raise unknown(text, map(shown, self.banners))
        return player

    def link(self, page: str, name: object = None, /, **query: object) -> str:
        """The address of a page, as this one must write it. Empty arguments are left out."""
        pairs = tuple(sorted((key, str(value)) for key, value in query.items() if value not in (None, "")))
        return self._link_to(Address(page, None if name is None else str(name), pairs))

    def _link_to(self, address: Address) -> str:
        if self._linked is None:
            return self._root + address.url[1:]
        self._linked.add(address)
        return self._root + address.file

    def absolute(self, address: Address) -> str:
        """For use away from the site. Where the site's own address is unknown, it can only be relative."""
        if self.static:
            return f"{self.origin}/{address.file}" if self.origin else self._root + address.file
        return self.origin + self._root + address.url[1:]

    @property
    def own_address(self) -> str | None:
        """For a link's preview. None unless the page is public: another's address may be a password."""
        public = {(page.path, page.named) for page in self.site.pages if not page.is_personal}
        is_public = (self.address.page, self.address.name is not None) in public
        return self.absolute(self.address) if is_public else None

    def picture_address(self, entry: int | None = None) -> str:
        """For a link's preview. A live one names its entry, since chats keep a picture by its address."""
        query = () if self.static else (("at", str(entry or self.campaign["entries"])),)
        return self.absolute(Address("map.png", None, query))

    @cached_property
    def is_abridged(self) -> bool:
        """Whether this is the published site of a long campaign."""
        return self.static and self.campaign["entries"] > _ENTRY_FILES

    def download(self, name: str) -> str:
        """The address of the export, or of a published site's tables."""
        return self.file(f"{name}.zip" if self.is_abridged else name)

    def entry_link(self, n: int) -> str:
        return self.chronicle_link(n) if self.is_abridged else self.link("entry", n)

    def chronicle_link(self, n: int) -> str:
        page = Address("chronicle", None, (("upto", str(-(-n // CHRONICLE_PAGE) * CHRONICLE_PAGE)),))
        return f"{'' if page == self.address else self._link_to(page)}#entry-{n}"

    @cached_property
    def banners(self) -> dict[str, Banner]:
        return self.shared(_banners)

    @cached_property
    def vacant(self) -> list[str]:
        return self.column("SELECT player FROM vacancies")

    def player_link(self, name: str) -> str | None:
        return self.link(self.view.player_page, name) if name in self.banners else None

    def turn_name(self, turn: int) -> str:
        return turn_name(self, turn)

    def file(self, path: str) -> str:
        """The address of `static/NAME`, of the export, or of one of Datasette's pages."""
        if path.startswith("static/") and not self.static:
            path = path.replace("/", f"/{static_edition()}/", 1)
        return self._root + path

    def render(self, template: str, /, **values: object) -> str:
        shared = {"visit": self, "link": self.link, "file": self.file, "campaign": self.campaign}
        names = [f"{self.view.folder.name}/{template}", template]
        return self.site.templates.select_template(names).render(shared | values)

    @property
    def navigation(self) -> list[tuple[str, str, bool]]:
        """Each item's title and address, and whether it is this page."""
        return [
            (_(page.title), self.link(page.path), page.path == self.address.page)
            for page in self.site.pages
            if page.title
        ]


def _viewed(visit: Visit, view: Callable[..., str], facts: tuple[Hashable, ...], *_key: Hashable) -> str:
    return view(visit, *facts)


def _banners(visit: Visit) -> dict[str, Banner]:
    return banners(cartographer(visit).players())


def unknown(name: str, names: Iterable[str]) -> Missing:
    return Missing(suggesting(_("Nothing here is named “{name}”.", name=name), name[:200], names))


def whole_number(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 16):
        raise Missing(_("“{text}” is not a number.", text=text[:40]))
    return int(text)
