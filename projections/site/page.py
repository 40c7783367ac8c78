"""Declaring a page, and finding those of a game."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib import import_module
from pkgutil import iter_modules
from typing import Any, NamedTuple

from projections.view import view_of

HTML = "text/html; charset=utf-8"


class File(NamedTuple):
    """What a page gives instead of text."""

    data: bytes
    media_type: str
    is_lasting: bool = False  # its address never gives anything else


@dataclass(frozen=True)
class Page:
    """`publish` writes every page that has no name, and every one that those link to."""

    path: str  # without its slash
    view: Callable[[Any], str | File]  # of a Visit
    title: str | None = None  # untranslated; a page with one is in the navigation
    rank: int = 50  # its place there
    named: bool = False  # at /path/NAME
    content_type: str = HTML
    is_personal: bool = False  # it differs with who is signed in


class Missing(Exception):
    """There is no such page. The message is for the visitor."""


def pages_of(rules_name: str, more: Iterable[Page] = ()) -> list[Page]:
    """The site's, the game's and `more`. Of two at one address, the later counts."""
    view, shared = view_of(rules_name), import_module("projections.site.pages")
    modules = [import_module(f"{shared.__name__}.{found.name}") for found in iter_modules(shared.__path__)]
    declared = [page for module in (*modules, view.pages) for page in getattr(module, "PAGES", ())]
    pages = {(page.path, page.named): page for page in (*declared, *more)}
    return sorted(pages.values(), key=lambda page: page.rank)
