"""A move that plays, and choices that a plan makes (O22)."""

import pytest

from ledger.intake.reading import read_in
from tests.ledger.rules.operations.field import Field, troop
from tests.support import Play, audit_of, rechained


def facing(red=None, blue=None, **options):
    return Field({"Reds": troop("A1", **red or {})}, {"Blues": troop("B1", **blue or {})}, **options)


def shown(field):
    return {event["side"]: event["intent"]["stance"] for event in field.events("choice.shown")}


def check_audit(field):
    """At every length, while the plans are sealed, and once they are open."""
    lines = field.lines
    assert [audit_of(lines[:count]).problem for count in range(2, len(lines) + 1)] == [None] * (
        len(lines) - 1
    )
    field("referee: end campaign")
    audit = field.audit()
    assert (audit.problem, audit.pending) == (None, 0)


@pytest.mark.parametrize(("die", "place"), [(3, ("D1", 1)), (4, ("C1", 0))])
def test_o22_a_move_plays_rolls_stealth_and_moves_in_one_entry(die, place):
    field = Field({"Reds": troop("D1")}, extra='[places]\nA3 = "tower"')
    before = len(field.lines)
    assert f"Stealth {die}" in field(f"Red: move Reds to C1 dice {die}")
    assert (len(field.lines), field.true("Reds").cell, field.shown("Reds")) == (before + 1, "C1", place)
    assert field.entries[-1]["order"] == {"verb": "move"} and field.state.active == "Blue"
    check_audit(field)


def test_o22_a_refused_move_rolls_nothing_and_play_still_rolls_first():
    field = Field()
    field.refused("Red: move Reds to C3", "O1")
    field.refused("Blue: move Reserve to B3", "O8")
    assert not field.events("stealth.rolled")
    field("Red: play dice 2")
    assert "0 dice" in field.refused("Red: move Reds to B1 dice 2")
    field("Red: move Reds to B1")
    assert len(field.events("stealth.rolled")) == 1


@pytest.mark.parametrize(
    ("order", "turns"),
    [
        ("Red: move nothing", 1),
        ("Red: drop grain from Reds", 1),
        ("Red: split 5 from Reds as Few; Few to B1", 1),
        ("referee: move nothing", 1),
        ("Red: split 5 from Reds as Few", 0),
        ("Red: block hunger for Reds", 0),
    ],
)
def test_o22_only_a_lone_split_merge_or_block_takes_no_turn(order, turns):
    field = Field({"Reds": troop("A1", commander="Fren", assets=["grain"])})
    field(order)
    assert (field.state.turns, len(field.events("stealth.rolled"))) == (turns, turns)
    check_audit(field)


@pytest.mark.parametrize("ending", ["dice 3", "with grain dice 3", "anyway dice 3", "quand même dés 3"])
def test_o22_the_die_is_no_part_of_a_new_troop_s_name(ending):
    field = Field({"Reds": troop("A1", assets=["grain"])})
    assert "Stealth 3" in field(f"Red: move Reds to B1; split 5 from Reds as Garde de fer {ending}")
    assert field.true("Garde de fer").soldiers == 5


def test_o22_horses_that_were_just_captured_serve_in_a_move_that_plays():
    field = facing({"soldiers": 25}, {"assets": ["horses", "horses"]})
    field.clash("Reds to B1", blue="flee")
    field("Blue: withdraw to B2 dice 1", "Blue: pass", "Red: move Reds to C1 then D1")
    assert field.true("Reds").cell == "D1"


@pytest.mark.parametrize(
    "plan",
    [
        *("plan flee", "plan B1 flee", "plan choose flee", "plan flee at B1", "plan: always flee"),
        *("plan flee at encounters, withdraw below 50% to C1", "plan withdraw below 50% and choose flee"),
        *("always flee", "toujours fuir", "fuis toujours", "plan B1 fuir en cas de rencontre repli vers C1"),
    ],
)
def test_o22_a_plan_makes_the_choice_and_keeps_it_until_all_have_chosen(plan):
    field = facing()
    field(f"Blue: {plan}")
    assert "The plan of Blue makes its choice at B1" in field("Red: move Reds to B1")
    assert field.awaited() == ["Red: choose attack, wait or flee at B1"]
    assert b"flee" not in b"".join(field.lines)
    assert "Blue chooses to flee" in field.brief("Blue") and "flee" not in field.brief("Red")
    field.refused("Blue: choose wait")
    assert "depends on a secret of Blue" in field("Red: choose attack", dry_run=True)
    field("Red: choose attack")
    assert field.awaited() == ["Blue: withdraw from B1"]


def test_o22_with_both_plans_a_battle_takes_two_orders():
    ford = Play.example("the-ford")
    ford("Horde: go first", "Horde: plan attack withdraw below 80% to D2", "Garde: always wait")
    ford("Horde: move Loups to C1 dice 3", "Garde: move Piques to C2 dice 4")
    assert "Battle 1, at C2" in ford("Horde: move Loups to C2 dice 1")
    ford("referee: resolve C2 dice 30 45 60")
    assert ford.row("battles")["winner"] == "Garde" and not ford.state.encounters
    check_audit(ford)


def test_o22_a_cell_s_choice_comes_before_the_standing_one_which_serves_where_it_has_none():
    field = facing()
    field("Red: always attack", "Red: plan B1 wait", "Blue: always flee", "Blue: plan B1 withdraw below 10%")
    field("Red: move Reds to B1")
    assert shown(field) == {"Red": "wait", "Blue": "flee"}


def test_o22_always_keeps_the_rest_of_the_plan_and_can_be_taken_back():
    field = facing()
    field("Blue: plan withdraw below 40%", "Blue: always wait")
    assert "wait at encounters; withdraw below 40%" in field.brief("Blue")
    field("Blue: always ask", "Red: move Reds to B1")
    assert len(field.awaited()) == 2 and "Blue: withdraw below 40%" in field.brief("Blue")


def test_o22_a_plan_answers_an_encounter_that_is_open_and_a_later_one_changes_nothing():
    field = facing()
    field("Red: move Reds to B1", "Blue: always flee", "Blue: always attack", "Red: always wait")
    assert shown(field) == {"Red": "wait", "Blue": "flee"}
    check_audit(field)


def test_o22_a_peek_opens_a_planned_choice():
    field = Field(
        {"Reds": troop("A1"), "Eye": troop("E1", 5)}, {"Blues": troop("B1")}, extra='[places]\nE1 = "tower"'
    )
    field("Blue: always attack", "Red: move Reds to B1")
    assert "Blue chooses to attack Red" in field("Red: peek")
    field("Red: choose wait")
    assert field.row("battles")["attacker"] == "Blue"
    check_audit(field)


def test_o22_plans_choose_after_a_withdrawal_an_arrival_and_a_declared_attack():
    field = Field({"Reds": troop("A1"), "Rear": troop("C1", 20)}, {"Blues": troop("B1")})
    field("Red: always wait", "Blue: always wait", "Blue: plan B1 flee", "Red: move Reds to B1")
    assert "all stay at C1" in field("Blue: withdraw to C1")
    assert "all stay at A3" in field('referee: reinforce Red with 9 as New at A3 because "so"')
    assert "Battle 1, at C1" in field("Blue: attack C1")
    check_audit(field)


@pytest.mark.parametrize("secret", ["", "secret"])
def test_o22_a_plan_breaks_no_truce(secret):
    field = facing()
    field("Red: always attack", f"Red: propose {secret} treaty Calm with Blue: truce", "Blue: sign Calm")
    field("Red: move Reds to B1", "Blue: choose wait")
    assert shown(field) == {"Red": "wait", "Blue": "wait"}
    check_audit(field)
    assert not field.rows("promises", status="broken")


def test_o22_a_planned_choice_needs_a_plan_at_once_and_that_plan_s_choice_in_the_end():
    field = facing()
    field("Blue: always wait", "Red: move Reds to B1")
    entries = field.entries
    entries[-1]["events"][-1]["side"] = "Red"
    assert audit_of(rechained(entries)).first_bad == len(entries)

    field("Red: choose attack", "referee: end campaign")
    entries = field.entries
    [event for event in entries[-2]["events"] if event["type"] == "choice.shown"][-1]["intent"]["stance"] = (
        "flee"
    )
    assert audit_of(rechained(entries[:-1])).first_bad == len(entries) - 1  # he would not have fought
    assert audit_of(rechained(entries)).first_bad == len(entries) - 1


@pytest.mark.parametrize(
    ("post", "order"),
    [
        ("Nous fuyons toujours.", "always flee"),
        ("We will always attack at encounters.", "always attack"),
        ("Nous attaquerons toujours. Je me replie si je perds 40 %.", "plan attack withdraw below 60%"),
        ("Nous attendons toujours.", ""),
        ("Les Reds marchent sur B1.", "move Reds to B1"),
    ],
)
def test_o22_in_prose(post, order):
    assert read_in(facing().ledger, post, "Red").text.strip() == order


def test_each_side_s_silent_days_are_counted():
    field = Field()
    for _day in range(2):
        day = field.state.turn
        while (state := field.state).turn == day:
            field(
                "Red: go first"
                if state.chooser
                else "Red: pass"
                if state.active == "Red"
                else "referee: pass"
            )
    assert [row["silent_turns"] for row in field.rows("sides")] == [0, 2]
    field('Blue: declare "Back"')
    assert field.row("sides", name="Blue")["silent_turns"] == 0
