from tests.ledger.rules.nations.realm import FLEETS, duel

FLYERS = """
[units.eagle]
tier = "militia"
attack = 3
defence = 1
domain = "air"
reach = ["land"]
[units.archer]
tier = "basic"
attack = 4
defence = 2
reach = ["air"]
"""
COMBINED = FLEETS + FLYERS + "[house_rules]\ncombined_arms = true"


def struck(attackers, defenders, order="A: strike B8 dice 5 5"):
    realm = duel(attackers, defenders, COMBINED)
    realm(order)
    return realm, realm.events("strike.made")[0]


def test_n36_scores_are_summed_over_all_that_reach_and_are_reached():
    _realm, strike = struck("medium = 2, archer = 1, galley = 1", "basic = 2, eagle = 3")
    assert (strike["attack"], strike["defence"], strike["damage"]) == (14, 7, 7)


def test_n36_units_out_of_reach_neither_defend_nor_fall():
    realm, strike = struck("elite = 2", "basic = 1, militia = 1, eagle = 3", "A: strike B8 dice 1 6")
    assert (strike["defence"], strike["damage"]) == (3, 6)
    realm.refused("B: lose 2 eagle at B8", "N7")
    realm("B: lose 1 basic at B8")


def test_n36_the_struck_side_picks_among_domains_on_one_tally():
    realm, _strike = struck("archer = 4", "basic = 2, eagle = 2")
    assert "tally of 10" in realm.awaited()[0][1]
    realm("B: lose 1 basic, 1 eagle at B8", "B: strike B8 dice 1 10", "A: strike B8 dice 1 10")
    assert realm.events("strike.made")[-1]["tally"] == 1 + 4


def test_n36_infantry_cannot_fell_flyers():
    _realm, strike = struck("elite = 4, archer = 1", "militia = 1, eagle = 5")
    assert (strike["attack"] - strike["defence"], strike["damage"], strike["capped"]) == (26, 3 + 4, True)


def test_n36_an_aim_is_accepted_and_ignored():
    _realm, strike = struck("archer = 2", "basic = 2, eagle = 2", "A: strike B8 at naval dice 5 5")
    assert (strike["domain"], strike["defence"]) == ("all", 6)


def test_n36_a_plan_orders_losses_across_domains_and_the_audit_agrees():
    realm = duel("archer = 4", "basic = 2, eagle = 2", COMBINED)
    realm("B: plan losing basic", "A: strike B8 dice 5 5")
    assert realm.side("defender", "lost") == {"basic": 1, "eagle": 1}
    assert realm.audit().failed == 0
    realm("referee: resolve B8", "referee: end campaign")
    assert (realm.audit().failed, realm.audit().pending) == (0, 0)


def test_n36_without_the_house_rule_a_strike_has_an_aim():
    realm = duel("archer = 4", "basic = 2, eagle = 2", FLYERS)
    realm("A: strike B8 dice 1 10")
    assert realm.events("strike.made")[0]["domain"] == "air"
