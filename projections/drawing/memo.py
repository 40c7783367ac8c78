"""Remembering what was drawn."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

_Made = TypeVar("_Made")


class Memo:
    """The results that were last used. Unlike `lru_cache` it can be pickled, which an idle host does."""

    def __init__(self, most: int) -> None:
        self._most, self._results = most, dict[Hashable, Any]()

    def of(self, key: Hashable, make: Callable[[], _Made]) -> _Made:
        made: _Made | None = self._results.pop(key, None)
        self._results[key] = made = make() if made is None else made
        for old in list(self._results)[: -self._most] if len(self._results) > self._most else ():
            self._results.pop(old, None)
        return made
