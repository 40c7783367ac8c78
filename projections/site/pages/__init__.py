"""The site's pages. Each module here lists its own in `PAGES`, and is found by being here."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING

from ledger.registry import PACKAGES

if TYPE_CHECKING:
    from projections.site.visit import Visit

HTML = "text/html; charset=utf-8"


@dataclass(frozen=True)
class Page:
    """`publish` writes every page that has no name, and every one that those link to."""

    path: str  # without its slash
    view: Callable[["Visit"], str]
    title: str | None = None  # untranslated; a page with one is in the navigation
    rank: int = 50  # its place there
    named: bool = False  # at /path/NAME
    games: tuple[str, ...] = ()  # every game by default
    content_type: str = HTML


class Missing(Exception):
    """There is no such page. The message is for the visitor."""


@cache
def _declared() -> list[Page]:
    names = [f"{__name__}.{found.name}" for found in iter_modules(__path__)]
    names += [f"projections.{package}.pages" for package in PACKAGES.values()]
    modules = map(import_module, [*names, "projections.nations.battle_pages"])
    return [page for module in modules for page in getattr(module, "PAGES", ())]


def pages_of(rules_name: str, more: Iterable[Page] = ()) -> list[Page]:
    pages = [page for page in (*_declared(), *more) if not page.games or rules_name in page.games]
    return sorted(pages, key=lambda page: page.rank)
