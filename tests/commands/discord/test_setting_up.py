"""Making the bot, on the command line, the desk and a host."""

import asyncio
import re
import threading
from base64 import urlsafe_b64encode

import discord
import pytest
from simcord._dpy_internals import install_http
from simcord.http import FakeHTTPClient

from commands.discord import troubles
from commands.discord.client import Bot
from commands.discord.connection import Connection, invitation_link, keep_token
from commands.discord.running import Runner
from commands.inbox.inbox import Inbox
from commands.ticking import ticking
from tests.commands.desk.conftest import desk, open_desk  # noqa: F401
from tests.commands.discord.conftest import Person
from tests.commands.host.conftest import club, open_club  # noqa: F401
from tests.projections.site.conftest import serve_app  # noqa: F401

BOT = 1234567890123456789
SECRET = "made-up_for_these_tests_0123456789abcd"
TOKEN = f"{urlsafe_b64encode(str(BOT).encode()).decode().rstrip('=')}.GaBcDe.{SECRET}"


@pytest.fixture
def portal(world, monkeypatch):
    """What Discord says to any other client that signs in."""

    class Portal:
        has_intent, error = True, None

    async def login(client, token):
        if token != "simcord.fake.token":
            if Portal.error:
                raise Portal.error
            install_http(client, FakeHTTPClient(world.env.backend, asyncio.get_running_loop()))
        await original(client, token)

    original = discord.Client.login
    monkeypatch.setattr(discord.Client, "login", login)
    flags = property(
        lambda _client: discord.ApplicationFlags(gateway_message_content_limited=Portal.has_intent)
    )
    monkeypatch.setattr(discord.Client, "application_flags", flags)
    return Portal


@pytest.fixture
def tokens_run(monkeypatch):
    used = []
    monkeypatch.setattr(Runner, "use", lambda _runner, token: used.append(token))
    return used


def test_it_asks_for_the_permissions_that_it_checks():
    link = invitation_link(TOKEN)
    wanted = discord.Permissions(**dict.fromkeys(troubles.PERMISSIONS, True))
    assert f"client_id={BOT}&" in link and link.endswith(f"&permissions={wanted.value}")


def test_connect_and_status(world, war, portal, tmp_path):
    assert "no bot yet" in war("discord", "status").output
    assert "three parts" in war("discord", "connect", stdin="my-client-secret\n", status=1).output
    portal.error = discord.LoginFailure()
    assert "refuses the bot's token" in war("discord", "connect", stdin=TOKEN, status=1).output
    assert not war.json("discord", "status")["token"]

    portal.error = OSError()
    printed = war("discord", "connect", stdin=f' "Bot {TOKEN}" \n').output
    assert invitation_link(TOKEN) in printed and "can't be reached" in printed and SECRET not in printed
    portal.error, portal.has_intent = None, False
    assert "Message Content Intent" in war("discord", "status", status=1).output

    portal.has_intent = True
    world.open(war.folder)
    hidden = {world.server.default_role: discord.PermissionOverwrite(attach_files=False)}
    code = re.search(r"code:(\w+)", printed)[1]
    assert (
        "Attach Files"
        in world.referee.slash("connect", world.new_channel("a", overwrites=hidden), code=code).text
    )
    assert "orders channel of First war" in world.referee.slash("connect", code=code.upper()).text
    status = war.json("discord", "status")
    assert (status["bot"], status["channel"], status["troubles"]) == ("TestBot", "#orders (Club)", [])
    assert war.json("notify", "list") == []

    war("backup", tmp_path / "handed.backup")
    assert SECRET.encode() not in (tmp_path / "handed.backup").read_bytes()
    war("discord", "disconnect")
    assert not war.json("discord", "status")["token"] and not Connection(world.service.ledger).binding()


def test_a_code_works_once_for_an_hour_and_for_whoever_manages_the_channel(world, war):
    world.open(war.folder)
    code = world.new_code()
    assert "wrong" in world.referee.slash("connect", code="0123456789").text
    world.env.backend.commands[None][("connect", 1)]["default_member_permissions"] = None  # as a server may
    assert "manages this channel" in Person(world, "guest").slash("connect", code=code).text
    world.clock.advance(3600)
    assert "too old" in world.referee.slash("connect", code=code).text
    world.referee.slash("connect", code=(code := world.new_code()))
    assert "used" in world.referee.slash("connect", world.new_channel("other"), code=code).text
    assert Connection(world.service.ledger).binding().channel == world.channel.id


def test_the_desk_walks_through_it_and_never_shows_the_token(portal, tokens_run, desk):  # noqa: F811
    assert "Reset Token" in desk.get("discord")
    portal.error = discord.LoginFailure()
    assert "refuses the bot's token" in desk.send("discord", token=TOKEN)
    portal.error, portal.has_intent = None, False
    assert "may not read messages" in desk.send("discord", token=TOKEN)
    portal.has_intent = True
    assert "TestBot" in desk.send("discord", check="yes")
    assert "It works once" in desk.send("discord", code="yes") and f"client_id={BOT}" in desk.html
    assert SECRET not in desk.html + repr(desk.state.carried)
    assert "forgotten" in desk.send("discord", forget="yes")


@pytest.mark.parametrize(
    ("error", "has_intent", "words"),
    [(discord.LoginFailure(), True, "token"), (OSError(), True, "reached"), (None, False, "Intent")],
)
def test_the_running_bot_tells_why_it_cannot_start(world, war, portal, error, has_intent, words):
    world.begin(war.folder)
    portal.error, portal.has_intent, told = error, has_intent, threading.Event()
    world.service.warn = lambda trouble: (world.warnings.append(trouble), told.set())
    runner = Runner(world.directory, lambda trouble: None)
    runner.use(TOKEN)
    assert told.wait(30) and runner.is_behind(world.campaigns[0])
    runner.close()
    assert [words in each and SECRET not in each for each in world.warnings] == [True]


def test_a_desk_starts_its_bot_wakes_it_and_stops_it(world, war, portal, monkeypatch):
    world.begin(war.folder)
    keep_token(world.service.ledger.store.private.own, TOKEN)
    connected, woken = threading.Event(), threading.Event()

    async def connect(_bot):
        connected.set()
        await asyncio.Event().wait()

    async def attend(_bot, _served):
        woken.set()

    monkeypatch.setattr(Bot, "connect", connect)
    monkeypatch.setattr(Bot, "attend", attend)
    monkeypatch.setattr("commands.ticking.NEWS_SECONDS", 0.05)
    threads = set(threading.enumerate())
    with ticking(world.service, on_a_desk=True):
        assert connected.wait(30) and woken.wait(30)
    assert set(threading.enumerate()) <= threads and not world.warnings


def test_one_bot_serves_a_hosts_campaigns_and_keeps_them_apart(world, portal, tokens_run, club):  # noqa: F811
    def go_round():
        club.go_round()
        for served in world.campaigns:
            world.wake(served)

    def code_of(referee):
        referee.get("discord")
        referee.send("discord", code="yes")
        club.go_round()
        return re.search(r'id="code">(\w+)', referee.html)[1]

    def match(campaign, person):
        with campaign.in_use() as service:
            Inbox(service).match("discord", person.account, "someone", "Bahamut")
        go_round()

    anne, boris, keeper = club.referee("Anne", "first-war"), club.referee("Boris", "first-war"), club.keeper()
    assert "Ask its keeper" in anne.get("discord")
    keeper.get("discord")
    keeper.send("discord", token=TOKEN)
    club.go_round()
    anne.get("discord")
    anne.send("discord", forget="yes")
    club.go_round()
    assert tokens_run[-1] == TOKEN and SECRET not in anne.html + keeper.html

    first, second = (club.host.campaigns[name] for name in ("first-war", "first-war-2"))
    world.campaigns[:] = map(club.rounds.bot.served, (first, second))
    other, player = world.new_channel("other"), Person(world, "player")
    world.referee.slash("connect", code=code_of(anne))
    code = code_of(boris)
    assert "Another campaign" in world.referee.slash("connect", code=code).text
    world.referee.slash("connect", other, code=code)
    player.say("Hello")
    match(first, player)
    match(second, player)  # who has never written in its channel
    assert len(player.mail) == 1 and "Confirm" in player.whisper("I pay 1 to Souricette.").labels

    player.say("Hello", other)
    go_round()
    secret = player.tell("I pay 2 to Souricette.")
    asked = world.reply_to(secret)
    assert other.mention in asked.text and len(asked.labels) == 2
    choice = next(line[0] for line in asked.text.splitlines() if other.mention in line)
    player.press(asked, choice)
    player.press(world.reply_to(secret), "Confirm")
    assert (
        "Treasury 98" in player.slash("status", other).text and "Treasury 100" in player.slash("status").text
    )
    assert "Treasury 98" in player.press(player.slash_in_private("status")[0], choice).text
    assert f"{club.address}/first-war-2/join/" in player.slash("link", other).text

    world.campaigns[1].is_held = False  # another host has it
    assert world.reply_to(player.say("I pay 3 to Souricette.", other)) is None
    assert not world.act(player.member.slash(other, "status")).acknowledged
