"""What a nation's page offers."""

import random
from unittest.mock import patch

import pytest

from ledger.errors import Refusal
from ledger.intake.seats import seat_of
from ledger.language.parser import parse_orders
from ledger.options.offering import offers
from ledger.options.offers import Field
from tests.ledger.rules.nations.random_orders import RandomOrders
from tests.ledger.rules.nations.realm import ACTIONS, Realm, duel
from tests.ledger.rules.nations.test_random_games import ARMY, EXTRA, SWITCHES
from tests.offered import check_offers, check_twins, give_offered, orders_from
from tests.support import Play

SEALED = "[house_rules]\nsealed_attacks = true"


def menu(play, actor):
    return {offer.label: offer for offer in offers(seat_of(play.ledger, actor))}


def asked(play, actor):
    return [label for label, offer in menu(play, actor).items() if offer.about and offer.about.urgent]


def field(blank, name, **chosen):
    step = blank.fields[name]
    return step if isinstance(step, Field) else step(chosen)


def values(blank, name, **chosen):
    return [option.value for option in field(blank, name, **chosen).options]


def stock(blank, **chosen):
    return {counter.label: counter.most for counter in field(blank, "units", **chosen).counters}


def cautions(play, actor, text):
    seat = seat_of(play.ledger, actor)
    (draft,) = parse_orders(text, seat.rules, seat.state, actor=actor)
    return " ".join(seat.rules.cautions(draft.bind(seat.state).order, seat))


def test_an_attack_comes_with_its_forces_and_the_odds_of_each_answer():
    realm = Realm(B="garrisons.B8 = { basic = 1 }\ngarrisons.B9 = { elite = 14 }")
    realm("A: attack B8 with 4 elite")
    offered = menu(realm, "B")
    alone, around = offered["Defend alone"], offered["Defend with the neighbours"]
    assert alone.about.title == "A attacks you at B8"
    assert "In the attack: 4 elite (60 HP)." in alone.about.facts
    assert alone.consequence == "6 HP, 0% to hold the cell: 1 basic."
    assert around.consequence.startswith("219 HP, 100% to hold the cell: 14 elite, 1 basic, 1 improvised")
    assert "Defend with half the army" not in offered
    assert asked(realm, "A") == asked(realm, "C") == []
    assert "B has yet to answer." in menu(realm, "A")["Cancel the attack"].about.facts


def test_a_second_assault_may_be_met_with_half_the_army_and_a_counter_attack_only_alone():
    realm = Realm(B="garrisons.B1 = { elite = 5, basic = 1 }")
    realm.take("B8")
    realm("A: attack B9 with 1 elite")
    assert stock(menu(realm, "B")["Choose the units to bring"]) == {"Elite": 2}
    realm("B: abandon B9", "B: attack B8 with 1 elite")
    assert asked(realm, "A") == ["Defend alone", "Abandon the cell", "Seal a plan for this battle"]


def test_a_called_ally_is_told_what_staying_away_breaks():
    realm = Realm()
    realm.agree("mutual defence", kind="alliance", parties="B, C")
    realm("A: attack B8 with 1 elite")
    assert values(menu(realm, "B")["Call for help"], "ally") == ["C", "D"]
    realm("B: call C to B8")
    assert "you break Pact" in menu(realm, "C")["Help B to defend B8"].about.facts[-1]
    assert "C hasn't come yet" in cautions(realm, "B", "defend B8")


def test_losses_come_with_hit_points_and_a_valid_choice():
    realm = duel("elite = 3", "medium = 2, militia = 5")
    assert menu(realm, "A")["Strike"].consequence == "Attack 21 against defence 13: 97% to hit, for 1–17 HP."
    assert "Strike" not in menu(realm, "B")
    realm("A: strike B8 dice 6 1")
    assert asked(realm, "B") == ["Lose 4 militia", "Lose 1 medium", "Choose other losses"]
    losses = field(menu(realm, "B")["Choose other losses"], "units")
    assert [(each.label, each.weight, each.default) for each in losses.counters] == [
        ("Medium", 12, 0),
        ("Militia", 3, 4),
    ]
    assert losses.most == 13


def test_arrears_are_asked_for_with_what_falls_due():
    realm = Realm()
    realm.agree("A pays B 5 per turn", kind="contract", turns=6)
    realm.end_turns(3)
    assert asked(realm, "A") == ["Pay 20 UM", "Pay 15 UM", "Pay by standing order"]
    assert "Arrears: 15 UM." in menu(realm, "A")["Pay 20 UM"].about.facts
    assert field(menu(realm, "A")["Pay under an agreement"], "amount", bill=0).most == 30
    assert "settles nothing of what you owe B under Pact" in cautions(realm, "A", "pay B 5")
    assert cautions(realm, "A", "pay C 5") == cautions(realm, "A", "pay B 5 for Pact") == ""
    realm("A: pay C 93")
    assert menu(realm, "A")["Pay 7 UM"].consequence == "You keep 0 UM, and still owe 13."
    realm.end_turns(5)
    assert menu(realm, "A")["Pay 7 UM"].about.title == "You owe B 30 UM for Pact"


def test_actions_are_offered_where_and_while_they_can_be_done():
    realm = Realm(ACTIONS)
    assert not {"Explore", "Colonise", "Dig", "Conscript"} & set(menu(realm, "A"))
    realm("referee: grant X2 to A", "A: research")
    assert values(menu(realm, "A")["Explore"], "cell") == ["X1"]
    realm("A: explore X1 dice 50")
    offered = menu(realm, "A")
    assert "Explore" not in offered and "Conscript" in offered
    assert values(offered["Colonise"], "cell") == ["X1"]
    realm("A: fortify A8")
    assert "A8" not in values(menu(realm, "A")["Fortify"], "cell")
    assert "pay for nothing" in cautions(realm, "A", "fortify A8")


def test_a_nation_recruits_its_own_types_as_far_as_its_means_go():
    realm = Realm(EXTRA)
    assert stock(menu(realm, "A")["Recruit units"]) == {"Basic": 20, "Archer": 33}
    assert stock(menu(realm, "B")["Recruit units"]) == {"Basic": 20, "Archer": 50}
    assert stock(menu(realm, "C")["Recruit units"]) == {"Basic": 20}


def test_sealed_units_are_not_offered_again():
    realm = Realm(SEALED)
    realm("A: attack B8 with 4 elite, 1 basic")
    offered = menu(realm, "A")
    assert stock(offered["Seal an attack"], cell="B9") == {"Medium": 4, "Basic": 3}
    assert offered["Take it back"].about.title == "Your sealed attack on B8"
    assert "too few units" in cautions(realm, "A", "disband 1 elite")
    assert cautions(realm, "A", "disband 3 basic") == ""


@pytest.mark.parametrize("rules", ["", SEALED])
def test_an_attack_warns_of_its_own_secret_peace_and_gives_its_odds(rules):
    realm = Realm(rules)
    realm("A: propose secret treaty Owl with B for 1 turn: peace", "B: sign Owl")
    assert "breaks your secret peace with B (Owl)" in cautions(realm, "A", "attack B8 with 4 elite")
    assert "100% if it is defended alone" in cautions(realm, "A", "attack B8 with 4 elite")
    assert "secret" not in cautions(realm, "C", "attack B8 with 1 elite")
    realm.end_turns()
    assert "secret" not in cautions(realm, "A", "attack B8 with 1 elite")


def test_twins_with_other_secrets_offer_the_same():
    twins = Realm(SEALED), Realm(SEALED)
    for realm, (cell, share, clause) in zip(
        twins, [("B8", 90, "peace"), ("D8", 5, "A defends C")], strict=True
    ):
        realm(f"A: attack {cell} with 3 elite", f"A: plan retreat below {share}%")
        realm(f"A: propose secret treaty Owl with C: {clause}", "C: sign Owl")
    for actor in "BD":
        check_twins(*(realm.ledger for realm in twins), actor)
    twins = Realm(), Realm()
    for realm, plan in zip(twins, ["B8 retreat below 99%", "C8 losing elite"], strict=True):
        realm(f"A: plan {plan}", "A: attack B8 with 1 elite, 1 basic")
    check_twins(*(realm.ledger for realm in twins), "B")
    for realm in twins:
        realm("B: defend B8 from all dice 1 10")
    check_twins(*(realm.ledger for realm in twins), "B")


def test_the_referee_has_a_vacant_seat_s_forms():
    realm = Realm(EXTRA)
    realm('referee: vacate A because "gone"')
    (recruit,) = (offer for offer in offers(seat_of(realm.ledger, "A")) if offer.label == "Recruit units")
    assert orders_from(recruit, random.Random(1), 1)


def played_by_offers(seed, steps, rules):
    """Random typed orders lead to odd positions. In each, all that is offered is tried, and one is given."""
    rng, verbs = random.Random(seed), set()
    with patch("ledger.core.act.token_bytes", rng.randbytes):
        realm, typed = Realm(EXTRA + rules, **dict.fromkeys("ABCD", ARMY)), RandomOrders(rng)
        for _step in range(steps):
            for _order in range(6):
                try:
                    realm.ledger.order(typed.next(realm.state))
                except Refusal:
                    continue
            state = realm.state
            present = state.active_players()
            awaited = [one.actor for one in realm.ledger.rules.awaited(state) if one.actor in present]
            actor = rng.choice(awaited[:1] * 4 + present)
            tried = check_offers(realm.ledger, actor, rng, samples=1)
            verbs |= {order.VERB for _offer, order in tried}
            pressing = [order for offer, order in tried if offer.about]
            others = [order for _offer, order in tried if order.VERB != "resign"]
            give_offered(realm.ledger, actor, rng.choice(pressing or others))
    return verbs


@pytest.mark.parametrize(("seed", "rules"), [(1, ""), (2, SWITCHES + "adjacent_attacks_only = true")])
def test_whatever_is_offered_is_accepted(seed, rules):
    assert {"attack", "do", "move", "pay", "propose"} <= played_by_offers(seed, 12, rules)


@pytest.mark.parametrize("example", ["first-war", "mer-d-ambre"])
def test_each_player_of_an_example_is_offered_orders_that_its_language_reads(example):
    play = Play.example(example)
    for actor in play.state.players():
        assert len(check_offers(play.ledger, actor)) > 10


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_a_battle_of_allies_and_hirelings_is_fought_to_its_end_by_what_is_offered(seed):
    rng, verbs = random.Random(seed), set()
    with patch("ledger.core.act.token_bytes", rng.randbytes):
        realm = Realm(EXTRA + "[house_rules]\ncombined_arms = true" * seed, **dict.fromkeys("ABCD", ARMY))
        realm.agree("D leases A 2 basic, 1 medium", kind="contract", parties="A, D")
        realm("A: recruit 2 Archer", "B: recruit 9 Archer", "B: garrison B8 with 3 Archer, 1 galley")
        realm("A: attack B8 with 1 elite, 3 basic, 2 Archer, 1 frigate, 2 basic of D, 1 medium of D")
        realm("C: join defence B8 with 2 basic, 1 medium", "B: defend B8 from all")
        while realm.state.battles:
            actor = realm.awaited()[0][0]
            tried = [order for offer, order in check_offers(realm.ledger, actor, rng, 1) if offer.about]
            order = rng.choice([order for order in tried if order.VERB in ("strike", "lose")])
            give_offered(realm.ledger, actor, order)
            verbs.add(order.VERB)
    assert verbs == {"strike", "lose"}
