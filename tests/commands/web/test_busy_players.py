"""One player's work holds up nobody else."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from commands.service import Service
from commands.web import limits

MORE_THAN_THE_THREADS = 45


@pytest.mark.parametrize(("step", "action"), [("preview", "preview"), ("record", "give")])
@pytest.mark.slow
def test_others_are_answered_while_a_players_requests_wait(site, monkeypatch, step, action):
    bahamut, souricette = site.player("Bahamut"), site.player("Souricette")
    form, begun, released, calls = bahamut.form(), threading.Event(), threading.Event(), []
    work = getattr(Service, step)

    def slow(service, message):
        if message.author == "Bahamut" and not released.is_set():
            calls.append(message)
            begun.set()
            released.wait()
        return work(service, message)

    monkeypatch.setattr(Service, step, slow)
    arrived = threading.Semaphore(0)
    monkeypatch.setattr(limits.RateLimit, "wait", lambda limit, caller: arrived.release() or 0)
    with ThreadPoolExecutor(MORE_THAN_THE_THREADS) as tabs:
        try:
            sent = [
                tabs.submit(bahamut.send, action, "pay Souricette 1", form, timeout=120)
                for _tab in range(MORE_THAN_THE_THREADS)
            ]
            assert begun.wait(60) and all(arrived.acquire(timeout=60) for _each in sent)
            assert "as entry 2" in souricette.give("pay Condottieri 5").words
            for path in ("/", "/public/nations", "/export.jsonl", "/play/head"):
                assert bahamut.get(path).status_code == 200
            assert len(calls) == 1
        finally:
            released.set()
    assert {each.result().status_code for each in sent} == {200}
    assert site.entries == 2 + (action == "give")
