"""From the command line to a server on loopback, through the real sender."""

import socket
import stat
import sys
import threading
from contextlib import closing
from email import message_from_bytes, policy

import pytest

from commands.news.book import AddressBook
from commands.news.delivery import channel_of, deliver
from commands.news.gathering import gather
from commands.news.outbox import Outbox
from commands.news.troubles import trouble_in, worded
from commands.service import Service
from commands.ticking import ticking
from ledger import Ledger

ATTACK = "Bahamut: attack 8 with 6 elite"


def test_an_order_alone_sends_its_news(war, hook):
    war("notify", "add", hook.url("mouse"), "--for", "souricette")
    war("order", ATTACK)
    hook.wait_for(lambda: hook.texts("mouse"))
    war("tick")
    (text,) = hook.texts("mouse")
    assert "Bahamut attacks" in text and "defend or abandon 8" in text


@pytest.mark.long_sample
@pytest.mark.parametrize("mood", [500, 429, "hang"])
def test_a_failing_service_holds_up_nothing_and_gets_its_message_later(war, hook, mood):
    hook.moods["down"] = mood
    for path in ("down", "up"):
        war("notify", "add", hook.url(path) + "?rto=3", "--for", "Souricette")
    assert war("order", ATTACK).stderr == ""
    hook.wait_for(lambda: hook.texts("up") and war.json("notify", "list")[0]["trouble"])
    assert [each["waiting"] for each in war.json("notify", "list")] == [1, 0]
    del hook.moods["down"]
    war("tick")
    assert hook.texts("down") == hook.texts("up") and len(hook.texts("up")) == 1
    assert [(each["waiting"], each["trouble"]) for each in war.json("notify", "list")] == [(0, None)] * 2


@pytest.mark.slow
def test_a_slow_service_gets_its_message_once(war, hook):
    hook.moods["slow"] = "slow"
    war("notify", "add", hook.url("slow"))
    assert war.json("notify", "test")[0]["sent"]
    assert hook.tries == ["slow"]


@pytest.mark.parametrize(
    ("logged", "words"),
    [
        ('Sending email to "mouse@example.org" failed.', "refuses the message"),
        ("Failed to send to mouse: Not found., error=404.", "may have been deleted"),
        ("Failed to send to mouse: error=429.", "fewer messages"),
        ("Failed to send to mouse: error=503.", "out of order"),
        ("A Connection error occurred sending to mouse.", "doesn't answer"),
    ],
)
def test_a_failure_is_told_without_its_recipient(logged, words):
    told = worded(trouble_in([logged]))
    assert words in told and "mouse" not in told


def test_a_running_site_sends_what_was_written_without_it(war, hook):
    war("notify", "add", hook.url("mouse"), "--for", "Souricette")
    with closing(Ledger.open(war.folder)) as ledger:
        ledger.order(ATTACK)
        with ticking(Service(ledger)):
            hook.wait_for(lambda: hook.texts("mouse"))
    assert "defend or abandon 8" in hook.texts("mouse")[0]


def test_testing_says_which_address_fails_and_leaves_nothing_waiting(war, hook):
    hook.moods["down"] = 404
    war("notify", "add", hook.url("up"))
    war("notify", "add", hook.url("down"), "--for", "Bahamut")
    results = war.json("notify", "test", status=1)
    assert [each["sent"] for each in results] == [True, False] and "404" in results[1]["trouble"]
    assert "This is a test" in hook.texts("up")[0]
    assert [each["waiting"] for each in war.json("notify", "list")] == [0, 0]


def test_mail_has_a_subject_and_plain_text(war):
    mails = []

    def serve(listener):
        with listener.accept()[0] as client, client.makefile("rwb", 0) as talk:
            talk.write(b"220 here\r\n")
            for line in talk:
                if line.upper().startswith(b"DATA"):
                    talk.write(b"354 go on\r\n")
                    mails.append(b"".join(iter(talk.readline, b".\r\n")))
                talk.write(b"221 bye\r\n" if line.upper().startswith(b"QUIT") else b"250 ok\r\n")

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, args=(listener,), daemon=True).start()
        port = listener.getsockname()[1]
        war("notify", "add", f"mailto://127.0.0.1:{port}?from=referee@example.org&to=player@example.org")
        war("notify", "test")
    mail = message_from_bytes(mails[0], policy=policy.default)
    assert (mail["Subject"], mail.get_content_type()) == ("First war", "text/plain")
    assert "This is a test" in mail.get_content()


def test_an_address_stays_in_its_private_file(war, hook, tmp_path):
    printed = war("notify", "add", hook.url("s3cr3t-token")).output
    war("order", "referee: end turn")
    printed += war("tick").output + war("notify", "list").output + war("notify", "list", "--json").output
    war("backup", tmp_path / "saved.backup")
    holders = [path.name for path in tmp_path.rglob("*") if path.is_file() and b"s3cr3t" in path.read_bytes()]
    assert holders == ["ledger.db"] and "s3cr3t" not in printed
    assert stat.S_IMODE((war.folder / "ledger.db").stat().st_mode) == 0o600
    war("notify", "remove", hook.url("s3cr3t-token"))
    assert b"s3cr3t" not in (war.folder / "ledger.db").read_bytes()


@pytest.mark.parametrize(
    "url", ["", "player@example.org", "https://example.org/s3cr3t", "json://a/s3cr3t\nb"]
)
def test_what_is_no_address_is_refused_without_being_repeated(war, url):
    said = war("notify", "add", url, status=1).stderr
    assert "Discord webhook" in said and "s3cr3t" not in said
    assert war.json("notify", "list") == []


def test_addresses_are_added_once_and_removed_by_number_or_player(war, hook):
    for arguments in (["a"], ["a"], ["b", "--for", "Bahamut"], ["c", "--for", "referee"]):
        war("notify", "add", hook.url(arguments[0]), *arguments[1:])
    assert [each["actor"] for each in war.json("notify", "list")] == [None, "Bahamut", "referee"]
    war("notify", "remove", status=2)
    war("notify", "remove", "9", status=1)
    war("notify", "add", hook.url("d"), "--for", "Nobody", status=1)
    war("notify", "remove", "1")
    war("notify", "remove", "--for", "bahamut")
    assert [each["number"] for each in war.json("notify", "list")] == [3]


def test_a_discord_webhook_is_taken_as_copied_and_not_shown():
    assert channel_of(f"https://discord.com/api/webhooks/{'1' * 18}/{'t' * 68}") == (
        "Discord",
        "markdown",
        2000,
    )


def test_without_the_extra_the_refusal_names_it(war, hook, monkeypatch):
    monkeypatch.setitem(sys.modules, "apprise", None)
    assert "“notify”" in war("notify", "add", hook.url("a"), status=1).stderr


def test_discord_gets_a_players_text_with_no_mention(war, hook, monkeypatch):
    monkeypatch.setattr(
        "apprise.plugins.discord.NotifyDiscord.notify_url", hook.url("").replace("json", "http")
    )
    with closing(Ledger.open(war.folder)) as ledger:
        AddressBook(Service(ledger)).add(f"discord://{'1' * 18}/{'t' * 68}")
        ledger.order('Bahamut: declare "@everyone, see [this](https://example.org)"')
        ledger.order("referee: end turn")
        gather(Service(ledger))
        deliver(Outbox(ledger))  # here, where Discord's address is this test's server
        ((_path, payload),) = hook.got
        assert ledger.head()[1] in payload["content"]
    assert "@\u2060everyone, see \\[this\\]" in payload["content"] and "allow_mentions" not in payload
