"""What a side is offered on its page."""

from contextlib import suppress
from itertools import count
from random import Random

import pytest

from ledger.errors import Refusal
from ledger.intake.seats import seat_of
from ledger.language.parser import parse_orders
from ledger.options.offering import offers
from ledger.options.offers import Answer
from ledger.rules.operations.game import RULES
from ledger.rules.operations.options.odds import Army, armies, chance
from tests.fuzz.playing import repeatable
from tests.ledger.rules.operations.field import Field, battle, troop
from tests.ledger.rules.operations.random_play import ASSETS, random_field, rare_order
from tests.ledger.rules.operations.test_properties import TOWN
from tests.offered import check_offers, check_twins, give_offered
from tests.support import Play


def cards(field, side):
    """The labels and consequences of what he is asked."""
    return {
        offer.label: offer.consequence if isinstance(offer, Answer) else offer.hint
        for offer in offers(seat_of(field.ledger, side))
        if offer.about
    }


def cautions(field, side, text):
    seat = seat_of(field.ledger, side)
    (draft,) = parse_orders(text, RULES, seat.state, actor=side)
    return list(draft.bind(seat.state).order.cautions(seat))


@pytest.mark.parametrize("seed", range(2))
def test_every_offer_is_accepted_and_whoever_is_awaited_has_one(seed):
    random, names = Random(seed), count()
    with repeatable(seed):
        field = random_field(random, three_sides=seed % 2)
        for _order in range(20):
            if random.random() < 0.15:
                with suppress(Refusal):
                    field.ledger.order(rare_order(random, field.state, names))
            if random.random() < 0.2:
                check_offers(field.ledger, random.choice(field.state.players()), random, samples=1)
            side = random.choice(RULES.awaited(field.state)).actor
            tried = check_offers(field.ledger, side, random, samples=1)
            asked = [order for offer, order in tried if offer.about and offer.about.urgent]
            give_offered(field.ledger, side, random.choice(asked))
    assert field.audit().problem is None


def test_each_order_is_offered_when_it_can_be_given():
    reds = {
        "Reds": troop("B1", commander="Xargul", strategist=50, assets=["grain"]),
        "Few": troop("B1", 5),
        "Bows": troop("B1", 9, commander="Fren", archers=True),
    }
    places = '[places]\nB1 = "granary"\nE1 = "tower"'
    field = Field(reds | {"Eye": troop("E1", 1)}, {"Blues": troop("B1")}, extra=places, started=False)
    verbs = set()
    for order in (
        *(
            "Red: go first",
            "Red: move nothing",
            "Blue: attack",
            "Red: choose wait",
            "Blue: fight dice 90 10 90",
            "Red: stay",
        ),
        *("Blue: fight dice 90 10", "Blue: stay", "Red: withdraw to A1 dice 1 1 1", "Red: move Few to B1"),
        "Red: peek",
    ):
        for side in "Red", "Blue":
            tried = check_offers(field.ledger, side, samples=0)
            verbs |= {order.VERB for _offer, order in tried}
        field(order)
    own = [order for order in RULES.orders.values() if order.GIVEN_BY != "referee"]
    assert {order.VERB for order in own if (order.RULE or "").startswith("O")} <= verbs


@pytest.mark.parametrize("seed", range(2))
def test_o11_the_enemy_s_secrets_change_no_offer(seed):
    def twin():
        reds = {
            "Reds": troop("A1", 50, commander="Fren", assets=ASSETS),
            "Pack": troop("B2", 25, commander="Xargul", assets=ASSETS),
            "Scout": troop("E3", 25),
        }
        places = '[places]\nA2 = "granary"\nB1 = "forge"\nG1 = "tower"'
        return Field(reds, {"Blues": troop("D3", 900), "Reserve": troop("G1", 900)}, rows=TOWN, extra=places)

    twins, names = [(twin(), Random(2 * seed + n)) for n in range(2)], count()
    for _turn in range(3):
        for field, private in twins:
            steps = [f"Reds to {private.choice(field.state.grid.neighbours(field.true('Reds').cell))}"]
            steps += [f"split {private.randint(1, 5)} from Pack as Part{next(names)}x"]
            steps += [f"Pack drops {private.choice(field.assets('Pack'))}"]
            field(f"Red: move {'; '.join(steps).replace('C3', 'B3')} dice 1")
        check_twins(twins[0][0].ledger, twins[1][0].ledger, "Blue")
        for field, _private in twins:
            field("Blue: move nothing dice 1")
    for (field, _private), stance in zip(twins, ("attack", "flee"), strict=True):
        field(f"Red: plan {stance} withdraw below 50%", "Red: pass", "Blue: move Blues to E3 dice 1")
    assert twins[0][0].state.truth != twins[1][0].state.truth
    assert "Peek from your tower" in cards(twins[0][0], "Blue")
    check_twins(twins[0][0].ledger, twins[1][0].ledger, "Blue")


def test_the_ford_s_encounter_comes_with_its_odds():
    ford = Play.example("the-ford")
    ford("Horde: go first", "Horde: move Loups to C1 dice 3", "Garde: move Piques to C2 dice 4")
    assert cautions(ford, "Horde", "move Loups to C2") == [
        "Loups moves from C1 to C2 (an extra action: −5 combat until dawn).",
        "The enemy is in view at C2: expect an encounter.",
    ]
    ford("Horde: pass", "Garde: pass", "Horde: move Loups to C2 dice 1")
    shown = cards(ford, "Horde")
    assert list(shown) == ["Attack Garde", "Wait", "Flee", "Peek from your tower"]
    assert shown["Attack Garde"] == "5 HP against 10, combat 50 against 80. 24% to win a round."
    assert "Left behind: cattle" in shown["Flee"]
    assert cautions(ford, "Horde", "always flee") == ["This also makes your choice at C2, at once."]
    ford("Horde: choose attack", "Garde: choose wait", "Horde: fight dice 30 45")
    assert (list(cards(ford, "Horde")), cards(ford, "Garde")) == (["Stay", "Withdraw"], {})
    assert cautions(ford, "Horde", "withdraw to D2")[0].endswith(
        "No free move left (−5 combat until dawn): Loups. Left behind: cattle (for 5 units)."
    )


def test_the_scores_that_are_shown_are_those_of_the_round():
    field = battle({"strategist": 60, "soldiers": 140}, {"commander": "Ygul"}, extra='[places]\nB1 = "tower"')
    field.round("10 90")
    shown = armies(seat_of(field.ledger, "Blue").state, "B1", "Red", "Blue")
    field.round("90 10")
    tests = field.events("round.fought")[-1]["tests"]
    scores = {side: test["score"] for side, test in tests.items()}
    assert {side: army.combat for side, army in shown.items()} == {
        side: score["base"] + sum(term["amount"] for term in score["terms"]) for side, score in scores.items()
    }


def test_the_chance_of_a_round_counts_ties_and_rerolls():
    plain, dug_in = Army(100, 10, 50, False), Army(100, 10, 50, True)
    # 4,950 pairs of dice in 10,000; and 3/4 of the time a die of 1 to 50, or else one of 51 to 100.
    assert (chance(plain, plain), chance(dug_in, plain), chance(plain, dug_in)) == (50, 62, 37)


def test_a_large_army_has_one_button_to_move():
    field = Field({name: troop("A1", 10) for name in ("One", "Two", "Three", "Four")})
    assert list(cards(field, "Red")) == ["Move a troop", "Pass"]
    assert any(order.VERB == "move" and order.steps for _offer, order in check_offers(field.ledger, "Red"))


def test_an_enemy_who_slipped_away_is_not_there_to_attack():
    field = Field(blue={"Blues": troop("B1")})
    field("Red: move nothing", "Blue: move Blues to C1 dice 1", "Red: move Reds to B1", "Blue: pass")
    assert field.shown("Blues") == ("B1", 0)
    assert list(cards(field, "Red")) == ["Move Reds", "Pass"]


def test_an_attack_on_a_secret_truce_comes_with_a_warning():
    field = Field(blue={"Blues": troop("B1")})
    field("Red: propose secret treaty Calm with Blue: truce", "Blue: sign Calm", "Red: move Reds to B1")
    assert cards(field, "Red")["Attack Blue"].startswith("It breaks your truce.")
    assert cautions(field, "Red", "choose attack") == ["It breaks your secret truce."]
