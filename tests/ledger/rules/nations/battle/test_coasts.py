"""The sea S1–S2 washes A3, B8, B3 and D8. B9 and C8 are inland, and D holds S2."""

import pytest

from tests.ledger.rules.nations.realm import FLEETS, Realm, setup
from tests.support import Play

SEAS = '[map.borders]\nS1 = ["A3", "B8", "B3", "S2"]\nS2 = ["D8"]'
NAVY = "reserve = { frigate = 5, basic = 4 }"


class Shore(Realm):
    def __init__(self, rules="coasts = true", **nations):
        extra = f"{FLEETS}[cells.S1]\nsea = true\n[cells.S2]\nsea = true\n[house_rules]\n{rules}"
        text = setup(extra, **{"A": NAVY} | nations).replace("[map.borders]", SEAS)
        Play.__init__(self, text.replace("cells = ['D8']", "cells = ['D8', 'S2']"))


@pytest.mark.parametrize(
    ("order", "why"),
    [
        ("A: attack B9 with 5 frigate, 1 basic", "inland"),
        ("A: attack B8 with 5 frigate", "Ships alone"),
        ("A: garrison A8 with 1 frigate", "inland"),
    ],
)
def test_n37_ships_keep_to_the_coast_and_take_no_land_alone(order, why):
    assert why in Shore().refused(order, "N37")
    Shore(rules="")(order)


def test_n37_ships_join_and_reinforce_only_on_a_coast():
    shore = Shore(B="reserve = { frigate = 4 }")
    shore("C: attack B8 with 1 basic", "C: attack B9 with 1 basic", "A: join attack B8 with 1 frigate")
    shore.refused("A: join attack B9 with 1 frigate", "N37")
    shore.refused("B: defend B9 with 1 frigate", "N37")


def test_n37_reserve_ships_spread_over_coasts_with_the_rest_on_the_first():
    shore = Shore(B="reserve = { frigate = 5, medium = 9 }")
    shore("A: attack B8 with 1 basic", "B: defend B8")
    assert shore.side("defender") == {"frigate": 2, "medium": 1}


def test_n37_ships_defend_no_inland_cell():
    shore = Shore(B="reserve = { frigate = 50 }", C="reserve = { frigate = 50 }")
    shore("A: attack B9 with 1 basic", "B: defend B9 from all", "A: attack C8 with 1 basic", "C: defend C8")
    assert (shore.side("defender"), shore.side("defender", battle=2)) == (
        {"improvised": 3},
        {"improvised": 1},
    )


def test_n37_ships_alone_hold_no_land_and_go_to_the_reserve():
    shore = Shore(B="garrisons.B8 = { frigate = 3 }")
    assert "only ships" in shore("A: attack B8 with 1 basic", "B: defend B8")
    assert (shore.outcome(), shore.army(owner="B")) == ("conquered", {("frigate", None): 3})


def test_n37_an_attacker_whose_last_soldier_falls_is_repelled():
    shore = Shore(B="garrisons.B8 = { elite = 2 }")
    shore("A: attack B8 with 5 frigate, 1 basic", "B: defend B8 dice 1 10", "B: strike B8 dice 5 5")
    assert (shore.outcome(), shore.side("attacker", "lost")) == ("repelled", {"basic": 1})


def test_n37_ships_left_alone_by_mercenaries_take_nothing():
    shore = Shore()
    shore.agree("B leases A 2 elite; A spares B", kind="contract")
    shore("A: attack B8 with 2 frigate, 2 elite of B anyway")
    assert shore.outcome() == "repelled"


def test_n37_ships_alone_take_a_sea_cell():
    shore = Shore(D="garrisons.S2 = { galley = 1 }")
    shore("A: attack S2 with 5 frigate", "referee: resolve S2")
    assert shore.state.holder("S2") == "A"


def test_n37_a_ship_carries_an_attack_to_any_coast_of_the_same_sea():
    shore = Shore("coasts = true\nadjacent_attacks_only = true", C=NAVY)
    assert "borders" in shore.refused("A: attack D8 with 2 basic")
    assert "borders" in shore.refused("C: attack D8 with 2 basic, 1 frigate")
    shore("A: attack D8 with 2 basic, 1 frigate")
