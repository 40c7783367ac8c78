"""A simulated Discord, with the real bot in it. Nothing here opens a socket."""

import asyncio
import json
from contextlib import ExitStack, closing
from typing import NamedTuple

import discord
import pytest
import simcord
from simcord._clock import Clock

from commands.discord.client import Bot
from commands.discord.connection import Binding, Connection
from commands.discord.directory import Directory
from commands.discord.served import OnDesk
from commands.inbox.inbox import Inbox
from commands.service import Service
from ledger.campaign import Ledger
from ledger.intake.message import Message


class Seen(NamedTuple):
    """A message of the bot's, as it was at one moment."""

    message: discord.Message
    text: str  # without Markdown's escapes
    labels: list[str]

    @classmethod
    def of(cls, message):
        labels = [button.label for row in message.components for button in row.children]
        return cls(message, message.content.replace("\\", "").replace("\xa0", " "), labels)


class Shown(list):
    """The answers to a press or a command."""

    @property
    def text(self):
        return "\n".join(each.text for each in self)


class Person:
    def __init__(self, world, name, member=None):
        self.world = world
        self.member = member or world.call(lambda: world.server.add_member(world.env.create_user(name)))
        self.user, self.account = self.member.user, str(self.member.id)

    def say(self, words, channel=None, **more):
        return self.world.act(self.member.send(channel or self.world.channel, words, **more))

    def post(self, words):
        """Returns the bot's reply."""
        return self.world.reply_to(self.say(words))

    def tell(self, words):
        return self.world.act(self.user.send_dm(words))

    def whisper(self, words):
        return self.world.reply_to(self.tell(words))

    @property
    def mail(self):
        return self.world.said(self.user.dm_channel)

    def card(self, label):
        """The one with a button that begins so."""
        (card,) = (each for each in self.mail if any(own.startswith(label) for own in each.labels))
        return card

    def press(self, seen, label):
        whole = next(each for each in seen.labels if each.startswith(label))
        return self._answers(self._at(seen).click(seen.message, label=whole), seen)

    def fill(self, seen, label, words):
        """Returns what the box opened with, and the answers."""
        box = self.world.act(self._at(seen).click(seen.message, label=label))
        opened = box.modal["components"][0]["component"].get("value", "")
        return opened, self._answers(self._at(seen).submit_modal(box, {"words": words}), seen)

    def slash(self, name, channel=None, **options):
        return self._answers(self.member.slash(channel or self.world.channel, name, **options))

    def slash_in_private(self, name, **options):
        return self._answers(self.user.slash(name, **options))

    def order(self, words):
        return self.press(self.post(words), "Confirm")

    def secret(self, words):
        return self.press(self.whisper(words), "Confirm")

    def _at(self, seen):
        return self.user if seen.message.channel.id == self.user.dm_channel.id else self.member

    def _answers(self, acting, source=None):
        result = self.world.act(acting)
        assert result.acknowledged
        found = [*filter(None, [result.response]), *result.followups]
        if source and result.followups:  # and not the message that was pressed
            found = result.followups
        assert all(each.ephemeral or each.channel_id == self.user.dm_channel.id for each in found)
        return Shown(Seen.of(each.message) for each in found)


class World:
    def __init__(self, runner, clock):
        self._runner, self.clock = runner, clock
        self.campaigns, self.warnings, self.stack = [], [], ExitStack()
        self.directory = Directory(lambda: self.campaigns)
        self.env = simcord.Env(Bot(self.directory), settle_timeout=20)
        self.env.backend.clock = clock
        runner.run(self.env.start())
        owner = self.call(lambda: self.env.create_user("referee"))
        self.server = self.call(lambda: self.env.create_guild("Club", owner=owner))
        self.channel = self.new_channel("orders")
        self.referee = Person(self, "", self.call(lambda: self.server.add_member(owner)))

    def act(self, acting):
        self.clock.advance(1)
        return self._runner.run(acting)

    def call(self, build):
        async def building():
            built = build()
            await self.env.settle()
            return built

        return self.act(building())

    def new_channel(self, name, **more):
        return self.call(lambda: self.server.create_text_channel(name, **more))

    def open(self, folder):
        self.folder = folder
        self.service = Service(self.stack.enter_context(closing(Ledger.open(folder))), self.warnings.append)
        self.campaigns = [OnDesk(self.service)]
        self.campaigns[0].relist(self.service)

    def begin(self, folder, *players):
        """Returns a person for each player, who has shown up in the channel and is matched."""
        self.open(folder)
        connection, now = Connection(self.service.ledger), self.env.backend.snowflake()
        connection.bind(connection.new_code(), Binding(self.server.id, self.channel.id, "#orders", now))
        people = [Person(self, player.lower()) for player in players]
        for person, player in zip(people, players, strict=True):
            connection.advance(f"user {person.account}", now)
            self.inbox.match("discord", person.account, player.lower(), player)
        self.go_round()
        return people

    def new_code(self):
        code = Connection(self.service.ledger).new_code()
        self.go_round()
        return code

    def go_round(self):
        """As the desk does, every few seconds."""
        self.campaigns[0].relist(self.service)
        self.wake(self.campaigns[0])

    def wake(self, served):
        self.dispatch("change", served)

    def dispatch(self, *event):
        def in_the_bots_own_time():
            with self.env._bot_scope():
                self.env.bot.dispatch(*event)

        self.call(in_the_bots_own_time)

    def kill(self):
        """Nothing of the bot or of the open campaign is left, and Discord goes on."""
        self.act(self.env.restart_bot(discord.Client(intents=discord.Intents(guilds=True))))
        self.stack.close()

    def start(self):
        self.open(self.folder)
        self.act(self.env.restart_bot(Bot(self.directory)))

    def rule(self, order):
        self.clock.advance(1)
        assert not self.service.record(Message(f"referee: {order}", is_deliberate=True)).outcome.refusal
        self.go_round()

    def said(self, channel=None):
        bot = self.env.backend.bot_user.id
        return [Seen.of(each) for each in (channel or self.channel).history() if each.author.id == bot]

    def replies_to(self, message):
        stored = self.env.backend.get_channel(message.channel.id)
        said = self.said(simcord.ChannelHandle(self.env, self.server if stored.guild_id else None, stored))
        return [
            each
            for each in said
            if each.message.reference and each.message.reference.message_id == message.id
        ]

    def reply_to(self, message):
        return next(reversed(self.replies_to(message)), None)

    @property
    def inbox(self):
        return Inbox(self.service)

    @property
    def entries(self):
        return [json.loads(line) for line in self.service.ledger.published()]

    @property
    def verbs(self):
        return [each["order"]["verb"] for each in self.entries[1:] if each["order"]["verb"] != "luck"]

    @property
    def public(self):
        return "\n".join(each.text + " ".join(each.labels) for each in self.said())


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    def refuse(*_arguments, **_options):
        pytest.fail("A test tried to reach Discord.")

    monkeypatch.setattr("aiohttp.ClientSession._request", refuse)


@pytest.fixture
def world(monkeypatch):
    clock = Clock()
    monkeypatch.setattr("ledger.core.entry.now", lambda: f"{clock.now():%Y-%m-%dT%H:%M:%SZ}")
    with asyncio.Runner() as runner:
        world = World(runner, clock)
        yield world
        runner.run(world.env.shutdown())
        world.stack.close()
    assert not world.env.errors


@pytest.fixture(autouse=True)
def no_hidden_fault(monkeypatch):
    faults = []
    for module in ("client", "interactions"):
        monkeypatch.setattr(f"commands.discord.{module}.explained", faults.append)
    yield faults
    for fault in faults:
        raise fault


@pytest.fixture
def nations(world, war):
    """Bahamut, Souricette and Condottieri, in the first war."""
    return world.begin(war.folder, "Bahamut", "Souricette", "Condottieri")
