"""Whoever is tapping goes before the open pages that fetch the news by themselves."""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from time import monotonic

import anyio

_LULL_SECONDS = 0.05  # longer than a browser takes to ask for the receipt of its order
_MOST_SECONDS = 2.0  # that a page gives way for


class RightOfWay:
    """Python runs one thread at a time, so thirty pages that an order wakes would slow its own receipt."""

    def __init__(self) -> None:
        self._tapping, self._last_tap = 0, -_LULL_SECONDS
        self._one_at_a_time = anyio.Lock()

    @contextmanager
    def taken(self) -> Iterator[None]:
        self._tapping += 1
        try:
            yield
        finally:
            self._tapping, self._last_tap = self._tapping - 1, monotonic()

    @asynccontextmanager
    async def given(self) -> AsyncIterator[None]:
        until = monotonic() + _MOST_SECONDS
        async with self._one_at_a_time:
            while (now := monotonic()) < until and (self._tapping or now < self._last_tap + _LULL_SECONDS):
                await anyio.sleep(_LULL_SECONDS / 2)
            yield
