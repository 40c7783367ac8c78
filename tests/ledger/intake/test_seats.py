"""A seat is what a plain fold of its player's secrets gives, however it was worked out."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from random import Random

import pytest

from ledger.core.history import fold, voided_by
from ledger.core.seals import VOIDED
from ledger.intake.seats import seat_of
from ledger.options.seat import Seat
from tests.ledger.corrections.random_games import GAMES, played
from tests.ledger.store.test_snapshots import plain
from tests.offered import offered_from
from tests.support import Play

SECRET_PACT = "Bahamut: propose secret treaty Nightjar with Condottieri: peace"


def folded_seat(ledger, actor, upto):
    records = list(ledger.store.records(0, upto))
    voided = voided_by(record.line for record in records)
    whole, known = (fold(None, records, voided, private=True, player=each) for each in (None, actor))
    if not ledger.rules.RECALLS_ALL:
        ledger.rules.recall(known.state, whole.state, actor)
    return Seat(ledger.rules, known.state, actor)


def held_by(seat):
    """Without what others sealed in a voided entry, which nothing shows."""
    seals = [
        replace(seal, preimage=None) if seal.topic == VOIDED and seal.owner != seat.actor else seal
        for seal in seat.state.seals.select()
    ]
    return plain(vars(seat.state) | {"seals": seals, "_lexicons": None})


def readable_by(seat):
    return {seal.digest for seal in seat.state.seals.select() if seal.preimage}


def check_seat(ledger, actor, upto, *, with_offers=False):
    seat, folded = seat_of(ledger, actor, upto), folded_seat(ledger, actor, upto)
    assert held_by(seat) == held_by(folded)
    assert readable_by(seat) <= readable_by(folded)
    assert seat.state.dice.seed is None
    rules, public = ledger.rules, ledger.public_game(upto).state
    assert rules.closing(seat.state) == rules.closing(public)
    if rules.RECALLS_ALL:
        whole = ledger.game(upto).state
        assert rules.brief(seat.state, actor) == rules.brief(whole, actor)
        assert rules.awaited_on_page(seat.state) == rules.awaited_on_page(whole)
    if with_offers:
        assert offered_from(seat) == offered_from(folded)
    return seat


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.parametrize("game", GAMES)
def test_a_seat_is_the_plain_fold_through_secrets_voids_and_corrections(game, seed, monkeypatch):
    monkeypatch.setattr("ledger.store.snapshots.SNAPSHOT_EVERY", 7)
    random, secrets = Random(seed), set()

    def watch(play):
        if random.random() < 0.25:
            upto = max(play.ledger.head()[0] - random.choice([0, 0, 0, 1, 9]), 1)
            actor = random.choice(play.ledger.public_game(upto).state.players())
            secrets.update(
                readable_by(check_seat(play.ledger, actor, upto, with_offers=random.random() < 0.1))
            )

    play = played(game, seed, 100, watch=watch)
    assert secrets
    assert play.ledger.voided(play.ledger.head()[0])


def test_each_kind_of_a_nations_secret_reaches_those_who_may_know_it_and_goes_with_a_void():
    play = Play.example("first-war")
    play('referee: amend sealed_attacks to true because "fog"', "referee: end turn")
    first = play.ledger.head()[0] + 1
    play(SECRET_PACT, "Condottieri: sign Nightjar", "Bahamut: plan retreat below 37%")
    play("Souricette: secretly always abandon", "Bahamut: attack 8 with 6 elite")
    play("Souricette: propose secret treaty Owl with Condottieri: peace", "Condottieri: decline Owl")

    def counts():
        newest = play.ledger.head()[0]
        return [len(readable_by(check_seat(play.ledger, actor, newest))) for actor in actors]

    actors = "Bahamut", "Condottieri", "Souricette"
    assert counts() == [4, 4, 3]
    play.ledger.correct(first + 2, "Bahamut: plan retreat below 73%", because="a slip")
    counts()
    play.ledger.void("a slip", first)
    counts()
    assert not seat_of(play.ledger, "Condottieri").state.agreements.secret


def test_what_is_done_to_a_loaded_game_reaches_no_other():
    play = Play.example("first-war")
    play(SECRET_PACT)
    before = held_by(seat_of(play.ledger, "Bahamut"))
    for state in play.state, play.ledger.public_game().state, seat_of(play.ledger, "Bahamut").state:
        state.nations["Bahamut"].held.clear()
        for secret in state.agreements.secret.values():
            secret.agreement.signed_by.append("Condottieri")
    assert held_by(seat_of(play.ledger, "Bahamut")) == before


def test_players_share_one_unpacked_state_until_the_store_is_closed(monkeypatch):
    monkeypatch.setattr("ledger.store.snapshots.SNAPSHOT_EVERY", 2)
    play = Play.example("first-war")
    play(SECRET_PACT, "Bahamut: pay Souricette 5")
    Play.made.remove(play)
    ledger = play.ledger
    with ThreadPoolExecutor(3) as threads:
        seats = list(threads.map(lambda actor: seat_of(ledger, actor), play.state.players()))
    assert len({id(seat.state.board) for seat in seats}) == 1
    assert set(ledger.store.kept_games) == {"private", "public"}
    ledger.close()
    assert not ledger.store.kept_games
