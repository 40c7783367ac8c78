"""What each side is offered on his page."""

import random

import pytest

from ledger.intake.seats import seat_of
from ledger.options.offering import offers
from ledger.rules.civil_war.deploying import Place
from ledger.rules.civil_war.game import RULES
from ledger.rules.civil_war.moving import Move
from tests.ledger.rules.civil_war.tabletop import HEDGE, KEY, SETUP, begun, defending, opened, placed
from tests.offered import check_offers, check_twins, give_offered
from tests.support import Play

SIDES = ("Relief", "Rebels")
OWN_VERBS = {
    verb
    for verb, order in RULES.orders.items()
    if order.GIVEN_BY != "referee" and order.__module__.startswith("ledger.rules.civil_war")
}


def offered(play, actor):
    found = offers(seat_of(play.ledger, actor))
    return {offer.label: offer for offer in found if verb_of(offer) in OWN_VERBS}


def verb_of(offer):
    return (offer.order if hasattr(offer, "order") else offer.phrase).VERB


def on_cards(play, actor):
    return [label for label, offer in offered(play, actor).items() if offer.about]


def values(field):
    return [option.value for option in field.options]


def play_at_random(play, rng):
    """To the end, by offers alone. Returns the verbs that were given."""
    given = set()
    while not play.state.ended:
        tried = [(side, *pair) for side in SIDES for pair in check_offers(play.ledger, side, rng, samples=1)]
        for owed in RULES.awaited(play.state)[:1]:
            assert any(offer.about for side, offer, _order in tried if side == owed.actor), owed
        tried = [(side, order) for side, _offer, order in tried if order.VERB in OWN_VERBS]
        verbs = sorted({order.VERB for _side, order in tried})
        verb = rng.choice([verb for verb in verbs if verb not in given | {"end turn"}] or verbs)
        give_offered(play.ledger, *rng.choice([pair for pair in tried if verb == pair[1].VERB]))
        given.add(verb)
    assert play.audit().first_bad is None
    return given


def test_offers_alone_end_a_short_game():
    assert "end turn" in play_at_random(opened(rounds=1, scenery=HEDGE), random.Random(0))


@pytest.mark.slow
def test_every_offer_is_accepted_and_offers_alone_end_a_game():
    given = set()
    for seed in range(4):
        play = opened(rounds=2, measured=seed != 1, scenery=HEDGE, kind=("building", "ruin")[seed % 2])
        given |= play_at_random(play, random.Random(seed))
    assert given == OWN_VERBS


@pytest.mark.parametrize("measured", [True, False])
def test_twins_with_other_keys_and_origins_offer_the_attacker_the_same(measured):
    other = {**KEY, 1: "civilians", 2: "Snipers", 4: "decoy", 5: "Militants"}
    twins = [placed(key, measured=measured) for key in (KEY, other)]
    steps = [
        ["Relief: deploy Alpha" + " at 30 38" * measured] * 2,
        ["Relief: deploy Bravo" + " at 46 2" * measured] * 2,
        ["Rebels: allow losses on 1"] * 2,
        ["Relief: shoot 3 with Bravo"] * 2,
        ["Rebels: pass"] * 2,
        ["Relief: end turn"] * 2,
        ["Rebels: snipe Alpha from 1", "Rebels: snipe Alpha from 2"],
        ["Rebels: shift 5" + " to 14 38" * measured] * 2,
        ["Relief: pass"] * 2,
        ["Rebels: end turn"] * 2,
    ]
    for orders in steps:
        check_twins(*(twin.ledger for twin in twins), "Relief")
        for twin, order in zip(twins, orders, strict=True):
            twin(order)
    check_twins(*(twin.ledger for twin in twins), "Relief")
    with pytest.raises(AssertionError):
        check_twins(*(twin.ledger for twin in twins), "Rebels")


def test_c14_while_the_trap_is_awaited_only_its_answers_are_offered():
    play = begun()
    play("Relief: shoot 3 with Bravo")
    assert not offered(play, "Relief")
    trap, let_pass = offered(play, "Rebels").values()
    assert trap.about == let_pass.about
    assert "Bravo loses 1 to 3 models" in trap.consequence and "2 of your 2" in trap.consequence
    play("Rebels: pass")
    assert on_cards(play, "Relief") == ["Enter its losses", "Roll its hits"]
    assert offered(play, "Relief")["Enter its losses"].fixed == {"target": 3, "by": "Bravo"}
    play("Relief: losses 1 on 3 by Bravo")
    assert on_cards(play, "Relief") == ["Move a unit", "Fire blind", "End my turn"]


def test_c7_a_hidden_shot_s_losses_name_no_unit():
    play = defending(alpha="30 38")
    snipe = offered(play, "Rebels")["Fire from hiding"]
    assert values(snipe.fields["origin"]) == [1]
    play("Rebels: snipe Alpha from 1")
    assert offered(play, "Rebels")["Enter its losses"].fixed == {"target": "Alpha", "by": None}
    assert not on_cards(play, "Relief")


def test_c9_a_hidden_token_is_a_target_only_once_the_other_agrees():
    play = begun()
    assert values(offered(play, "Relief")["Enter losses"].fields["target"]) == ["Alpha", "Bravo"]
    play("Rebels: allow losses on 4", "Relief: allow losses on 1")
    assert values(offered(play, "Relief")["Enter losses"].fields["target"]) == ["Alpha", "Bravo", 4]


def test_c1_the_suggested_places_fill_the_most_crowded_table():
    units = "".join(f"U{n} = {{ models = 1, leadership = 1, range = 1 }}\n" for n in range(8))
    play = Play(SETUP + units)
    assert on_cards(play, "Rebels") == ["Place token 1", "Buy 1 decoy"]
    play("Rebels: decoys 1")
    spoiler = Place(token=1, at=(120, 120), content="U1")
    assert "no room" in play.ledger.rules.cautions(spoiler, seat_of(play.ledger, "Rebels"))[0]
    for number in range(1, 22):
        content, at = offered(play, "Rebels")[f"Place token {number}"].fields.values()
        assert content.default is None
        give_offered(
            play.ledger, "Rebels", Place(token=number, content=values(content)[0], at=at.suggested[0].value)
        )
    assert on_cards(play, "Relief") == ["Deploy a unit"]


def test_c1_a_vast_table_suggests_legal_places():
    units = "".join(f"U{n} = {{ models = 1, leadership = 1, range = 1 }}\n" for n in range(30))
    play = Play(SETUP.replace("width = 72", "width = 400").replace("depth = 48", "depth = 400") + units)
    play("Rebels: place 1 at 12 14 as Snipers")
    places = [option.value for option in offered(play, "Rebels")["Place token 2"].fields["at"].suggested]
    assert len(set(places)) > 2
    for number, at in enumerate(places, 2):
        play(f"Rebels: place {number} at {at.x / 10} {at.y / 10} as civilians")


def test_c1_a_table_with_no_room_left_says_so():
    play = Play(SETUP.replace("width = 72", "width = 38").replace("depth = 48", "depth = 28"))
    assert "no room" not in str(offered(play, "Rebels")["Place token 1"].about)
    play("Rebels: place 1 at 12 14 as Snipers", "Rebels: place 2 at 26 14 as civilians")
    assert "no room" in str(offered(play, "Rebels")["Place token 3"].about)


def test_c3_a_preview_names_every_token_that_a_move_reveals():
    seat = seat_of(begun().ledger, "Relief")
    assert Move(unit="Bravo", to=(660, 400)).cautions(seat) == ["It reveals tokens 3 and 4."]
    assert not Move(unit="Bravo", to=(450, 20)).cautions(seat)
