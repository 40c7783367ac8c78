import random

import pytest

from ledger.intake.seats import seat_of
from ledger.options.offering import offers, plain_form
from tests.offered import check_twins, give_offered, orders_from
from tests.support import Play

SECRET_PACT = "Bahamut: propose secret treaty Nightjar with Condottieri: peace"


def labels(play, actor):
    return [offer.label for offer in offers(seat_of(play.ledger, actor))]


def test_a_seat_holds_no_seed_and_only_his_own_secrets():
    play = Play.example("first-war")
    play(SECRET_PACT, "Condottieri: sign Nightjar", "Bahamut: plan retreat below 37%")
    for actor, readable in {"Bahamut": 3, "Condottieri": 2, "Souricette": 0}.items():
        state = seat_of(play.ledger, actor).state
        assert state.dice.seed is None
        assert sum(bool(seal.preimage) for seal in state.seals.select()) == readable
        assert play.ledger.rules.brief(state, actor) == play.ledger.rules.brief(play.state, actor)


def test_a_secret_proposal_is_offered_to_its_parties_alone():
    play, twin = Play.example("first-war"), Play.example("first-war")
    play(SECRET_PACT)
    twin('Bahamut: propose secret treaty Owl with Condottieri: Bahamut swears to Condottieri "Soon"')
    assert {"Sign", "Decline"} <= set(labels(play, "Condottieri"))
    assert "Sign" not in labels(play, "Souricette")
    check_twins(play.ledger, twin.ledger, "Souricette")
    with pytest.raises(AssertionError):
        check_twins(play.ledger, twin.ledger, "Condottieri")


@pytest.mark.parametrize("example", ["first-war", "the-ford", "the-chapel"])
def test_every_order_has_a_form_from_its_class(example):
    play = Play.example(example)
    for order in play.ledger.rules.orders.values():
        if order.GIVEN_BY != "referee":
            required = {name for name, field in order.model_fields.items() if field.is_required()}
            assert required <= set(plain_form(order, play.state).fields)


@pytest.mark.parametrize("seed", range(2))
def test_what_is_offered_on_agreements_is_accepted(seed):
    play, rng = Play.example("first-war"), random.Random(seed)
    given = set()
    for step in range(40):
        seat = seat_of(play.ledger, rng.choice(play.state.players()))
        about = [offer for offer in offers(seat) if offer.group == "Agreements" or offer.about]
        about = [offer for offer in about if offer.label == "Sign"] or about
        order = rng.choice(orders_from(rng.choice(about), rng, 2))
        give_offered(play.ledger, seat.actor, order)
        given.add(order.VERB)
        if step % 15 == 14:
            play("referee: end turn")
    assert {"propose", "sign", "waive"} <= given
