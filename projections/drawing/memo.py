"""Remembering what was drawn."""

from collections.abc import Callable, Hashable
from threading import RLock
from typing import Any, TypeVar

_Made = TypeVar("_Made")


class Memo:
    """The results that were last used. Unlike `lru_cache` it can be pickled, which an idle host does."""

    def __init__(self, most: int, results: dict[Hashable, Any] | None = None) -> None:
        self._most, self._results, self._lock = most, results or {}, RLock()

    def __reduce__(self) -> tuple[Any, ...]:
        with self._lock:
            return Memo, (self._most, dict(self._results))

    def of(self, key: Hashable, make: Callable[[], _Made]) -> _Made:
        """Pages that ask together wait for one result, rather than each make its own."""
        with self._lock:
            made: _Made | None = self._results.pop(key, None)
            self._results[key] = made = make() if made is None else made
            if len(self._results) > self._most:
                del self._results[next(iter(self._results))]
            return made
