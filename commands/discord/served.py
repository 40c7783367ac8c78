"""A campaign as the bot sees it, on a desk or on a host."""

import asyncio
import json
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from typing import Any, TypeVar

from commands.discord.accounts import players_of
from commands.discord.connection import Connection
from commands.service import Service
from ledger.campaign import Ledger
from ledger.i18n import speaking
from ledger.i18n.terminal import writing_pages

_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Listing:
    """All that it takes to find a message's campaign without opening any."""

    title: str = ""
    language: str = "en"
    server: int = 0
    channel: int = 0
    accounts: list[str] = field(default_factory=list)
    code: str = ""  # the digest of one that may bind a channel


def listing_of(ledger: Ledger) -> str:
    """As it is stored. Empty for a campaign that doesn't use Discord."""
    connection, opened = Connection(ledger), ledger.opened
    binding, code = connection.binding(), connection.live_code()
    where = (binding.server, binding.channel, list(players_of(ledger))) if binding else (0, 0, [])
    return json.dumps(asdict(Listing(opened.name, opened.language, *where, code))) if binding or code else ""


@lru_cache(1024)
def _read(stored: str) -> Listing:
    return Listing(**json.loads(stored or "{}"))


class Served:
    name = ""  # of its folder on a host
    is_held = True  # by this process, and not by another host

    def in_use(self) -> AbstractContextManager[Service]:
        raise NotImplementedError

    def stored_listing(self) -> str:
        raise NotImplementedError

    def relist(self, service: Service) -> None:
        raise NotImplementedError

    def note_visit(self) -> None:
        """A player is here, so more will come soon."""

    @property
    def listing(self) -> Listing:
        return _read(self.stored_listing())

    async def do(self, job: Callable[..., _Result], *arguments: Any) -> _Result:
        """In a thread, and in the campaign's language. The job gets its service first."""

        def run() -> _Result:
            with self.in_use() as service, speaking(service.ledger.opened.language), writing_pages():
                return job(service, *arguments)

        return await asyncio.to_thread(run)


class OnDesk(Served):
    def __init__(self, service: Service) -> None:
        self._service, self._listing = service, ""

    def in_use(self) -> AbstractContextManager[Service]:
        return nullcontext(self._service)

    def stored_listing(self) -> str:
        return self._listing

    def relist(self, service: Service) -> None:
        self._listing = listing_of(service.ledger)
