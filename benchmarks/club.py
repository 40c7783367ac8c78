"""What a host of 200 campaigns and 1,000 open pages costs. It reads /proc, so it needs Linux."""

import asyncio
import itertools
import os
import resource
import shutil
import time
from collections.abc import AsyncIterator
from contextlib import (
    AbstractContextManager,
    AsyncExitStack,
    asynccontextmanager,
    closing,
)
from datetime import UTC, datetime
from pathlib import Path
from statistics import median

from benchmarks.browsers import PlayersPage, RefereesDesk, new_browser
from benchmarks.campaigns import NATIONS
from benchmarks.processes import build
from benchmarks.servers import Server, started
from benchmarks.timing import campaign, print_figure, print_ratio, python, run
from commands.host.rounds import IDLE_SECONDS
from ledger.campaign import Ledger
from ledger.core.act import Command
from ledger.core.deadlines import Deadline
from ledger.intake.invitations import Invitations
from ledger.names import REFEREE

_ENTRIES = 1_000
_PLAYERS = NATIONS[:5]  # each has their page open
_ARRIVING_AT_ONCE = 2  # campaigns whose players are signing in
_DEADLINES = 5
_QUIET_SECONDS = 55  # in which every open page asks again
_ORDERS = 7  # in each of three rounds


def main(scratch: Path, count: int = 200) -> None:
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    (scratch := scratch / "club").mkdir()
    model = build(scratch, _ENTRIES).folder
    run(campaign(model, "order", "referee: clock every sunday 20:00 UTC auto grace 0 hours"))
    run(campaign(model, "order", "referee: deadline 2099-01-04 20:00"))
    links = {f"game-{n}": _copy(model, scratch / "full" / f"game-{n}") for n in range(count)}
    alone = _copy(model, scratch / "empty" / "game")
    with _hosted(scratch / "full") as full, _hosted(scratch / "empty") as empty:
        asyncio.run(_measure(full, scratch / "full", links, empty, alone))


def _copy(model: Path, folder: Path) -> dict[str, str]:
    """A campaign with a head, links and a key of its own. Returns its links' tokens."""
    shutil.copytree(model, folder)
    with closing(Ledger.open(folder)) as ledger:
        ledger.order(f'referee: declare "This is {folder.name}."')
        return {actor: Invitations(ledger).invite(actor) for actor in (*_PLAYERS, REFEREE)}


def _hosted(root: Path) -> AbstractContextManager[Server]:
    return started(python("-m", "commands", "host", root, "--port", "0"))


async def _open_campaigns(host: Server) -> int:
    async with new_browser(0) as browser:
        health = (await browser.get(f"{host.address}/-/health")).json()
    if health["faulty"]:
        raise SystemExit(f"The host is unwell: {health}")
    return int(health["open"])


async def _measure(
    full: Server, root: Path, links: dict[str, dict[str, str]], empty: Server, alone: dict[str, str]
) -> None:
    async with AsyncExitStack() as stack:
        tasks = await stack.enter_async_context(asyncio.TaskGroup())
        stack.callback(tasks.create_task(full.watch_memory()).cancel)
        pages: dict[str, list[PlayersPage]] = {}
        door = asyncio.Semaphore(_ARRIVING_AT_ONCE)

        async def arrive(site: str, tokens: dict[str, str], first: int) -> list[PlayersPage]:
            async with door:
                browsers = [
                    await stack.enter_async_context(new_browser(first + n)) for n in range(len(_PLAYERS))
                ]
                return [
                    await PlayersPage.opened(each, site, tokens[actor])
                    for each, actor in zip(browsers, _PLAYERS, strict=True)
                ]

        async def stay(name: str, first: int) -> None:
            pages[name] = await arrive(f"{full.address}/{name}", links[name], first)
            for page in pages[name]:
                stack.callback(tasks.create_task(page.stay_open()).cancel)

        on_empty = await arrive(f"{empty.address}/game", alone, 0)
        await asyncio.gather(*(stay(name, n * len(_PLAYERS)) for n, name in enumerate(links)))
        played, rebuilt, *others = links
        size = f"{len(links)} campaigns and {len(links) * len(_PLAYERS):,} pages"
        await _at_rest(full, root, {name: pages[name] for name in others[:_DEADLINES]}, size)
        browser = await stack.enter_async_context(new_browser(0))
        desk = await RefereesDesk.opened(browser, f"{full.address}/{rebuilt}", links[rebuilt][REFEREE])
        await _receipts(on_empty, pages[played], desk)
    peak = full.peak_megabytes
    print_figure(f"peak memory of a host of {size}", f"{peak:.0f} MB", "500 MB", peak < 500)


async def _at_rest(host: Server, root: Path, timed: dict[str, list[PlayersPage]], size: str) -> None:
    """Nobody plays until every campaign is closed. Then the deadlines of some fall, all at once."""
    deadline = int(time.time()) + IDLE_SECONDS + 10
    order = Command(REFEREE, Deadline(when=datetime.fromtimestamp(deadline, UTC).isoformat()))
    for name in timed:
        with closing(Ledger.open(root / name)) as ledger:
            ledger.give(lambda _game: order)
    await asyncio.sleep(deadline - 1 - _QUIET_SECONDS - time.time())
    before = host.seconds()
    await asyncio.sleep(_QUIET_SECONDS)
    share, still_open = (host.seconds() - before) / _QUIET_SECONDS, await _open_campaigns(host)
    print_figure(
        f"a core's share for {size} at rest", f"{share:.1%}", "10%", share < 0.1, f"{host.megabytes():.0f} MB"
    )
    print_figure("campaigns that are still open at rest", str(still_open), "0", not still_open)

    heads = {page: page.head for pages in timed.values() for page in pages}
    async with asyncio.timeout(120):
        while any(page.head == head for page, head in heads.items()):
            await asyncio.sleep(0.05)
    late = time.time() - deadline
    print_figure(
        f"{len(timed)} deadlines, until their open pages show the new turn",
        f"{late:.1f} s",
        "20 s",
        late < 20,
    )


async def _receipts(on_empty: list[PlayersPage], on_full: list[PlayersPage], desk: RefereesDesk) -> None:
    amounts = itertools.count(100)  # or an order would be taken for a repeat

    async def orders(pages: list[PlayersPage]) -> list[float]:
        seconds = []
        for n in range(_ORDERS):
            await asyncio.sleep(0.1)
            seconds.append(await pages[n % len(pages)].give(f"pay {NATIONS[-1]} {next(amounts)}"))
        return seconds

    empty, full, beside = [], [], []
    for _round in range(3):
        empty += await orders(on_empty)
        full += await orders(on_full)
        async with _rebuilding(desk):
            beside += await orders(on_full)
    print_ratio("an order's receipt against an empty host's", median(full), median(empty), 2)
    print_ratio("the same while another campaign is rebuilt", median(beside), median(empty), 2)


@asynccontextmanager
async def _rebuilding(desk: RefereesDesk) -> AsyncIterator[None]:
    async def repeat() -> None:
        while not is_over:
            await desk.rebuild()

    is_over, task = False, asyncio.create_task(repeat())
    yield
    is_over = True
    await task
