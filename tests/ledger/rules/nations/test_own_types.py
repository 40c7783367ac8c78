"""Unit types that belong to a nation (N38), and the text's figures as house rules (N39)."""

import pytest

from tests.ledger.rules.nations.realm import Realm

ARCHERS = """
[[units.Archer]]
nation = "A"
tier = "medium"
attack = 4
defence = 1
cost = 15
[[units.Archer]]
nation = "B"
tier = "basic"
attack = 2
defence = 2
cost = 10
[units."Cheval-léger"]
plural = "Chevau-légers"
nation = "B"
tier = "medium"
attack = 3
defence = 2
cost = 20
"""


def test_n38_each_nation_recruits_its_own_type_of_a_name():
    realm = Realm(ARCHERS)
    realm("A: recruit 2 Archers", "B: recruit 2 archers, 2 Chevau-légers")
    assert (realm.nation("A")["treasury"], realm.nation("B")["treasury"]) == (70, 40)
    assert {row["nation"]: row["attack"] for row in realm.rows("unit_types", name="Archer")} == {
        "A": 4,
        "B": 2,
    }
    assert realm.army(owner="B")["Archer", None] == 2
    assert "Only B recruits" in realm.refused("A: recruit 1 Cheval-léger", "N38")
    realm.refused("C: recruit 1 Archer", "N38")


def test_n38_a_name_is_looked_up_among_the_owners_types():
    realm = Realm(ARCHERS, A="reserve = { Archer = 1 }", B="reserve = { Archer = 3 }")
    realm.agree("B leases A 2 Archers")
    realm("A: attack C8 with 1 Archer, 2 Archers of B")
    attackers = realm.state.battles["C8"].sides["attacker"].army
    assert realm.state.combat.initiative(attackers) == 0
    assert realm.state.combat.hit_points(attackers) == 3 + 2 * 6


def test_n38_a_nations_version_of_a_common_type_starts_from_it():
    realm = Realm('[units.basic]\ncost = 5\n[units.basique]\nnation = "A"\ncost = 3')
    realm("A: recruit 1 basic", "B: recruit 1 basic")
    assert (realm.nation("A")["treasury"], realm.nation("B")["treasury"]) == (97, 95)


def test_n39_the_figures_of_conquest():
    realm = Realm(
        "[house_rules]\noccupation_cost = 4\ncession_happiness = 9\nredevelop_cost = 1\ngovern_happiness = 3"
    )
    realm.take()
    realm.end_turns()
    realm.agree("peace; B cedes B8 to A")
    realm("A: redevelop B8", "A: govern B8")
    assert (realm.nation("A")["treasury"], realm.nation("A")["happiness"]) == (95, 100 - 9 + 2 + 3)


def test_n39_an_amended_figure_holds_from_the_next_turn_and_moves_no_past_one():
    realm = Realm()
    realm.take()
    realm('referee: amend occupation_cost to 3 because "x"')
    realm.end_turns(2)
    assert [row["amount"] for row in realm.rows("upkeep", nation="A")] == [1, 3]
    realm.refused('referee: amend occupation_cost to true because "x"')
    assert realm.audit().problem is None


def test_n39_the_price_of_the_fallen():
    realm = Realm("[house_rules]\nrebuy_cost = 15\nrebuy_men = 7", B="garrisons.B8 = { elite = 4 }")
    realm(
        "A: attack B8 with 1 basic", "B: defend B8 dice 1 10", "B: strike B8 dice 10 1", "referee: end turn"
    )
    realm("A: rebuy 1 basic")
    assert (realm.nation("A")["treasury"], realm.nation("A")["population"]) == (85, 8993)


def test_n39_the_minimum_loan():
    realm = Realm("[house_rules]\nminimum_loan_turns = 3")
    assert "3 turns" in realm.refused("A: propose contract P with B for 2 turns: A leases B 1 basic", "N25")
    realm.agree("A leases B 1 basic", turns=5)
    realm.end_turns(2)
    assert "from turn 4" in realm.refused("A: recall Pact anyway", "N25")


def test_n39_growth_is_rounded_down():
    realm = Realm("[house_rules]\ngrowth_percent = 3")
    realm.end_turns(2)
    assert realm.nation("A")["population"] == 9548


@pytest.mark.parametrize(("happiness", "income"), [(100, 9), (50, 4), (150, 13), (-20, 0)])
def test_n39_happiness_scales_income(happiness, income):
    realm = Realm("[house_rules]\nhappiness_scales_income = true", A=f"income = 9\nhappiness = {happiness}")
    realm.end_turns()
    assert realm.nation("A")["treasury"] == 100 + income
