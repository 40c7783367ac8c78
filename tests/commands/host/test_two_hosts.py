"""Two hosts on one PostgreSQL server, behind a proxy that sends each request to the other."""

import re
import shutil
import subprocess
import sys
from contextlib import ExitStack, closing
from itertools import cycle
from secrets import token_hex

import httpx
import psycopg
import pytest

from commands.host.records import Limits, Records
from commands.inviting import set_public_address
from ledger.campaign import Ledger
from ledger.errors import Unavailable
from ledger.store.claims import Claims
from ledger.store.shelves import THREADS, Shelf
from tests.commands.desk.test_opening import sheets
from tests.commands.host.conftest import Browser
from tests.commands.news.conftest import hook  # noqa: F401
from tests.ledger.store.conftest import postgres  # noqa: F401

WAR = "first-war"
HOST_WITH_A_CALENDAR = """
import pathlib, runpy, sys
from ledger.core import entry
entry.now = pathlib.Path(sys.argv.pop(1)).read_text
runpy.run_module("commands", run_name="__main__")
"""


class Proxy(httpx.HTTPTransport):
    def __init__(self, *addresses):
        super().__init__(verify=False)
        self.serve(*addresses)

    def serve(self, *addresses):
        self._ports = cycle(httpx.URL(address).port for address in addresses)

    def handle_request(self, request):
        url = request.url.copy_with(port=next(self._ports))
        return super().handle_request(
            httpx.Request(
                request.method,
                url,
                headers=request.headers,
                stream=request.stream,
                extensions=request.extensions,
            )
        )

    def browser(self, link):
        return Browser(httpx.Client(transport=self, follow_redirects=True, timeout=60)).sign_in(link)


class Pair:
    def __init__(self, first, second, proxy):
        self.first, self.second, self.proxy, self.records = first, second, proxy, first.records
        set_public_address(self.records.links, first.address)
        self.go_round()

    def go_round(self):
        for club in (self.first, self.second) * 2:
            club.go_round()

    def referee(self, example="first-war"):
        anne = self.proxy.browser(self.records.new_link(self.records.add_referee("Anne")))
        if example:
            assert "entry 1" in anne.send("example", example=example)
        return anne

    def holders(self, name=WAR):
        return [club.rounds.holds(club.host.campaigns[name]) for club in (self.first, self.second)]


@pytest.fixture
def address(postgres):  # noqa: F811
    return f"{postgres}&application_name={token_hex(4)}"


@pytest.fixture
def pair(calendar, address, open_club):
    clubs = [open_club(name, address) for name in ("first", "second")]
    with Proxy(*(club.address for club in clubs)) as proxy:
        yield Pair(*clubs, proxy)


def connections(address, column="pid"):
    with psycopg.connect(address.rpartition("&")[0], autocommit=True) as connection:
        sql = f"SELECT {column} FROM pg_stat_activity WHERE application_name = %s"
        return connection.execute(sql, [address.rpartition("=")[2]]).fetchall()


def both(browser, address):
    """What each host shows."""
    return [browser.get(address) for _host in range(2)]


def test_a_game_is_played_through_either_host_with_no_round_between(pair):
    anne = pair.referee()
    anne.get("players")
    anne.send("players", invite="Bahamut")
    bahamut = pair.proxy.browser(anne.link())
    _address, fields = bahamut.form(f"/{WAR}/play/send")
    for _twice in range(2):
        given = bahamut.client.post(
            bahamut.url, data=fields | {"action": "give", "order": "pay Souricette 5"}
        )
        assert "entry 2" in given.text
        bahamut.status("play/head")
    assert "entry 3" in anne.order('declare "Hear ye"')
    assert len({bahamut.client.get(bahamut.url.join("play/head")).text for _host in range(2)}) == 1

    anne.get("players")
    anne.send("players", revoke="Bahamut")
    assert [bahamut.status("play/head") for _host in range(2)] == [403, 403]
    anne.send("settings", language="fr")
    assert all("Joueurs" in page for page in both(anne, "players"))
    pair.records.links.revoke(*pair.records.referees())
    assert [anne.status("players") for _host in range(2)] == [403, 403]


def test_uploaded_files_follow_the_referee_from_host_to_host(pair):
    anne = pair.referee(example=None)
    armies = dict(file for _field, file in sheets())["armees.csv"]
    anne.get("start")
    anne.send("start", sheets(armees=armies.replace(b";9;", b";many;")), rules="nations", turn="20")
    anne.get(anne.url)
    assert "All is in order" in anne.send("draft", [("sheets", ("armees.csv", armies))])
    anne.get(anne.url)
    assert "entry 1" in anne.send("draft", open="yes")
    anne.get("revise")
    anne.send("revise", because="prices", tables="[units.basic]\ncost = 12")
    anne.get(anne.url)
    assert "entry 2" in anne.send("revise", record="yes")


def test_a_restore_or_a_removal_on_one_host_holds_on_the_other_at_once(pair):
    anne = pair.referee()
    backup = anne.client.get(anne.url.join("backup")).content
    anne.order('declare "Hear ye"')
    anne.get("files")
    anne.send("backup", files={"backup": backup})
    anne.get(anne.url)
    assert "The backup is restored" in anne.send("restoring")
    assert [anne.client.get(anne.url.join("backup")).content for _host in range(2)] == [backup] * 2
    assert all("Before a restore, up to entry 2" in page for page in both(anne, "files"))
    pair.go_round()
    assert pair.holders().count(True) == 1

    anne.get("online")
    anne.send("online", remove="yes", sure="yes")
    assert [anne.status(f"/{WAR}/") for _host in range(2)] == [404, 404]
    pair.go_round()
    assert (pair.records.campaigns(), list(pair.first.root.parent.glob("*/.host/backups/[!.]*"))) == ({}, [])

    anne.get("/-/referee/start")
    anne.send("restore", files={"backup": backup})
    for page in both(anne, anne.url):
        assert "ready to play on here" in page


@pytest.mark.parametrize("is_on_server", [False, True])
def test_a_folder_that_is_added_to_one_host_is_served_by_both(pair, cli, address, is_on_server):
    cli.folder = pair.second.root / "mer"
    cli("new", cli.folder, "--example", WAR, *["--store", address] * is_on_server)
    head = cli.json("order", "Bahamut: pay Souricette 5")["head"]
    link = cli.json("invite", "Bahamut", "--url", f"{pair.first.address}/mer")["link"]
    pair.go_round()
    bahamut = pair.proxy.browser(link)
    assert [bahamut.client.get(bahamut.url.join("play/head")).text for _host in range(2)] == [head] * 2
    assert pair.holders("mer").count(True) == 1
    assert [each.fault for club in (pair.first, pair.second) for each in club.host.campaigns.values()] == [
        ""
    ] * 2
    cli("verify")


def test_a_namesake_or_a_restore_on_a_newcomer_replaces_nothing(pair, cli, address, open_club, tmp_path):
    pair.referee()
    pair.go_round()
    record = pair.records.campaign(WAR)
    cli("new", tmp_path / "third" / WAR, "--example", WAR)
    third = open_club("third", address)
    for _round in range(2):
        third.go_round()
    cli("host", tmp_path / "fourth", "--store", address, "--restore", pair.first.root)
    assert (pair.records.campaign(WAR), third.host.campaigns[WAR].stream) == (record, record.stream)
    assert len(list(third.root.glob(f".host/namesakes/{WAR}-*/ledger.db"))) == 1

    shutil.copytree(pair.first.root / ".host/backups", tmp_path / "copy")
    pair.first.host.remove(pair.first.host.campaigns[WAR])
    cli("host", pair.first.root, "--restore", tmp_path / "copy")
    pair.go_round()
    assert pair.second.host.campaigns[WAR].stream == pair.records.campaign(WAR).stream != record.stream


def test_one_host_runs_the_clock_whatever_befalls_the_connections(pair, address, calendar, monkeypatch):
    anne = pair.referee()
    anne.order("clock every sunday 20:00 UTC auto")
    anne.order("deadline 2027-03-21 20:00")
    pair.go_round()
    assert pair.holders() == [True, False]
    pair.first.host.campaigns[WAR].note("The clock is stuck.")
    assert all("The clock is stuck." in page for page in both(anne, "./"))
    anne.send("settings", dismiss="yes")
    assert not any("The clock is stuck." in page for page in both(anne, "./"))

    connections(address, "pg_terminate_backend(pid, 5000)")
    pair.second.go_round()
    pair.first.go_round()
    assert pair.holders() == [False, True]
    with monkeypatch.context() as away, pytest.raises(Unavailable):
        away.setenv("PGPASSWORD", "not yet")
        pair.second.rounds._claims._connection.close()
        pair.second.go_round()
    assert pair.holders() == [False, False]
    calendar.at("03-21T20:00")
    pair.go_round()
    assert (pair.holders(), pair.records.campaign(WAR).turn) == ([True, False], 2)
    assert all("Turn 1, at its end" in page for page in both(anne, "files"))

    damaged = pair.first.host.campaigns[WAR]
    damaged.close_if_idle(0)
    (damaged.folder / "ledger.db").write_bytes(b"noise" * 999)
    calendar.at("03-28T20:00")
    pair.go_round()
    assert pair.records.campaign(WAR).turn == 3
    stream = pair.records.campaign(WAR).stream
    pair.first.host.mend(damaged)
    assert pair.first.host.campaigns[WAR].stream == stream


def test_a_thread_that_is_followed_on_one_host_wakes_the_other(pair):
    pair.referee()
    pair.go_round()
    before = pair.records.marks()
    with pair.second.host.campaigns[WAR].in_use() as service:
        Shelf(service.ledger.store.private.shared, THREADS).put("https://forum.example/1", "{}")
    assert pair.records.marks() != before


def test_a_silent_host_loses_its_locks(address, monkeypatch, hook):  # noqa: F811
    monkeypatch.setattr("ledger.store.claims.SILENT_SECONDS", 1)
    streams = {token_hex(6) for _campaign in range(200)}
    with closing(Claims(address)) as frozen, closing(Claims(address)) as other:
        assert frozen.renew(streams) == streams
        hook.wait_for(lambda: other.renew(streams) == streams)


def test_open_campaigns_share_their_connections(cli, address):
    cli("new", cli.folder, "--example", WAR, "--store", address)
    with ExitStack() as stack:
        ledgers = [stack.enter_context(closing(Ledger.open(cli.folder))) for _campaign in range(20)]
        assert {ledger.head()[0] for ledger in ledgers} == {1}
        assert len(connections(address)) < 10


def test_killing_the_host_that_runs_a_campaign_loses_nothing(address, hook, tmp_path, calendar):  # noqa: F811
    def start(name):
        command = [sys.executable, "-c", HOST_WITH_A_CALENDAR, now, "host", tmp_path / name, "--port", "0"]
        host = stack.enter_context(
            subprocess.Popen([*command, "--store", address], stdout=subprocess.PIPE, text=True)
        )
        stack.callback(host.kill)
        return host, re.search(r"http://\S+(?=/)", host.stdout.readline())[0]

    def reports():
        return re.findall(r"report on turn (\d)", " ".join(hook.texts("all")))

    def end_turn(moment, turn):
        calendar.at(moment)
        (tmp_path / "next").write_text(calendar.now)
        (tmp_path / "next").replace(now)
        hook.wait_for(lambda: str(turn) in reports())
        hook.wait_for(lambda: not records.tables.read("SELECT 1 FROM campaign_messages"))

    (now := tmp_path / "now").write_text(calendar.now)
    with ExitStack() as stack:
        records = stack.enter_context(closing(Records(tmp_path / "first", address)))
        records.set_limits(Limits(allowed=["127.0.0.1"]))
        first, at_first = start("first")
        proxy = stack.enter_context(Proxy(at_first))
        anne = proxy.browser(records.new_link(records.add_referee("Anne")))
        anne.send("example", example=WAR)
        anne.order("clock every sunday 20:00 UTC auto")
        _second, at_second = start("second")
        proxy.serve(at_first, at_second)
        anne.get("news")
        anne.send("news", url=hook.url("all"))
        anne.order('declare "Hear ye"')

        end_turn("03-21T20:00", 1)
        first.kill()
        first.wait()
        proxy.serve(at_second)
        end_turn("03-28T20:00", 2)
        assert "Hear ye" in anne.get("history")
        export = anne.client.get(anne.url.join("export")).text
    assert (reports(), export.count('"turn.ended"')) == (["1", "2"], 2)
