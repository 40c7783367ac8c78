"""The pages that wait for news of a campaign, under `serve` and under a host alike."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from random import uniform
from time import monotonic

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

WAIT_SECONDS = 50  # proxies give up on an answer after a minute


class OpenPages:
    def __init__(self, look_every: float = 1) -> None:
        """They look again whenever they are told to, and else every so many seconds."""
        self._look_every = look_every
        self._news: dict[object, asyncio.Event] = {}  # by campaign
        self._loop: asyncio.AbstractEventLoop | None = None
        self._is_stopping = False

    def tell(self, campaign: object = None) -> None:
        """From any thread: the campaign may have changed."""
        if self._loop and campaign in self._news:
            with suppress(RuntimeError):  # the server has stopped
                self._loop.call_soon_threadsafe(lambda: self._news.pop(campaign, asyncio.Event()).set())

    def stop(self) -> None:
        """Answer them all, so that the server needn't wait for them."""
        self._is_stopping = True
        for campaign in list(self._news):
            self.tell(campaign)

    async def answer(
        self, request: Request, look: Callable[[], Awaitable[str | None]], campaign: object = None
    ) -> Response:
        """The newest hash, once it is another than `after`. `look` gives it, or None without a seat."""
        self._loop = asyncio.get_running_loop()
        # Not all together, but in a batch each second: waking up costs more than an answer.
        until = int(monotonic() + WAIT_SECONDS * uniform(0.8, 1))
        head = request.query_params.get("after")
        while True:
            news, after, head = self._news.setdefault(campaign, asyncio.Event()), head, await look()
            is_due = not head or head != after or self._is_stopping or monotonic() >= until
            if is_due or await request.is_disconnected():
                break
            with suppress(TimeoutError):
                await asyncio.wait_for(news.wait(), min(self._look_every, until - monotonic()))
        return PlainTextResponse(head, 200 if head else 403, {"cache-control": "no-store"})
