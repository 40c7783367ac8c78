"""The bot's own thread, inside a desk or a host. It connects outwards, and opens no port."""

import asyncio
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from importlib.util import find_spec
from typing import TYPE_CHECKING

from commands.discord import troubles
from commands.discord.connection import token_in
from commands.discord.directory import Directory
from commands.discord.served import OnDesk, Served
from commands.service import Service

if TYPE_CHECKING:
    from commands.discord.client import Bot

_THREADS = 32  # a language model may keep one for minutes
_CLOCK_WAITS_SECONDS = 90


class Runner:
    def __init__(self, directory: Directory, warn: Callable[[str], None]) -> None:
        """`warn` is told of a trouble that is no campaign's own."""
        self._directory, self._warn, self._token = directory, warn, ""
        self._thread: threading.Thread | None = None
        self._loop: asyncio.AbstractEventLoop | None = None
        self._stop = asyncio.Event()
        self._bot: Bot | None = None
        self._behind_since: dict[Served, float] = {}

    def use(self, token: str) -> None:
        """Run with this token from now on. With none, stop."""
        if token == self._token:
            return
        if self._loop and self._thread:
            with suppress(RuntimeError):  # it has ended
                self._loop.call_soon_threadsafe(self._stop.set)
            self._thread.join()
        self._token, self._loop = token, None
        if token and not find_spec("discord"):
            self._warn(troubles.worded(troubles.NO_EXTRA))
        elif token:
            self._loop, self._stop = asyncio.new_event_loop(), asyncio.Event()
            self._thread = threading.Thread(
                target=copy_context().run, args=(self._run, self._loop), daemon=True
            )
            self._thread.start()

    def close(self) -> None:
        self.use("")

    def wake(self, served: Served) -> None:
        """From any thread: the campaign may have changed."""
        if (bot := self._bot) and (loop := self._loop):
            with suppress(RuntimeError):
                loop.call_soon_threadsafe(bot.dispatch, "change", served)

    def is_behind(self, served: Served) -> bool:
        """Whether it may yet find posts that the clock should wait for (K5). That lasts only a moment."""
        if (bot := self._bot) and bot.has_read(served):
            self._behind_since.pop(served, None)
            return False
        return (
            time.monotonic() - self._behind_since.setdefault(served, time.monotonic()) < _CLOCK_WAITS_SECONDS
        )

    def _run(self, loop: asyncio.AbstractEventLoop) -> None:
        loop.set_default_executor(ThreadPoolExecutor(_THREADS, "discord"))
        with asyncio.Runner(loop_factory=lambda: loop) as runner:  # which cancels what is left
            runner.run(self._until_stopped())

    async def _until_stopped(self) -> None:
        work = asyncio.create_task(self._keep_connected(self._token))
        await self._stop.wait()
        work.cancel()
        await asyncio.wait([work])

    async def _keep_connected(self, token: str) -> None:
        from commands.discord.checking import may_read
        from commands.discord.client import RETRY_SECONDS, Bot, tell_referees
        from commands.discord.sending import trouble_of

        told = None
        while told != troubles.TOKEN:
            try:
                async with Bot(self._directory) as self._bot:
                    await self._bot.login(token)
                    if may_read(self._bot):
                        await self._bot.connect()
                    trouble = troubles.DOWN if may_read(self._bot) else troubles.INTENT
            except Exception as error:
                trouble = trouble_of(error)
            finally:
                self._bot = None
            if trouble != told:
                self._warn(troubles.worded(told := trouble))
                await tell_referees(self._directory, trouble)
            await asyncio.sleep(RETRY_SECONDS)


class DesksBot:
    def __init__(self, service: Service) -> None:
        self._service, self._served = service, OnDesk(service)
        self._runner = Runner(Directory(lambda: [self._served]), service.warn)
        self.close = self._runner.close

    def is_behind(self) -> bool:
        return bool(self._served.listing.channel) and self._runner.is_behind(self._served)

    def go_round(self) -> None:
        if token := token_in(self._service.ledger.store.private.own):
            self._served.relist(self._service)
        self._runner.use(token)
        self._runner.wake(self._served)
