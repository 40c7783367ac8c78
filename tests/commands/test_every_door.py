"""Whatever is resent, edited or killed at a door, each order applies once, for its author, in its turn."""

# ruff: noqa: F811 (fixtures of other folders)
import html
import random
import re
from contextlib import closing, suppress
from itertools import count

import httpx
import pytest

from commands.web import limits
from ledger import Ledger, read_entry
from ledger.store import Store
from tests.commands.desk.conftest import open_desk  # noqa: F401
from tests.commands.web.conftest import host, serve_app  # noqa: F401

PLAYERS = ["Bahamut", "Souricette", "Condottieri"]


class Killed(Exception):
    """The process ends here, and no code of the product's catches it."""


def text_of(words):
    return "\n".join(f'declare "{each}"' for each in words)


class Post:
    """Some orders of one player, shown on a door's page and perhaps sent."""

    lasts_beyond_its_turn = True  # a form's token does; an address or a file's digest doesn't

    def __init__(self, table, author, words):
        self.table, self.author, self.words, self.turn = table, author, words, table.turn
        self.source = table.random.choice(["", f"https://forum.example/p/{words[0]}"])
        self.is_recorded = False
        self.show(words)

    def show(self, words):
        """Also what Back and a new preview do."""


class AtTheCommandLine(Post):
    lasts_beyond_its_turn = False

    def send(self, words, how="once"):
        options = ["--source", self.source] * bool(self.source) + ["--added"] * (how == "added")
        command = self.table.random.choice([["submit", "-"], ["read", "-", "--record"]])
        with suppress(AssertionError):  # a refusal
            self.table.cli(*command, "--as", self.author, *options, stdin=text_of(words))


class AtTheDesk(Post):
    desk = None

    def show(self, words):
        desk, fields = self.table.desk, {"post": text_of(words), "author": self.author, "source": self.source}
        if self.desk is None:
            desk.get("./")
            if 'name="clear"' in desk.html:
                desk.send("post", clear="yes")
        else:  # Back, to a desk that may have been started again
            desk.get(f"./?draft={self.form[1]['draft']}")
        desk.send("post", **fields)
        self.desk, self.form, self.shown = desk, desk.form("post"), words

    def send(self, words, how="once"):
        if words != self.shown or self.desk is not self.table.desk:
            self.show(words)
        fields = {"post": text_of(words), "author": self.author, "source": self.source, "record": how}
        self.desk.client.post(self.form[0], data=self.form[1] | fields)


class OnAPhone(Post):
    form = None

    def show(self, words):
        phone = self.table.phones[self.author]
        self.first_form = (self.form and self.first_form) or phone.form()
        page = phone.request(
            "POST", "/play/send", data=self.first_form | {"action": "preview", "order": text_of(words)}
        )
        self.form, self.shown = phone.form_on(page), words
        assert all(f'declare "{each}"' in html.unescape(re.sub("<[^>]*>", "", page.text)) for each in words)

    def send(self, words, how="once"):
        if words != self.shown:
            self.show(words)
        button = {"action": "give"} if how == "once" else {"record": how}
        self.table.phones[self.author].request(
            "POST", "/play/send", data=self.form | {"order": text_of(words)} | button
        )


class Table:
    def __init__(self, seed, cli, host, open_desk, monkeypatch):
        self.random, self.cli, self.host, self.open_desk = random.Random(seed), cli, host, open_desk
        self.monkeypatch, self.numbers = monkeypatch, count()
        self.turn, self.posts, self.expected = 1, [], []
        self.desk = open_desk()
        self.phones = {player: host.player(player) for player in PLAYERS}

    def new_word(self):
        return f"order-{next(self.numbers)}"

    def pick(self, *, is_recorded=None):
        fit = [post for post in self.posts[-8:] if post.lasts_beyond_its_turn or post.turn == self.turn]
        fit = [post for post in fit if is_recorded in (None, post.is_recorded)]
        return self.random.choice(fit) if fit else None

    def expect(self, post):
        if not post.is_recorded and post.turn == self.turn:
            post.is_recorded = True
            self.expected += [(each, post.author, post.turn) for each in post.words]

    def write(self):
        door = self.random.choice([AtTheCommandLine, AtTheDesk, OnAPhone])
        words = [self.new_word() for _ in range(self.random.randint(1, 3))]
        self.posts.append(door(self, self.random.choice(PLAYERS), words))

    def send(self):
        if post := self.pick():
            if self.random.random() < 0.4:
                post.show(post.words)
            post.send(post.words)
            self.expect(post)

    def change(self):
        """With no key but its orders, an edit is known by those that it keeps."""
        post = self.pick(is_recorded=True)
        if post and (post.lasts_beyond_its_turn or post.source or post.words[1:]):
            edited = self.random.choice([[*post.words[:-1], self.new_word()], post.words[:-1]])
            post.send(edited or [self.new_word()], self.random.choice(["once", "added"]))

    def add(self):
        if (post := self.pick(is_recorded=True)) and post.turn == self.turn:
            post.words = [*post.words, self.new_word()]
            post.send(post.words)
            self.check()
            post.send(post.words, "added")
            self.expected.append((post.words[-1], post.author, post.turn))

    def kill(self):
        if not (post := self.pick(is_recorded=False)):
            return
        append, is_after = Store.append, self.random.random() < 0.7

        def dying(store, records):
            if is_after:
                append(store, records)
            raise Killed

        with self.monkeypatch.context() as patch, suppress(Killed, httpx.TransportError):
            patch.setattr(Store, "append", dying)
            post.send(post.words)
        if is_after:
            self.expect(post)
        self.restart()
        post.send(post.words)
        self.expect(post)

    def restart(self):
        self.desk, address = self.open_desk(), self.host.start().address
        for phone in self.phones.values():
            phone.client.base_url = address

    def end_turn(self):
        self.cli("order", "referee: end turn")
        self.turn += 1

    def check(self):
        with closing(Ledger.open(self.cli.folder)) as ledger:
            entries = [entry for entry in map(read_entry, ledger.published(1)) if entry.actor != "referee"]
        assert [(entry.order["text"], entry.actor, entry.turn) for entry in entries] == self.expected


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.slow
def test_each_order_applies_once_for_its_author_in_the_turn_that_was_shown(
    seed,
    war,
    host,
    open_desk,
    monkeypatch,
):
    monkeypatch.setattr(limits.RateLimit, "wait", lambda limit, caller: 0)
    table = Table(seed, war, host.start(), open_desk, monkeypatch)
    weights = {
        table.write: 8,
        table.send: 12,
        table.change: 5,
        table.add: 3,
        table.kill: 2,
        table.end_turn: 2,
    }
    for step in table.random.choices([*weights], [*weights.values()], k=90):
        step()
        table.check()
    assert len({type(post) for post in table.posts if post.is_recorded}) == 3
    war("verify")
