"""Whoever reads a page has no terminal, so a message that names a command has another wording there."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_is_for_a_page: ContextVar[bool] = ContextVar("is for a page", default=False)


@contextmanager
def writing_pages() -> Iterator[None]:
    token = _is_for_a_page.set(True)
    try:
        yield
    finally:
        _is_for_a_page.reset(token)


def terminal_or_page(in_a_terminal: str, on_a_page: str) -> str:
    return on_a_page if _is_for_a_page.get() else in_a_terminal
