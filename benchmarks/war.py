"""What a crowded campaign's pages, picture and published site cost, with real processes and real HTTP."""

import asyncio
import html
import re
import sqlite3
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, closing
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter

import httpx

from benchmarks.browsers import PlayersPage, fetch, new_browser
from benchmarks.servers import Server, desk_of, site_of, started
from benchmarks.subject import Subject, subject_in
from benchmarks.timing import campaign, print_figure, print_ratio, print_size, python, run, typical

_ROUNDS = 9
_ORDERS_FOR_ALL = 3
_FORMS = 4
_PUBLIC_PAGES = ("/", "/map", "/promises")

_Work = Callable[[], Awaitable[object]]


def main(folder: Path) -> None:
    """It adds to the campaign."""
    with subject_in(folder) as subject:
        print(f"{len(subject.players)} players, {subject.ledger.head()[0]:,} entries", flush=True)
        _publishing(subject)
        _picture(subject)
        # Under another name than public.db, the project's plugin leaves Datasette alone.
        with closing(subject.service.tables()) as db, closing(sqlite3.connect(folder / "stock.db")) as copy:
            db.conn.backup(copy)
        datasette = python("-m", "datasette", folder / "stock.db", "--port", "0")
        with site_of(folder, "--players") as site, started(datasette, logs_its_address=True) as stock:
            asyncio.run(_pages(subject, site, f"{stock.address}/stock/promises"))
            with desk_of(folder) as desk:
                asyncio.run(_absent_player(subject, site, desk))
        with site_of(folder, "--players") as site:
            asyncio.run(_crowd(subject, site))


async def _seconds(work: _Work, clock: Callable[[], float] = perf_counter) -> float:
    start = clock()
    await work()
    return clock() - start


async def _pages(subject: Subject, site: Server, table: str) -> None:
    async with new_browser(0) as browser, new_browser(1) as others, new_browser(2) as visitor:
        await PlayersPage.opened(browser, site.address, subject.token(subject.players[0]))
        other = await PlayersPage.opened(others, site.address, subject.token(subject.players[1]))

        async def compare(what: str, page: _Work, target: float, before: _Work | None = None) -> None:
            ours, theirs = [], []
            for _round in range(1 + _ROUNDS):  # the first warms both up
                theirs.append(await _seconds(partial(fetch, visitor, table)))
                if before:
                    await before()
                ours.append(await _seconds(page))
            print_ratio(f"{what}, against Datasette", median(ours[1:]), median(theirs[1:]), target)

        async def move_on() -> None:
            subject.move_on()

        own = partial(fetch, browser, f"{site.address}/play")
        await compare("a player's page, first after an order", own, 1, move_on)
        await compare("the same after another's receipt", own, 1, lambda: other.give(subject.order(1)))
        for path in _PUBLIC_PAGES:
            page = partial(fetch, visitor, site.address + path)
            await compare(f"{path} again", page, 0.5)
            await compare(f"{path}, first after an order", page, 0.5, move_on)
        print_size("the player's page, before compression", len((await own()).content), 200, "KB")


async def _absent_player(subject: Subject, site: Server, desk: Server) -> None:
    """In processor time, each as the first request after an order."""
    async with new_browser(0) as browser:
        await PlayersPage.opened(browser, site.address, subject.token(player := subject.players[0]))

        async def costs(on_desk: str, on_site: str) -> tuple[float, float]:
            rounds = []
            for _round in range(5):
                subject.move_on()
                absent = await _seconds(partial(fetch, browser, f"{desk.address}/{on_desk}"), desk.seconds)
                own = await _seconds(partial(fetch, browser, f"{site.address}/{on_site}"), site.seconds)
                rounds.append((absent, own))
            return median(each[0] for each in rounds), median(each[1] for each in rounds)

        choices = f"answer?{httpx.QueryParams(player=player, unfold=1)}"
        print_ratio(
            "the desk's choices for an absent player, against their page", *await costs(choices, "play"), 1
        )
        page = (await fetch(browser, f"{desk.address}/{choices}")).text
        queries = [html.unescape(each) for each in re.findall(r'href="form(\?[^"]*)"', page)[:_FORMS]]
        forms = [await costs(f"form{query}", f"play{query}") for query in queries]
        absent, own = map(sum, zip(*forms, strict=True))
        print_ratio(f"{len(forms)} of the desk's forms, against the player's own", absent, own, 1)


async def _crowd(subject: Subject, site: Server) -> None:
    async with AsyncExitStack() as stack:
        tasks = await stack.enter_async_context(asyncio.TaskGroup())
        stack.callback(tasks.create_task(site.watch_memory()).cancel)
        pages = []
        for number, player in enumerate(subject.players):
            browser = await stack.enter_async_context(new_browser(number))
            pages.append(await PlayersPage.opened(browser, site.address, subject.token(player)))
            stack.callback(tasks.create_task(pages[-1].stay_open()).cancel)
        costs, delays = [], []
        for _round in range(_ORDERS_FOR_ALL):
            await asyncio.sleep(2)  # until every page has rested, and waits for news
            before, start = site.seconds(), perf_counter()
            await pages[0].give(subject.order())
            async with asyncio.timeout(300):
                while any(page.head != pages[0].head for page in pages):
                    await asyncio.sleep(0.02)
            costs.append(site.seconds() - before)
            delays.append(perf_counter() - start)
        for path in _PUBLIC_PAGES:
            await fetch(browser, site.address + path)
        await asyncio.sleep(0.2)  # for a last look at the memory
    shown = f"all show it after {median(delays):.2f} s"
    print_figure(
        f"processor time for one order with {len(pages)} open pages", f"{median(costs):.2f} s", detail=shown
    )
    print_size(f"peak memory with {len(pages)} players", site.peak_megabytes * 10**6, 300, "MB")


def _picture(subject: Subject) -> None:
    picture = subject.folder / "map.png"
    commands = (["map", "--png", picture], ["order", subject.line()])
    drawn, order = typical([campaign(subject.folder, *words) for words in commands], rounds=5)
    print_ratio("map --png, against order", drawn.seconds, order.seconds, 3)
    print_size("its picture", picture.stat().st_size, 1, "MB")


def _publishing(subject: Subject) -> None:
    out = subject.folder / "published"

    def publish() -> tuple[float, dict[Path, tuple[int, int]]]:
        seconds = run(campaign(subject.folder, "publish", out)).seconds
        files = {path: path.stat() for path in out.rglob("*") if path.is_file()}
        return seconds, {path: (facts.st_size, facts.st_mtime_ns) for path, facts in files.items()}

    seconds, before = publish()
    print_figure("publish", f"{seconds:.1f} s", "22 s", seconds <= 22, f"{len(before):,} files")
    print_size("the published site", sum(size for size, _time in before.values()), 29, "MB")
    for player in range(len(subject.players)):
        subject.ledger.order(subject.line(player))
    run(campaign(subject.folder, "order", "referee: end turn"))
    seconds, after = publish()
    written = [facts[0] for path, facts in after.items() if before.get(path) != facts]
    detail = f"{len(written):,} of {len(after):,} files, in {seconds:.1f} s"
    print_figure("what it writes after one more turn", f"{sum(written) / 10**6:.1f} MB", detail=detail)
