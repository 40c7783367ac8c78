"""O7–O14: the day, stealth, encounters, supply and wear."""

import pytest

from tests.ledger.rules.operations.field import Field, battle, troop

BLUE_TOWER = '[places]\nA3 = "tower"'


def test_o7_at_dawn_urban_troops_are_hidden_where_last_seen():
    field = Field({"Reds": troop("B1")}, extra=BLUE_TOWER)
    field.move("Reds to C1", die=4)
    assert field.shown("Reds") == ("C1", 0)
    field.end_day()
    assert (field.shown("Reds"), field.shown("Reserve")) == (("C1", 1), ("A3", 0))


def test_o7_the_side_with_the_fewest_units_chooses_who_plays_first():
    field = Field(started=False)
    assert "Red: go first or go last" in field.refused("Blue: go first", "O7")
    field.refused("Red: play", "O7")
    field("Red: go second")
    assert field.awaited() == ["Blue: play or pass (day 1, morning)"]


@pytest.mark.parametrize(("die", "chooser"), [(1, "Red"), (2, "Blue")])
def test_o7_a_tie_is_rolled(die, chooser):
    field = Field({"Reds": troop("A1", 250)})
    field("Red: pass", "Blue: pass", "Red: pass", f"Blue: pass dice {die}")
    assert field.awaited() == [f"{chooser}: go first or go last"]


def test_o8_a_half_day_ends_only_when_all_pass_from_the_first_to_the_last():
    field = Field()
    field("Red: play dice 1", "Red: move nothing", "Blue: pass", "Red: pass")
    assert field.awaited() == ["Blue: play or pass (day 1, morning)"]
    field("Blue: pass", "Red: pass")
    receipt = field("Blue: pass")
    assert "Dusk falls on day 1." in receipt and "Day 2 dawns." in receipt
    assert field.row("turns")["turn"] == 1


def test_o8_orders_come_in_turn():
    field = Field()
    assert "Awaited: Red: play or pass" in field.refused("Blue: move Reserve to A2", "O8")
    assert "one cell a turn" in field.refused_move("Reds to B1; Reds to C1", "O8")
    assert "must now move" in field.refused("Red: pass", "O8")


def test_o8_three_sides_play_in_turn_and_fight_in_pairs():
    field = Field(blue={"Blues": troop("B1")}, green={"Greens": troop("B1", 150)})
    field.move("Reds to B1")
    field("Red: choose attack against Green", "Blue: choose attack", "Green: choose wait")
    field("Red: fight dice 6 90", "Green: withdraw to B2 dice 10")
    assert [(row["attacker"], row["defender"], row["outcome"]) for row in field.rows("battles")] == [
        ("Red", "Green", "taken"),
        ("Blue", "Red", "open"),
    ]


def test_o9_each_action_beyond_the_free_ones_costs_5_combat_until_dawn():
    field = Field()
    combat = []
    for cell in ("B1", "A1", "B1"):
        field.move(f"Reds to {cell}")
        combat.append(field.scores("Reds")[0])
    field.end_half()
    field.move("Reds to A1")
    assert [*combat, field.scores("Reds")[0]] == [50, 45, 40, 40]
    field.end_half()
    assert field.scores("Reds")[0] == 50


def test_o9_a_second_attack_in_a_day_tires():
    field = battle()
    field.round("10 50")
    field("Blue: withdraw to B2 dice 10")
    field.end_half()
    field.clash("Reds to B2")
    assert field.view("Reds").combat.reasons == "50 − 5 worn − 5 fatigue"


def test_o9_an_attack_replaces_a_move_when_the_enemy_shares_the_cell():
    field = Field({"Reds": troop("B1"), "Far": troop("E1", 10)}, {"Blues": troop("B1")})
    assert "doesn't share E1" in field.refused_move("Far attacks", "O9")
    assert "ready to attack" in field.refused("Red: attack E1", "O9")
    assert "Red chooses to attack Blue at B1" in field("Red: attack B1", dry_run=True)
    field("Red: attack with Reds; Far to E2", "Blue: choose wait")
    assert (field.row("battles")["attacker"], field.true("Reds").free_moves, field.true("Far").cell) == (
        "Red",
        (),
        "E2",
    )


@pytest.mark.parametrize(
    ("towers", "literal", "die", "seen"),
    [
        (0, False, 4, False),
        (1, False, 3, False),
        (1, False, 4, True),
        (2, False, 3, True),
        (2, True, 1, False),
        (2, True, 2, True),
        (0, True, 1, True),
    ],
)
def test_o10_stealth_is_a_d4_against_the_enemys_towers(towers, literal, die, seen):
    places = "\n".join(f'{cell} = "tower"' for cell in ("A3", "B3")[:towers])
    extra = f"[house_rules]\nliteral_stealth = {str(literal).lower()}\n[places]\n{places}"
    field = Field({"Reds": troop("C1")}, {"Blues": troop("B3")}, extra=extra)
    field.move("Reds to D1", die=die)
    assert field.shown("Reds") == (("D1", 0) if seen else ("C1", 1))


@pytest.mark.parametrize(("extra", "at_once"), [(BLUE_TOWER, ("B1", 0)), ("", ("C1", 1))])
def test_o10_open_ground_is_seen_at_once_from_a_tower_and_by_all_when_the_half_day_ends(extra, at_once):
    field = Field({"Reds": troop("C1")}, extra=extra)
    field.move("Reds to B1")
    assert field.shown("Reds") == at_once
    field.end_half()
    assert field.shown("Reds") == ("B1", 0)


def test_o10_a_troop_that_slips_into_town_is_missed_when_the_half_day_ends():
    field = Field({"Reds": troop("B1")})
    field.move("Reds to C1")
    field.end_half()
    assert field.shown("Reds") == ("B1", 1)


def test_o10_a_rider_is_seen_from_a_tower_on_his_way_into_town():
    field = Field({"Reds": troop("A1", 25, assets=["horses"])}, extra=BLUE_TOWER)
    field.move("Reds to B1 then C1")
    assert (field.shown("Reds")[0], field.true("Reds").cell) == ("B1", "C1")


def test_o10_who_holds_a_tower_is_public_though_the_troop_stays_hidden():
    field = Field({"Reds": troop("C1")}, extra='[places]\nD1 = "tower"')
    field.move("Reds to D1")
    assert (field.row("places")["holder"], field.shown("Reds")) == ("Red", ("C1", 1))


def test_o11_entering_a_hidden_enemys_cell_is_an_encounter_that_stops_a_ride():
    field = Field({"Reds": troop("B1", 25, assets=["horses"])}, {"Blues": troop("C2")})
    field.move("Blues to C1", "Blue")
    field("Red: play dice 1")
    assert "depends on a secret of Blue" in field("Red: move Reds to C1 then D1", dry_run=True)
    assert "Encounter at C1" in field("Red: move Reds to C1 then D1")
    assert (field.shown("Reds"), field.shown("Blues")) == (("C1", 0), ("C1", 0))


def test_o11_a_hidden_troops_name_is_neither_suggested_nor_reserved():
    field = Field({"Reds": troop("C1")})
    field("Red: split 30 from Reds as Grey Ghosts")
    field.move("Grey Ghosts to C2")
    assert "Ghosts" not in field.refused("Blue: merge Grey Ghost into Reserve") + field.brief("Blue") + str(
        field.tables()
    )
    field("Blue: split 30 from Reserve as Grey Ghosts", "referee: end campaign")
    assert {(row["side"], row["cell"]) for row in field.rows("troops", name="Grey Ghosts")} == {
        ("Red", "C2"),
        ("Blue", "A3"),
    }


def test_o11_what_lies_in_town_is_found_by_going_there():
    field = Field({"Reds": troop("B1")}, {"Blues": troop("C1", assets=["grain"])})
    field.move("Blues drops grain; Blues to D1", "Blue")
    assert "ground" not in field.brief("Red")
    field.move("Reds to C1; Reds takes horses")
    assert "On the ground at C1: grain" in field.brief("Red")
    assert field.rows("assets", troop=None) == []


def test_o11_the_end_opens_everything(cli):
    cli("new", cli.folder, "--example", "the-ford")
    cli("submit", "-", stdin="Horde: go first\nHorde: play dice 3\nHorde: move Loups to C1")

    def replayed():
        return next(row["cell"] for row in cli.json("replay")[3]["standings"] if row["name"] == "Loups")

    assert (replayed(), cli.json("verify")["pending"]) == ("D1", 1)
    assert "1. Loups (Horde) at C1" in cli("brief", "Horde").stdout
    assert "C1" not in cli("brief", "Garde").stdout
    cli("order", "referee: end campaign")
    assert (replayed(), cli.json("verify")["pending"]) == ("C1", 0)
    assert [(row["origin"], row["cell"]) for row in cli.json("show", "movements") if row["sealed"]] == [
        ("D1", "C1")
    ]


def test_o11_a_voided_move_is_no_true_movement():
    field = Field({"Reds": troop("C1")})
    field.move("Reds to D1")
    field.ledger.void("a slip")
    field("Red: move Reds to C2", "referee: end campaign")
    assert [row["cell"] for row in field.rows("movements", sealed=1)] == ["C2"]
    assert (field.audit().failed, field.audit().pending) == (0, 0)


def test_o12_choices_open_together_and_both_stay_if_nobody_attacks_or_flees():
    field = Field(blue={"Blues": troop("B1")})
    field.move("Reds to B1")
    assert "wait" not in field("Blue: choose wait at B1") + field.entries[-1]["order"]["verb"]
    field.refused("Blue: choose flee at B1", "O12")
    field.refused("Blue: pass", "O8")
    assert "all stay at B1" in field("Red: choose wait at B1")
    assert (field.rows("battles"), field.awaited()) == ([], ["Blue: play or pass (day 1, morning)"])


@pytest.mark.parametrize(("red", "attacker"), [("attack", "Red"), ("wait", "Blue")])
def test_o12_the_newcomer_is_the_attacker_unless_only_the_other_attacks(red, attacker):
    field = Field(blue={"Blues": troop("B1")})
    field.clash("Reds to B1", red, "attack")
    assert field.row("battles")["attacker"] == attacker


def test_o12_a_tower_peeks_once_a_day():
    field = Field(blue={"Blues": troop("B1")}, extra=BLUE_TOWER)
    field.move("Reds to B1")
    assert "holds no tower" in field.refused("Red: peek", "O12")
    field("Blue: peek at B1")
    assert "chooses last" in field.refused("Blue: choose wait", "O12")
    assert "Red chooses to wait at B1" in field("Red: choose wait")
    field("Blue: choose wait")
    field.move("Reds to A1")
    field.move("Reds to B1")
    assert "has had its peek today" in field.refused("Blue: peek", "O12")


def test_o13_a_troop_eats_grain_before_cattle_and_only_if_all_can():
    field = Field({"Reds": troop("A1", assets=["cattle", "grain", "grain"])})
    seen = []
    for _day in range(4):
        field.end_day()
        seen.append((sorted((a.kind, a.left) for a in field.true("Reds").assets), field.scores("Reds")[1]))
    assert seen == [
        ([("cattle", 5), ("grain", 2)], 50),
        ([("cattle", 3)], 50),
        ([("cattle", 3)], 45),
        ([("cattle", 3)], 40),
    ]
    field('referee: adjust Reds gains grain because "a farm"')
    field.end_day()
    assert field.scores("Reds")[1] == 50
    assert [row["fed"] for row in field.rows("supply", troop="Reds")] == [1, 1, 0, 0, 1]


def test_o14_equipment_is_worn_once_until_a_forge():
    field = battle(extra='[places]\nC2 = "forge"')
    for withdrawal, chase in (("B2", "B2"), ("A2", None)):
        field.round("10 70")
        field(f"Blue: withdraw to {withdrawal} dice 10")
        field.end_day()
        assert field.view("Reds").combat.reasons == "50 − 5 worn"
        if chase:
            field.clash(f"Reds to {chase}")
    field.move("Reds to C2")
    assert field.view("Reds").combat.reasons == "50 + 5 forge"


def test_o14_a_troop_that_is_wiped_out_comes_back_worn():
    field = battle(red={"soldiers": 10})
    field.round("90 10")
    assert (field.true("Reds").soldiers, field.row("troops", name="Reds")["combat"]) == (0, 45)


def test_o9_choosing_to_attack_after_the_encounter_says_how_to():
    field = Field(blue={"Blues": troop("B1")})
    field.clash("Reds to B1", red="wait")
    assert "“attack B1”" in field.refused("Blue: choose attack at B1", "O9")
    field("Blue: play", "Blue: attack B1", "Red: choose wait")
    assert field.row("battles")["attacker"] == "Blue"
