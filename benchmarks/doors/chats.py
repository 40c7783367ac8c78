"""News for every player, which is queued and never sent, and the bot in the tests' simulated Discord."""

import asyncio
from contextlib import closing
from datetime import UTC, datetime
from functools import partial

from simcord._clock import Clock

from benchmarks.doors.feature import Feature, Features
from benchmarks.subject import Subject
from commands.news.book import AddressBook
from commands.news.gathering import gather
from tests.commands.discord.conftest import Seen, World
from tests.commands.inbox.board import Board


def news(subject: Subject) -> Features:
    book = AddressBook(subject.service)
    with closing(Board()) as board:
        for number, name in enumerate([None, *subject.players]):
            book.add(f"{board.address.replace('http', 'json')}/{number}", name)
        yield Feature("after an order", partial(gather, subject.service), subject.move_on)
        yield Feature("after a turn's end", partial(gather, subject.service), subject.end_turn)
        yield Feature("when nothing is new", partial(gather, subject.service))
        for address in book.all():
            book.remove(address)


def discord(subject: Subject) -> Features:
    clock = Clock()
    clock.advance((datetime.now(UTC) - clock.now()).total_seconds())
    with asyncio.Runner() as runner:
        world = World(runner, clock)
        player, *_others = world.begin(subject.folder, *subject.players)
        replies: list[Seen] = []

        def post() -> None:
            replies.append(player.post(subject.post()))

        def move_on() -> None:
            subject.move_on()
            world.go_round()

        def confirm() -> None:
            before, reply = subject.ledger.head(), replies.pop()
            player.press(reply, reply.labels[0])
            if subject.ledger.head() == before:
                raise SystemExit("The post was not recorded.")

        yield Feature("a post, and its reply", post, lambda: replies and confirm())
        yield Feature("its confirmation, and every player's news", confirm, post)
        for command in ("status", "map", "promises"):
            yield Feature(f"/{command}", partial(player.slash, command), move_on)
        yield Feature("every player's news, after an order", world.go_round, subject.move_on)
        yield Feature("the same after a turn's end, with the report", world.go_round, subject.end_turn)
        yield Feature("a round when nothing is new", world.go_round)
        runner.run(world.env.shutdown())
        world.stack.close()
