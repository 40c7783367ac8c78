"""A host's guard on the addresses that referees give. Only stand-ins on loopback are ever connected to."""

import os
import socket
from contextlib import closing

import httpx
import pytest

from commands import outbound
from commands.news.book import AddressBook
from commands.news.delivery import service_at
from commands.service import Service
from ledger import Ledger
from ledger.errors import Refusal


@pytest.fixture(autouse=True)
def restricted(monkeypatch):
    for name in ("CAMPAIGN_HOST_ALLOWS", "no_proxy"):
        monkeypatch.setenv(name, "")  # so that it is put back
    monkeypatch.setattr(outbound, "_own_address_towards", lambda address: OWN[address.version])
    outbound.restrict()


OWN = {4: "8.8.4.4", 6: "2a01:e0a:1:2::7"}
PRIVATE = """127.0.0.1 0.0.0.0
10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1 ::1 :: fe80::1%1
fd00::1 fec0::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: ::10.0.0.1 8.8.4.4 2a01:e0a:1:2::8 localhost"""


def test_only_public_addresses_may_be_reached_unless_the_keeper_allows():
    assert [text for text in PRIVATE.split() if outbound.may_reach(text)] == []
    assert all(map(outbound.may_reach, ["8.8.8.8", "2a01:e0a:1:3::8", "64:ff9b::808:808"]))
    outbound.restrict(["syslog", "192.168.1.0/24"])
    assert [text for text in PRIVATE.split() if outbound.may_reach(text)] == ["192.168.1.1"]


def test_a_name_that_changes_after_its_check_is_stopped_as_it_connects(hook, monkeypatch):
    answers = iter(["8.8.8.8", "127.0.0.1"])
    found = lambda *_asked, **_how: [(2, 1, 6, "", (next(answers), hook.server_port))]  # noqa: E731
    monkeypatch.setattr(socket, "getaddrinfo", found)
    outbound.check_host("hook.example")
    with pytest.raises(httpx.ConnectError, match="private network"):
        httpx.post("http://hook.example/a", json={})
    assert hook.tries == []


def test_a_redirection_is_checked_too(hook):
    with socket.create_server(("127.0.0.2", 0)) as inner:
        hook.moods["a"] = (307, {"Location": f"http://127.0.0.2:{inner.getsockname()[1]}/"}, "")
        outbound.restrict(["127.0.0.1"])
        with pytest.raises(httpx.ConnectError, match="private network"):
            httpx.post(f"http://127.0.0.1:{hook.server_port}/a", json={}, follow_redirects=True)
    assert hook.tries == ["a"]


@pytest.mark.parametrize(
    "url",
    [
        "syslog://",
        "SYSLOG://user",
        "discord://1234567890/abcdefghij?Template=setup.json",
        "https://discord.com/api/webhooks/1234567890/abcdefghij?%74emplate=setup.json",
        "mailtos://a:b@example.org?pgppub=key.asc",
    ],
)
def test_a_service_that_touches_the_host_is_refused(url):
    with pytest.raises(Refusal, match="host's own files"):
        service_at(url)


def test_the_sender_is_restricted_as_its_host_is(hook, war):
    ledger = Ledger.open(war.folder)
    book = AddressBook(Service(ledger))
    with pytest.raises(Refusal, match="private network"):
        book.add(hook.url("a"))
    outbound.restrict(["127.0.0.1"])
    added = book.add(hook.url("a"))
    assert book.test(added)[0][1] is None
    outbound.restrict()
    assert "host's keeper" in book.test(added)[0][1]
    assert hook.tries == ["a"]
    assert os.environ["no_proxy"] == "*"
    ledger.close()


def test_a_command_in_a_hosted_folder_starts_a_restricted_sender(hook, war, monkeypatch):
    monkeypatch.delenv("CAMPAIGN_HOST_ALLOWS")
    (war.folder.parent / ".host").mkdir()
    with closing(Ledger.open(war.folder)) as ledger:
        book = AddressBook(Service(ledger))
        assert "host's keeper" in book.test(book.add(hook.url("a")))[0][1]
    assert hook.tries == []
