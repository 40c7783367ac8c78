"""O1–O6: the grid, troops, places, assets and commanders."""

import pytest

from ledger.rules.operations.grid import cell_name, position
from ledger.rules.operations.reasons import Score, Trial
from tests.ledger.rules.operations.field import Field, battle, troop


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ("Reds to C2", "diagonal"),
        ("Reds to B3", "shares no edge"),
        ("Reds to D3", "already at D3"),
        ("Reds to E3", "impassable"),
        ("Reds to D4", "the map runs from A1 to E3"),
    ],
)
def test_o1_a_move_goes_to_a_passable_cell_that_shares_an_edge(steps, message):
    assert message in Field({"Reds": troop("D3")}).refused_move(steps, "O1")


def test_o1_columns_go_on_after_z():
    assert [cell_name(x, 0) for x in (25, 26, 702)] == ["Z1", "AA1", "AAA1"]
    assert position("aa12") == (26, 11)


def test_o2_a_unit_is_a_tenth_of_the_largest_army_and_a_troop_has_at_least_one():
    reds = {"Few": troop("A1", 3), "Half": troop("A1", 38), "Under": troop("A1", 37)}
    field = Field(reds, {"Blues": troop("B3", 245), "Reserve": None})
    assert {row["name"]: row["units"] for row in field.rows("troops")} == {
        "Few": 1,
        "Half": 2,
        "Under": 1,
        "Blues": 10,
    }


def test_o2_a_part_inherits_every_penalty_and_spent_action():
    field = Field({"Reds": troop("A1", commander="Xargul", assets=["horses", "medicine"])})
    field.end_day()
    field.move("Reds to B1")
    field.move("Reds to A1; split 25 from Reds as Scouts with medicine under Xargul")
    assert (field.true("Reds").soldiers, field.true("Scouts").soldiers) == (75, 25)
    assert (field.scores("Reds"), field.scores("Scouts")) == ((45, 45), (45, 35))
    assert (field.assets("Reds"), field.assets("Scouts")) == (["horses"], ["medicine"])
    field.move("Scouts to A2")
    assert field.scores("Scouts")[0] == 40


def test_o2_a_merged_troop_has_the_worse_of_each():
    field = Field({"Reds": troop("A1", combat=60, morale=40), "More": troop("B2", 20, assets=["grain"])})
    field.move("More to B1")
    field.move("More to A1")
    field("Red: merge More into Reds")
    assert (field.true("Reds").soldiers, field.scores("Reds"), field.assets("Reds")) == (
        120,
        (45, 40),
        ["grain"],
    )
    field.end_half()
    assert [row["name"] for row in field.rows("troops", side="Red")] == ["Reds"]


@pytest.mark.parametrize(
    ("order", "message"),
    [
        ("split 100 from Reds as All", "must keep one"),
        ("split 10 from Reds as far", "already taken"),
        ("split 10 from Reds as New under Fren", "doesn't lead"),
        ("merge Far into Reds", "not on the same cell"),
        ("merge Reds into Reds", "two different"),
        ("merge Led into Reds", "one commander"),
        ("merge Bows into Reds", "only with archers"),
    ],
)
def test_o2_bad_splits_and_merges(order, message):
    reds = {
        "Reds": troop("A1", commander="Ygul"),
        "Far": troop("E1", 10),
        "Led": troop("A1", 10, commander="Fren"),
        "Bows": troop("A1", 10, archers=True),
    }
    assert message in Field(reds).refused(f"Red: {order}", "O2")


@pytest.mark.parametrize(
    ("score", "die", "passed"),
    [(50, 50, True), (50, 51, False), (0, 5, True), (0, 6, False), (120, 95, True), (120, 96, False)],
)
def test_o3_a_test_is_at_or_under_the_score_and_criticals_overrule_it(score, die, passed):
    assert Trial(score=Score(base=score, terms=[]), die=die).passed is passed


@pytest.mark.parametrize(
    ("dice", "soldiers"), [("70 61", (100, 90)), ("70 59", (90, 100)), ("70 60", (100, 100))]
)
def test_o3_the_higher_margin_wins_and_a_tie_does_nothing(dice, soldiers):
    field = battle({"combat": 60})
    field.round(dice)
    assert (field.true("Reds").soldiers, field.true("Blues").soldiers) == soldiers


def test_o4_a_forge_gives_5_until_the_same_half_of_the_next_day_and_never_twice():
    field = Field({"Reds": troop("A1", 25, assets=["horses"])}, extra='[places]\nB1 = "forge"\nC1 = "forge"')
    field.move("Reds to B1 then C1")
    assert field.view("Reds").combat.reasons == "50 + 5 forge"
    field.end_half()
    field.move("Reds to D1")
    assert field.scores("Reds")[0] == 55
    field.end_half()
    assert field.scores("Reds")[0] == 50


def test_o4_a_forge_serves_a_troop_that_starts_there_and_leaves():
    field = Field(extra='[places]\nA1 = "forge"')
    assert field.scores("Reds")[0] == 55
    field.end_half()
    field.move("Reds to B1")
    field.end_half()
    assert field.scores("Reds")[0] == 55
    field.end_half()
    assert field.scores("Reds")[0] == 50


def test_o4_a_tower_helps_defenders_in_combat_and_a_granary_in_morale():
    field = battle(extra='[places]\nB1 = "tower"')
    field.round("50 50")
    assert (field.row("rounds")["attacker_reasons"], field.row("rounds")["defender_reasons"]) == (
        "50",
        "50 + 5 tower",
    )
    field = battle(extra='[places]\nB1 = "granary"')
    field.round("10 50")
    field.round("10 50 55")
    assert (field.row("tests")["reasons"], field.row("tests")["passed"]) == ("50 + 5 granary", 1)


def test_o4_a_granary_feeds_those_who_pass_and_yields_one_grain_a_day():
    field = Field(extra='[places]\nB1 = "granary"')
    field.move("Reds to B1; Reds takes grain")
    assert "not enough grain" in field.refused_move("Reds takes grain", "O5")
    field("Red: move Reds to B2")
    field.end_day()
    assert (field.scores("Reds")[1], field.true("Reds").assets[0].left) == (50, 3)
    field.move("Reds to B1; take grain with Reds")
    assert field.assets("Reds") == ["grain", "grain"]


def test_o5_an_asset_is_dropped_and_picked_up_but_gains_one_cell_a_turn_at_most():
    field = Field({"Reds": troop("A1", assets=["medicine"]), "Relay": troop("B1", 25)})
    for handover in ("Reds gives medicine to Relay", "Reds drops medicine; Relay takes medicine"):
        assert "already travelled" in field.refused_move(f"Reds to B1; {handover}; Relay to B2", "O5")
    field("Red: move Reds to B1; Reds drops medicine")
    field.move("Relay picks up medicine; Relay to B2")
    assert (field.assets("Reds"), field.assets("Relay")) == ([], ["medicine"])
    assert "doesn't carry enough medicine" in field.refused_move("Reds drops medicine", "O5")


def test_o5_horses_give_one_instant_move_a_day_whoever_holds_them():
    field = Field({"Reds": troop("A1", 25, assets=["horses"]), "Next": troop("B2", 25)})
    field.move("Reds to B1 then B2; Reds gives horses to Next")
    assert (field.true("Reds").cell, field.true("Reds").fatigue) == ("B2", 0)
    field.end_half()
    assert "are spent" in field.refused_move("Next to B1; Next to A1", "O5")
    field("Red: move nothing")
    field.end_day()
    field.move("Next to A1 via B1")
    assert field.true("Next").cell == "A1"


def test_o5_o9_a_troop_that_has_had_its_free_move_rides_two_cells_for_one_extra_action():
    field = Field({"Reds": troop("A1", 25, assets=["horses"])})
    field.move("Reds to B1")
    assert "are spent" in field.refused_move("Reds to B2 then A2; Reds to A1", "O5")
    field("Red: move Reds to B2; Reds to A2")
    assert (field.true("Reds").cell, field.true("Reds").fatigue) == ("A2", 1)


def test_o5_horses_count_only_for_a_wholly_mounted_troop_on_open_ground():
    field = Field(
        {"Reds": troop("B1", 50, assets=["horses"] * 2), "Half": troop("A1", 50, assets=["horses"])}
    )
    assert (field.scores("Reds")[0], field.scores("Half")[0]) == (55, 50)
    assert "all its units" in field.refused_move("Half to A2 then B2", "O5")
    field("Red: move Reds to C1")
    assert field.scores("Reds")[0] == 50
    field.move("Reds to D1")
    assert field.scores("Reds")[0] == 50, "the horses pay for the extra move"


def test_o5_a_captured_asset_serves_from_its_new_owners_next_turn():
    field = Field({"Reds": troop("A1", 25)}, {"Blues": troop("B1", 25, assets=["horses"] * 2)})
    field.clash("Reds to B1", blue="flee")
    field("Blue: withdraw Blues to B2 dice 10")
    assert (field.assets("Reds"), field.scores("Reds")[0]) == (["horses"], 50)
    field("Blue: pass", "Red: pass")
    assert field.scores("Reds")[0] == 55


def test_o5_medicine_halves_the_dead_heals_in_a_day_and_lasts_ten_units():
    field = battle({"soldiers": 125}, {"soldiers": 250, "assets": ["medicine"], "morale": 95})
    field.round("6 95")
    assert [field.row("losses")[key] for key in ("dead", "wounded", "back_on")] == [6, 19, 2]
    assert field.true("Blues").assets[0].left == 9
    field = battle(
        {"soldiers": 125}, {"soldiers": 250, "assets": ["medicine"]}, extra="[assets.medicine]\ntreats = 1"
    )
    field.round("6 95")
    field.round("6 95 10")
    assert ([row["dead"] for row in field.rows("losses")], field.assets("Blues")) == ([6, 13], [])


def test_o6_ygul_gives_10_to_both_scores_and_one_free_move_a_day():
    field = Field({"Reds": troop("A1", commander="Ygul")})
    field.move("Reds to B1")
    assert field.scores("Reds") == (60, 60)
    field.end_half()
    field.move("Reds to B2")
    assert field.view("Reds").combat.reasons == "50 + 10 Ygul − 5 fatigue"


def test_o6_fren_blocks_one_kind_of_penalty_for_the_day_but_not_her_own():
    field = Field({"Reds": troop("A1", commander="Fren")})
    field.end_day()
    field.end_day()
    assert field.scores("Reds")[1] == 35
    field("Red: block hunger for Reds")
    assert field.row("troops", name="Reds")["morale_reasons"] == "50 − 5 Fren"
    assert "already blocked" in field.refused("Red: block wear for Reds", "O6")
    assert "no commander who can" in field.refused("Blue: block hunger for Reserve", "O6")
    field.end_day()
    assert field.scores("Reds")[1] == 30


def test_o6_xarguls_defenders_reroll_a_failure_once_until_he_leaves():
    field = Field(blue={"Blues": troop("B1", commander="Xargul")})
    field.move("Blues consolidates", "Blue")
    assert (field.scores("Blues"), field.true("Blues").free_moves) == ((50, 40), (0,))
    field.clash("Reds to B1")
    assert "90, rerolled: 80 against 50" in field.round("50 90 80")
    field("Blue: withdraw to B2 dice 10")
    assert not field.true("Blues").consolidated


def test_o6_consolidating_replaces_a_move_and_needs_the_commander():
    field = Field({"Reds": troop("A1", commander="Xargul"), "Plain": troop("A1", 10)})
    assert "replaces a move" in field.refused_move("Reds to B1; consolidate with Reds")
    assert "no commander who can" in field.refused("Red: consolidate Plain", "O6")


@pytest.mark.parametrize(("dice", "left"), [("10 70", 81), ("10 99", 64)])
def test_o6_xarguls_men_leave_twice_as_fast_after_a_critical_failure(dice, left):
    field = battle(blue={"commander": "Xargul"})
    field.round(dice)
    field("Blue: withdraw to B2 dice 60")
    assert field.true("Blues").soldiers == left


def test_o6_a_campaign_defines_its_own_places_assets_and_commanders():
    extra = """
[places]
B1 = "mill"
[places.mill]
yields = "biscuit"
passing_combat = 3
[assets.biscuit]
feeds = 8
[assets.wagon]
mounts = 4
[commanders.Maud]
morale = 7
free_moves = 1
"""
    field = Field({"Reds": troop("A1", commander="maud", assets=["wagon"])}, extra=extra)
    field.move("Reds to A2 then B2")
    field.move("Reds to B1; Reds takes biscuit")
    assert (field.view("Reds").combat.reasons, field.view("Reds").morale.reasons) == (
        "50 + 3 mill",
        "50 + 7 Maud",
    )
    field.end_day()
    assert field.row("assets", asset="biscuit")["units_left"] == 4
