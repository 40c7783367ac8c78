"""The site, the player's page, the desk and the feeds, over HTTP. Each page is the first after an order."""

import asyncio
import html
import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from urllib.parse import quote, urlencode

import httpx

from benchmarks.browsers import PlayersPage, fetch, hidden_fields, new_browser
from benchmarks.doors.feature import Feature, Features
from benchmarks.servers import Server, desk_of, site_of
from benchmarks.subject import Subject
from commands.forum.following import Forum
from commands.inbox.inbox import Inbox
from commands.inbox.rounds import take_in_posts
from ledger.core import entry
from tests.commands.inbox.board import Board

_NAMED_PAGES = ("nation", "side", "agreement", "battle", "troop", "token", "unit", "entry")
_POSTS = 10  # that a forum brings at once


@dataclass
class _Tab:
    subject: Subject
    server: Server
    runner: asyncio.Runner
    browser: httpx.AsyncClient
    page: str = ""  # the last that it got

    def get(self, path: str) -> str:
        self.page = self.runner.run(fetch(self.browser, f"{self.server.address}/{path}")).text
        return self.page

    def send(self, action: str, **fields: str) -> None:
        """The form of the last page."""
        form = hidden_fields(self.page, f'action="{action}') | fields
        answer = self.runner.run(self.browser.post(f"{self.server.address}/{action}", data=form))
        self.page = answer.raise_for_status().text

    def record(self, action: str, **fields: str) -> None:
        before = self.subject.ledger.head()
        self.send(action, **fields)
        if self.subject.ledger.head() == before:
            raise SystemExit(f"The form “{action}” recorded nothing.")

    def link(self, pattern: str) -> str | None:
        found = re.search(f'href="[./]*({pattern}[^"#]*)', self.page)
        return found and html.unescape(found[1])

    def showing(self, name: str, path: str) -> Feature:
        return Feature(name, partial(self.get, path), self.subject.move_on, self.server)


@contextmanager
def _tab(subject: Subject, starting: AbstractContextManager[Server]) -> Iterator[_Tab]:
    with starting as server, asyncio.Runner() as runner:
        yield _Tab(subject, server, runner, browser := new_browser(0))
        runner.run(browser.aclose())


def site(subject: Subject) -> Features:
    with _tab(subject, site_of(subject.folder)) as tab:
        links: dict[str, str] = {}
        yield tab.showing("/", "")
        home = tab.page
        for path in (
            "",
            "map",
            "promises",
            "battles",
            "troops",
            "tokens",
            "score",
            "chronicle",
            "rules",
            "verify",
        ):
            if path and re.search(f'href="[./]*{path}"', home):
                yield tab.showing(f"/{path}", path)
            links = {kind: link for kind in _NAMED_PAGES if (link := tab.link(f"{kind}/"))} | links
        for kind, link in links.items():
            yield tab.showing(f"/{kind}/…", link)
        yield tab.showing("a search of the chronicle", f"chronicle?q={quote(subject.players[0])}")
        yield tab.showing("/map.png", "map.png")
        yield tab.showing("a table in Datasette", "public/entries")


def players_page(subject: Subject) -> Features:
    with _tab(subject, site_of(subject.folder, "--players")) as tab:
        run, server = tab.runner.run, tab.server
        page = run(PlayersPage.opened(tab.browser, server.address, subject.token(subject.players[0])))
        yield tab.showing("the page", "play")
        yield Feature("an open page's news", lambda: run(page.update()), subject.move_on, server)
        yield tab.showing("a tap on the map", f"play/parts?{urlencode({'spot': subject.spot(), 'have': ''})}")
        yield tab.showing("a form", f"play?{urlencode({'offer': subject.form()})}")
        yield Feature(
            "the page, an order and its receipt", lambda: run(page.give(subject.order())), None, server
        )


def desk(subject: Subject) -> Features:
    player = subject.players[0]
    pages = {
        "the first page": "",
        "the history": "history",
        "the report": "report",
        "the report's map": "map.png",
        "the players": "players",
        "the clock": "clock",
        "the rulings": "rulings",
        "the form of an adjustment": "ruling?verb=adjust",
        "a brief": f"brief?{urlencode({'player': player})}",
        "an absent player's choices": f"answer?{urlencode({'player': player, 'unfold': 1})}",
        "their form": f"form?{urlencode({'player': player, 'offer': subject.form()})}",
        "the files": "files",
    }
    if subject.game == "nations":
        pages |= {
            "the treasuries": "treasuries",
            "the prices": "prices",
            "the preview of a turn's end": "end",
        }
    with _tab(subject, desk_of(subject.folder)) as tab:

        def paste() -> None:
            fields.update(post=subject.post(), author=player)
            tab.send("post", **fields)

        def open_void() -> None:
            subject.move_on()
            tab.get("void")

        fields: dict[str, str] = {}
        for name, path in pages.items():
            yield tab.showing(name, path)
        for feature in (
            Feature("read a post", paste, partial(tab.get, "")),
            Feature("record it", lambda: tab.record("post", record="once", **fields), paste),
            Feature("void", partial(tab.record, "void", because="a slip"), open_void),
            Feature(
                "the preview of a correction",
                lambda: tab.get(f"correct?strike=1&entry={subject.ledger.head()[0]}"),
                subject.move_on,
            ),
        ):
            yield feature._replace(server=tab.server)


def feeds(subject: Subject) -> Features:
    with _tab(subject, site_of(subject.folder)) as tab:
        yield tab.showing("/feed.atom", "feed.atom")
    inbox, forum = Inbox(subject.service), Forum(subject.service)
    for player in subject.players:
        inbox.match("forum", player, player, player)
    with closing(Board()) as board:

        def post() -> None:
            for number in range(_POSTS):
                author = number % len(subject.players)
                board.post(subject.players[author], subject.post(author).replace("\n", "<br>"), entry.now())

        def fetch_posts() -> None:
            take_in_posts(subject.service, now_all=True)

        def record() -> None:
            if not inbox.record_ready({each.number: each.stamp for each in inbox.waiting()}):
                raise SystemExit("No post was ready.")

        def empty_and_post() -> None:
            if inbox.waiting():
                record()
            post()

        post()
        thread = forum.follow(board.thread)
        fetch_posts()
        yield Feature(f"fetch and read {_POSTS} posts", fetch_posts, empty_and_post)
        yield Feature("a round that brings nothing", fetch_posts, subject.move_on)
        with _tab(subject, desk_of(subject.folder)) as tab:
            yield tab.showing("the desk's inbox, with them", "inbox")
        yield Feature("record them", record, lambda: (empty_and_post(), fetch_posts()))
        forum.threads.remove(thread)
