import pytest

from ledger.errors import Refusal
from tests.ledger.rules.nations.realm import FLEETS, Realm, setup
from tests.support import Play

X = "X1, X2, X3, X4, X5, X6, X7"


def test_n1_built_in_types_and_hit_points():
    types = Realm().state.types
    scores = {
        name: (unit.attack, unit.defence, unit.initiative, unit.hit_points) for name, unit in types.items()
    }
    assert scores == {
        "elite": (7, 5, 3, 15),
        "medium": (5, 4, 2, 12),
        "basic": (3, 2, 1, 6),
        "militia": (2, 1, 0, 3),
        "improvised": (1, 1, 0, 3),
    }


def test_n1_a_campaign_redefines_and_adds_types():
    types = Realm(FLEETS + "[units.elite]\nattack = 9").state.types
    assert (types["elite"].attack, types["elite"].defence) == (9, 5)
    assert (types["frigate"].domain, types["frigate"].reach) == ("naval", ("land",))


def test_n1_defence_is_at_least_1():
    with pytest.raises(Refusal, match="at least 1"):
        Realm("[units.elite]\ndefence = 0")


@pytest.mark.parametrize(
    ("wrong", "message"),
    [("'A6']", "exactly 7"), ("'A6', 'Y1']", "doesn't reach Y1"), ("'A6', 'A6']", "exactly 7")],
)
def test_n2_a_metropole_is_7_connected_cells(wrong, message):
    with pytest.raises(Refusal, match=f"line .*{message}.*N2"):
        Play(
            setup().replace(
                "metropole = ['A1', 'A2', 'A3', 'A4', 'A5', 'A6', 'A7']",
                f"metropole = ['A1', 'A2', 'A3', 'A4', 'A5', {wrong}",
            )
        )


def test_n2_a_metropole_is_neither_invaded_nor_ceded_nor_adjusted():
    realm = Realm()
    realm.refused("A: attack B2 with 1 basic", "N2")
    realm.refused("A: propose treaty T with B: peace; B cedes B2 to A", "N2")
    realm.refused('referee: adjust A cells +B2 because "no"', "N2")


def test_n2_a_nation_is_founded_in_mid_campaign_and_plays_in_the_same_file():
    realm = Realm()
    realm.end_turns()
    realm(
        f"referee: found Nouvelle Écosse on {X} capital X2 treasury 30 with 2 basic",
        "nouvelle ecosse: pay A 5",
        "A: pay Nouvelle Écosse 1",
    )
    assert realm.nation("Nouvelle Écosse") | {
        "treasury": 26,
        "cells": 7,
        "capital": "X2",
        "standing": 50,
    } == realm.nation("Nouvelle Écosse")
    realm.refused("A: attack X3 with 1 basic", "N2")


def test_n2_founding_and_granting_need_unowned_cells_and_a_free_name():
    realm = Realm()
    assert "taken" in realm.refused(f"referee: found a on {X}")
    assert "reserved" in realm.refused(f"referee: found MJ on {X}")
    realm.refused(f"referee: found E on {X.replace('X7', 'A8')}", "N2")
    realm.refused("referee: grant A8 to B", "N2")
    assert "referee" in realm.refused("A: grant Y1 to A")
    realm("referee: grant Y1, X1 to B")
    assert realm.nation("B")["cells"] == 11


def test_n3_the_reserve_is_spread_with_the_remainder_in_the_capital():
    realm = Realm(B="reserve = { basic = 20, elite = 8 }")
    realm("A: attack B8 with 1 basic", "B: defend B8 from B9 dice 1 9")
    assert realm.side("defender") == {"basic": 4}

    realm = Play(setup(B="reserve = { basic = 20, elite = 8 }").replace('capital = "B1"', 'capital = "B2"'))
    realm("A: attack B8 with 1 basic", "B: defend B8 from B2 dice 1 9")
    assert Realm.side(realm, "defender") == {"basic": 6, "elite": 8}


def test_n3_garrison_and_muster_move_free_units():
    realm = Realm()
    realm("A: garrison A8 with 3 elite", "A: muster 1 elite from A8")
    assert realm.army(owner="A", unit="elite") == {("elite", "A8"): 2, ("elite", None): 2}
    realm.refused("A: garrison B8 with 1 elite", "N3")
    realm.refused("A: muster 3 elite from A8", "N3")
    realm.take(units="4 basic")
    realm.refused("A: garrison A8 with 1 basic", "N3")


def test_n18_a_cell_takes_its_share_of_the_people_and_keeps_it():
    realm = Realm("[cells.B9]\npopulation = 1000")
    realm.take("B8")
    assert [realm.nation(name)["population"] for name in "AB"] == [10000, 8000]
    realm.end_turns()
    realm.take("B8", by="C")
    assert [realm.nation(name)["population"] for name in "ABC"] == [9000, 8000, 10000]
    assert realm.row("territory", cell="B8") | {"owner": "B", "occupier": "C"} == realm.row(
        "territory", cell="B8"
    )


def test_n18_an_owner_who_retakes_his_cell_ends_the_occupation():
    realm = Realm()
    realm.take("B8")
    realm.end_turns()
    realm.take("B8", by="B")
    assert realm.row("territory", cell="B8")["occupier"] is None
    assert (realm.nation("A")["upkeep"], realm.nation("B")["population"]) == (0, 9000)


def test_n18_the_occupier_has_the_resources():
    realm = Realm('[cells.B8]\nresources = ["iron"]\n[resources.iron]\nincome = 3')
    realm.take("B8")
    realm.end_turns()
    assert [realm.nation(name)["treasury"] for name in "AB"] == [102, 100]


def test_n19_each_occupied_cell_costs_1_a_turn():
    realm = Realm()
    realm.take("B8")
    realm.take("B9")
    realm.end_turns(2)
    assert (realm.nation("A")["upkeep"], realm.nation("A")["treasury"]) == (2, 96)
    assert [row["amount"] for row in realm.rows("upkeep", nation="A")] == [2, 2]


def test_n20_only_a_peace_treaty_makes_an_occupation_permanent():
    realm = Realm()
    realm.take("B8")
    realm("A: propose treaty Sale with B: B cedes B8 to A")
    realm.refused("B: sign Sale", "N20")
    realm.refused("A: govern B8", "N20")
    realm.agree("peace; B cedes B8 to A")
    assert (realm.nation("A")["happiness"], realm.nation("A")["upkeep"]) == (95, 0)
    realm("A: redevelop B8", "A: govern B8", "A: police B8")
    assert [row["change"] for row in realm.rows("happiness", nation="A")] == [-5, 2, 1, 1]
    assert realm.nation("A")["treasury"] == 95
    realm.refused("A: police B8", "N20")


def test_n20_a_sale_without_peace_costs_no_happiness():
    realm = Realm(B="garrisons.B9 = { basic = 2 }")
    realm.agree("B cedes B9 to A")
    assert (realm.nation("A")["happiness"], realm.nation("A")["population"]) == (100, 10000)
    assert realm.army(owner="B") == {("basic", "B3"): 2}


def test_the_referee_adjusts_figures_units_and_cells():
    realm = Realm()
    realm(
        'referee: adjust A treasury -110 because "fine"',
        'referee: adjust A population +1 000 because "births"',
        'referee: adjust A happiness −3 % because "rain"',
        'referee: adjust A units +2 militia on A8 because "forgotten"',
        'referee: adjust A -4 elite, 1 basic because "plague"',
        'referee: adjust A cells +B9, Y1 because "typo"',
        'referee: adjust A cells -A8 because "flood"',
    )
    assert [realm.nation("A")[figure] for figure in ("treasury", "happiness", "cells")] == [-10, 97, 9]
    assert realm.army(owner="A") == {("medium", None): 4, ("basic", None): 3, ("militia", "A2"): 2}
    assert realm.row("territory", cell="A8")["owner"] is None
    assert "people" in realm.refused('referee: adjust B population -9001 because "no"')
