"""A site that has run through a whole game shows each player what one that has just started would."""

import asyncio
import re
from contextlib import closing, suppress
from random import Random

import httpx
import pytest

from commands.web import limits
from commands.web.app import application
from ledger.campaign import Ledger
from ledger.errors import Refusal
from ledger.intake.invitations import Links
from ledger.intake.seats import seat_of
from ledger.store.founding import found
from projections.own_page import own_page_of
from tests.ledger.corrections.random_games import GAMES, played

SIGNED = re.compile(r'(name="(?:csrftoken|form)" value|data-live)="[^"]*"')


class Site:
    """On a folder of its own, with another's entries so far."""

    def __init__(self, folder, source):
        found(folder, source.opened.name, source.store.records())
        self.ledger = Ledger.open(folder)
        self.app = application(self.ledger, players=True)

    async def seen_by(self, actor, spots):
        transport = httpx.ASGITransport(self.app)
        async with httpx.AsyncClient(transport=transport, base_url="http://site") as browser:
            await browser.post(f"/join/{Links(self.ledger.store).invite(actor)}")
            answers = [await browser.get("/play", params={"spot": spot}) for spot in spots]
        assert all(answer.status_code == 200 and 'id="here"' in answer.text for answer in answers)
        return [SIGNED.sub("", answer.text).splitlines() for answer in answers]

    def close(self):
        self.ledger.close()


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("game", GAMES)
def test_kept_pages_are_fresh_ones_through_voids_corrections_and_renamings(game, seed, tmp_path, monkeypatch):
    monkeypatch.setattr(limits.RateLimit, "wait", lambda limit, caller: 0)
    monkeypatch.setattr("ledger.store.snapshots.SNAPSHOT_EVERY", 7)
    random, running, compared = Random(seed), [], set()

    def watch(play):
        source, n = play.ledger, play.ledger.head()[0]
        if random.random() < 0.05:
            with suppress(Refusal):
                source.order(f"referee: rename {random.choice(play.state.players())} to Realm{n}")
        if not running:
            running.append(Site(tmp_path / "running", source))
        elif news := list(source.store.records(running[0].ledger.head()[0])):
            running[0].ledger.store.append(news)
        actor = random.choice(play.state.players())
        spots = random.sample(sorted(own_page_of(seat_of(source, actor)).spots()), 2)
        kept = runner.run(running[0].seen_by(actor, spots))
        if random.random() < 0.15 and n not in compared:
            compared.add(n)
            with closing(Site(tmp_path / str(n), source)) as fresh:
                assert kept == runner.run(fresh.seen_by(actor, spots))

    with asyncio.Runner() as runner:
        play = played(game, seed, 60, watch=watch)
    running[0].close()
    assert compared
    assert play.ledger.voided(play.ledger.head()[0])
