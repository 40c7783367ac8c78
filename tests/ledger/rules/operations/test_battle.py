"""O15–O21: battles, withdrawal, plans and victory."""

import pytest

from tests.ledger.rules.operations.field import Field, battle, troop


def test_o15_a_lone_strategist_wins_outright():
    field = battle(blue={"strategist": 10})
    field.round("50 50")
    assert field.row("rounds")["defender_reasons"] == "50 + 5 strategist"


def test_o15_strategists_make_an_opposed_test_and_the_winner_picks_the_score():
    field = battle({"strategist": 60}, {"strategist": 70})
    field("Red: favour morale")
    field.round("20 40 60 10")
    assert "had their say" in field.refused("Blue: favour morale", "O15")
    field.round("60 10 55")
    assert field.row("rounds", round=1)["attacker_reasons"] == "50"
    assert (field.row("tests", kind="morale")["reasons"], field.row("tests", kind="morale")["passed"]) == (
        "50 + 5 strategist",
        1,
    )


@pytest.mark.parametrize(
    ("red", "blue", "hit_point", "lead"), [(4, 3, 1, 5), (1, 245, 25, -20), (100, 85, 10, 5)]
)
def test_o15_a_hit_point_is_a_tenth_of_the_stronger_army(red, blue, hit_point, lead):
    field = battle({"soldiers": red}, {"soldiers": blue})
    field.round("50 50")
    row = field.row("rounds")
    assert (field.row("battles")["hit_point"], row["attacker_score"] - row["defender_score"]) == (
        hit_point,
        lead,
    )


@pytest.mark.parametrize(("dice", "loser", "winner"), [("10 50", "Blue", "Red"), ("50 10", "Red", "Blue")])
def test_o16_the_loser_chooses_first_then_the_other(dice, loser, winner):
    field = battle()
    field.refused("Blue: withdraw to B2", "O20")
    field.round(dice)
    field.refused(f"{winner}: stay", "O16")
    field.refused(f"{winner}: withdraw to B2", "O20")
    field.refused(f"{loser}: fight", "O16")
    field(f"{loser}: stay at B1")
    assert field.awaited() == [f"{winner}: stay or withdraw at B1"]
    field(f"{winner}: fight B1 dice 10 90" + " 10" * (loser == "Blue"))
    assert field.row("battles")["rounds"] == 2


def test_o16_after_a_tie_the_attacker_is_awaited_and_either_may_leave():
    field = battle()
    field.round("50 50")
    assert field.awaited() == ["Red: stay or withdraw at B1"]
    field("Blue: withdraw to B2 dice 10")
    assert field.row("battles")["outcome"] == "taken"


def test_o16_the_battle_ends_when_one_side_has_no_troop_left_there():
    field = Field(blue={"Blues": troop("B1", 50), "More": troop("B1", 50)})
    field.clash("Reds to B1")
    field.round("10 50")
    field("Blue: withdraw More to B2 dice 10")
    assert field.row("battles")["outcome"] == "open"
    field("Blue: withdraw Blues to C1 dice 10")
    assert (field.row("battles")["winner"], field.awaited()) == (
        "Red",
        ["Blue: play or pass (day 1, morning)"],
    )


def test_o17_archers_fell_a_tenth_of_their_number_and_then_shoot_only_when_ordered():
    field = battle({"soldiers": 91, "archers": True})
    field.round("50 50 50")
    assert field.true("Blues").soldiers == 90
    field.round("50 50")
    assert "no archers" in field.refused("Blue: shoot", "O17")
    field("Red: fight with archers dice 51 45 50")
    assert (field.true("Reds").soldiers, field.true("Blues").soldiers) == (81, 90)


def test_o17_a_miss_in_the_first_round_hurts_nobody():
    field = battle({"archers": True})
    field.round("51 50 50")
    assert field.rows("losses") == []


def test_o18_scores_are_averaged_by_soldiers_and_losses_shared_by_size():
    field = Field(blue={"Blues": troop("B1", 150, combat=60), "More": troop("B1", 50, combat=30)})
    field.clash("Reds to B1")
    field.round("6 90")
    assert field.row("rounds")["defender_reasons"] == "53 average [Blues 60; More 30] + 20 numbers"
    assert [(row["troop"], row["dead"], row["wounded"]) for row in field.rows("losses")] == [
        ("Blues", 8, 7),
        ("More", 3, 2),
    ]


@pytest.mark.parametrize(("dice", "left"), [("6 95", 90), ("5 50", 80), ("50 96", 80), ("1 100", 80)])
def test_o18_a_critical_costs_two_hit_points(dice, left):
    field = battle()
    field.round(dice)
    assert field.true("Blues").soldiers == left


def test_o18_the_wounded_return_after_three_days_even_to_a_troop_that_was_wiped_out():
    field = battle(blue={"soldiers": 9, "assets": ["horses"]})
    field.round("10 50")
    assert (field.row("battles")["outcome"], field.assets("Reds")) == ("taken", ["horses"])
    assert "no fit soldier" in field.refused("Blue: split 1 from Blues as Ghost")
    fit = []
    for _day in range(3):
        field.end_day()
        fit.append(field.row("troops", name="Blues")["soldiers"])
    assert fit == [0, 0, 4]


def test_o19_two_rounds_lost_running_test_morale_and_a_failure_routs():
    field = battle(blue={"assets": ["horses", "medicine", "grain"]})
    for dice in ("10 50", "50 45", "10 50"):
        assert "morale," not in field.round(dice)
    assert "is routed" in field.round("10 50 51")
    field.refused("Blue: stay", "O19")
    field.refused("Red: fight", "O16")
    field("Blue: withdraw Blues to B2 dice 10")
    assert (field.assets("Blues"), field.assets("Reds")) == ([], ["grain", "horses", "medicine"])


@pytest.mark.parametrize(("soldiers", "die", "left"), [(100, 45, 100), (100, 46, 90), (4, 46, 3)])
def test_o20_withdrawing_costs_5_morale_until_dawn_and_a_tenth_on_a_failed_test(soldiers, die, left):
    field = Field(blue={"Blues": troop("B1", soldiers)}, extra='[places]\nB2 = "granary"')
    field.clash("Reds to B1", blue="flee")
    assert "diagonal" in field.refused("Blue: withdraw Blues to A2", "O1")
    field(f"Blue: withdraw Blues to B2 dice {die}")
    assert (field.true("Blues").soldiers, field.scores("Blues"), field.rows("battles")) == (
        left,
        (50, 45),
        [],
    )
    field.end_day()
    assert field.scores("Blues") == (50, 50)


@pytest.mark.parametrize(
    ("assets", "kept"),
    [
        (["horses"], ["horses"]),
        (["grain", "cattle", "horses"], ["horses"]),
        (["medicine", "horses", "horses", "grain"], ["horses", "medicine"]),
    ],
)
def test_o20_food_and_up_to_half_of_all_assets_go_to_those_who_keep_the_cell(assets, kept):
    field = Field(blue={"Blues": troop("B1", assets=assets)})
    field.clash("Reds to B1", "wait", "flee")
    field("Blue: withdraw to B2 dice 10")
    assert field.assets("Blues") == kept
    assert sorted(field.assets("Reds") + kept) == sorted(assets)


def test_o20_when_both_flee_what_they_drop_stays_on_the_ground():
    field = Field(blue={"Blues": troop("B1", assets=["grain"])})
    field.clash("Reds to B1", "flee", "flee")
    field("Blue: withdraw to B2 dice 10", "Red: withdraw to A1 dice 10")
    assert (field.row("assets")["cell"], field.row("assets")["side"]) == ("B1", None)


def test_o20_withdrawing_into_a_hidden_enemy_is_a_new_encounter():
    field = Field({"Reds": troop("A1"), "Ambush": troop("C2", 20)}, {"Blues": troop("B1")})
    field.clash("Reds to B1; Ambush to C1", blue="flee")
    assert "Encounter at C1, between Blue and Red" in field("Blue: withdraw to C1 dice 10")


@pytest.mark.parametrize(
    "order", ["withdraw Blues", "withdraw Blues B2", "withdraw Blues to", "retire Blues"]
)
def test_o20_a_withdrawal_without_a_cell_is_not_taken_for_a_proposals(order):
    field = battle()
    field.round("10 50")
    assert "withdraw TROOP to CELL" in field.refused(f"Blue: {order}", "O20")


def test_o21_resolve_follows_sealed_plans():
    field = battle()
    assert "C1" not in field("Blue: plan B1 withdraw below 85% to C1")
    assert "depends on a secret" in field("referee: resolve B1", dry_run=True)
    field("referee: resolve B1 dice 10 50 10 50 10 10")
    assert (field.row("battles")["rounds"], field.shown("Blues"), field.state.plans) == (2, ("C1", 0), {})


def test_o21_without_a_plan_a_routed_side_leaves_the_way_it_came():
    field = Field({"Reds": troop("B2")}, {"Blues": troop("B1")})
    field.clash("Reds to B1")
    field("referee: resolve dice 50 10")
    assert field.awaited() == ["Red: fight round 2 at B1"]
    field("referee: resolve dice 50 10 90 10")
    assert (field.row("battles")["outcome"], field.true("Reds").cell) == ("repelled", "B2")


@pytest.mark.parametrize(("steps", "winner"), [("Reds to B1", "Red"), ("nothing", "Blue")])
def test_o21_a_side_wins_by_holding_cells_at_dusk(steps, winner):
    field = Field(extra='[victory]\nhold = ["B1"]\nday = 2\nside = "Red"\notherwise = "Blue"')
    field.move(steps)
    field.end_day()
    assert not field.state.ended
    field.end_day()
    assert (field.state.ended, field.row("sides", winner=1)["name"], field.audit().pending) == (
        True,
        winner,
        0,
    )


def test_o21_the_last_side_standing_wins():
    field = battle({"soldiers": 5}, extra="[victory]\nlast_side_standing = true")
    assert "Blue is the last side standing" in field.round("90 10")
    assert field.state.ended
