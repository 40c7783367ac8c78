"""Discord and other web services, against a server on loopback."""

import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate

import pytest

from commands.news import start_sender
from commands.news.recipients import recipients_in

WEBHOOK = f"{'1' * 18}/{'t-_' * 22}"
DISCORD = f"https://discord.com/api/webhooks/{WEBHOOK}"
SPELLINGS = [
    DISCORD,
    f"{DISCORD}/",
    f"<{DISCORD}>",
    f"« {DISCORD} »",
    f"https://ptb.discord.com/api/webhooks/{WEBHOOK}",
    f"https://canary.discordapp.com/api/v10/webhooks/{WEBHOOK}/",
    f"discord.com/api/webhooks/{WEBHOOK}/github",
    f"{DISCORD}?wait=true",
    f"discord://{WEBHOOK}",
]


def contents(hook, path=WEBHOOK):
    return [body["content"] for where, body in hook.got if where == path]


def test_a_webhook_is_one_address_in_all_its_spellings(post, hook):
    for url in SPELLINGS:
        post.add(url)
        assert post.send(url) == [0] and post.chosen(url) == post.all()
    assert contents(hook) == SPELLINGS


def test_a_thread_is_an_address_of_its_own(post, hook):
    for query in ("", "?thread_id=42", "/?wait=true&thread_id=42", "?thread_id=43&wait=true"):
        post.add(DISCORD + query)
    assert post.send("one") == [0, 0, 0]
    assert [contents(hook, WEBHOOK + query) for query in ("", "?thread_id=42", "?thread_id=43")] == [
        ["one"]
    ] * 3


@pytest.mark.parametrize(
    "answer",
    [
        (429, {"Retry-After": "600"}, ""),
        (429, {}, '{"retry_after": 600.5}'),
        (429, {"Retry-After": "1"}, '{"parameters": {"retry_after": 600}}'),
        (503, {"Retry-After": formatdate(time.time() + 86400, usegmt=True)}, "[]"),
    ],
)
def test_a_pause_that_is_asked_for_is_kept(post, hook, monkeypatch, answer):
    hook.moods[WEBHOOK] = answer
    post.add(DISCORD)
    start = time.time()
    assert [post.send("one"), post.send(), post.send("two")] == [[1], [1], [2]]
    (address,) = post.all()
    assert len(hook.tries) == 1 and address.retry_at >= start + 600 and "a pause" in address.trouble
    hook.moods.clear()
    monkeypatch.setattr(time, "time", lambda: address.retry_at)
    assert post.send() == [0] and contents(hook) == ["one", "two"]


@pytest.mark.slow
def test_neither_a_tick_nor_a_test_breaks_a_pause(war, hook):
    hook.moods["busy"] = (429, {"Retry-After": "600"}, "")
    war("notify", "add", hook.url("busy"))
    war("order", "referee: end turn")
    assert "fewer messages" in war("tick").stderr
    assert "fewer messages" in war.json("notify", "test", status=1)[0]["trouble"]
    assert hook.tries == ["busy"]


def test_a_short_pause_between_parts_is_sat_out(post, hook):
    answers = [200, (429, {}, '{"retry_after": 0.01}'), 200, 200]
    hook.moods[WEBHOOK] = lambda body: answers.pop(0)
    post.add(DISCORD)
    assert post.send("one", "two", "three") == [0] and contents(hook) == ["one", "two", "three"]


def test_a_refused_message_is_told_and_lets_the_later_ones_by(post, hook):
    hook.moods[WEBHOOK] = lambda body: 400 if body["content"] == "two" else 200
    post.add(DISCORD)
    assert post.send("one", "two", "three") == post.send("four") == [1]
    assert contents(hook) == ["one", "three", "four"] and "refuses a message" in post.all()[0].trouble


def test_several_urls_in_one_are_several_addresses(post, hook):
    hook.moods["down"] = 500
    post.add(f"{hook.url('up')}, {hook.url('down')}?optional=yes&retry=3 {hook.url('up')}?rto=9")
    assert [post.send("one"), post.send("two")] == [[0, 1], [0, 2]]
    assert hook.texts("up") == ["one", "two"] and hook.tries.count("down") == 2


def test_each_target_of_another_service_is_an_address(post, hook):
    hook.moods[""] = lambda body: 404 if body["topic"] == "dead" else 200
    post.add(f"ntfy://127.0.0.1:{hook.server_port}/dead/alive?to=other&mode=private")
    post.send("one")
    assert sorted(post.send("two")) == [0, 0, 2]
    got = sorted((body["topic"], body["message"]) for _path, body in hook.got)
    assert got == [(topic, text) for topic in ("alive", "other") for text in ("one", "two")]
    assert len(recipients_in("tgram://123456789:abcdefg_hijklmnop/11/22?to=33,11")) == 3


def test_no_piece_of_a_long_message_comes_twice(post, hook, monkeypatch):
    monkeypatch.setattr("apprise.plugins.custom_json.NotifyJSON.body_maxlen", 10)
    hook.moods["sms"] = lambda body: 500 if "three" in body["message"] else 200
    post.add(hook.url("sms?overflow=split"))
    assert post.send("one two three four five") == [1]
    hook.moods.clear()
    assert post.send() == [0] and hook.texts("sms") == ["one two", "three four", "five"]


def test_many_services_that_hang_hold_up_no_other(post, hook):
    hook.moods |= {f"down{n}": "hang" for n in range(40)}
    post.add(" ".join(hook.url(path) for path in [*hook.moods, "up"]))
    with ThreadPoolExecutor() as sender:
        sending = sender.submit(post.send, "one")
        hook.wait_for(lambda: len(hook.tries) == 41)
        assert not any(address.trouble for address in post.outbox.addresses())
        hook.released.set()
    assert sending.result() == [1] * 40 + [0]


@pytest.mark.slow
def test_senders_that_overlap_send_each_message_once(war, hook):
    war("notify", "add", hook.url("all"))
    war("order", "referee: end turn")
    war("order", "referee: end turn")
    for sender in [start_sender(war.folder, "gather") for _ in range(3)]:
        sender.wait()
    assert len(hook.texts("all")) == len(set(hook.texts("all"))) == 2
