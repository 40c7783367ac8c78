import pytest

from tests.ledger.rules.civil_war.tabletop import HEDGE, begun, defending, opened, points, token, unit


def found(**options):
    """The civilians of token 3 are revealed, 17" from Bravo."""
    play = begun(**options)
    play("Relief: shoot 3 with Bravo")
    return play


@pytest.mark.parametrize(
    ("order", "number", "content", "models"),
    [
        ("referee: losses 3 on 2", 2, "civilians", 7),
        ("Relief: losses 99 on 2", 2, "civilians", 0),
        ("Rebels: losses 2 on 1", 1, "Snipers", 3),
        ("Rebels: losses 2 on Snipers", 1, "Snipers", 3),
        ("Relief: losses 1 on 5 by Alpha", 5, "decoy", 0),
    ],
)
def test_c9_losses_reveal_a_token(order, number, content, models):
    play = begun()
    play(order)
    assert (token(play, number)["content"], token(play, number)["models"]) == (content, models)
    assert play.row("reveals")["cause"] == "losses"


def test_c9_a_unit_destroyed_in_hiding_is_not_spawned():
    play = begun()
    play.refused("Relief: losses 5 on Snipers", "C9")
    play("referee: losses 5 on 1", "Relief: end turn")
    assert points(play, "Relief") == [("first blood", 1)]


def test_c9_known_models_are_not_lost_twice():
    play = found()
    assert "Only 10 models" in play.refused("Relief: losses 11 on 3", "C9")
    assert "Only 10 models" in play.refused("Rebels: losses 11 on Alpha", "C9")
    play("Relief: losses 10 on 3")
    assert "all dead" in play.refused("Relief: losses 1 on 3", "C9")


@pytest.mark.parametrize(("strength", "needed"), [(1, 6), (2, 5), (3, 4), (4, 3), (5, 3), (6, 2), (12, 2)])
def test_c10_the_roll_to_wound_follows_strength_against_toughness_3(strength, needed):
    play = found()
    play(f"Relief: hits 6 on 3 strength {strength} AP -1 dice 1 2 3 4 5 6")
    assert token(play, 3)["models"] == 10 - (7 - needed)


def test_c10_civilians_save_on_6_unless_there_is_ap():
    play = found()
    assert "Saved: 1." in play("Relief: hits 3 on 3 strength 3 by Bravo dice 4 4 4 5 6 1")
    assert (token(play, 3)["models"], unit(play, "Bravo")["leadership"]) == (8, 6)
    assert "no save" in play("Relief: hits 1 on 3 strength 3 AP 1 dice 6")
    play.refused("Relief: hits 1 on 2 strength 3", "C10")


def test_c10_the_ledger_rolls_hits_and_the_audit_checks_them():
    play = found()
    play("Relief: hits 40 on 3 strength 6 by Bravo", "referee: end campaign")
    (rolled,) = play.events("hits.rolled")
    assert len(play.rows("rolls", source="seed")) == 40 + rolled["wounds"]
    assert token(play, 3)["models"] == max(0, 10 - rolled["wounds"] + rolled["saved"])
    assert (play.audit().failed, play.audit().pending) == (0, 0)


def test_c11_every_second_civilian_killed_in_the_game_costs_1_leadership():
    play = found()
    play("Relief: losses 1 on 3 by Bravo", "Relief: losses 1 on 3 by Alpha", "Relief: losses 2 on 3")
    assert [unit(play, name)["leadership"] for name in ("Alpha", "Bravo")] == [7, 7]
    play("Relief: end turn", "Rebels: end turn", "Relief: losses 1 on 2 by Bravo")
    assert unit(play, "Bravo")["leadership"] == 6
    play("Relief: losses 9 on 2 by Bravo", "Relief: losses 6 on 3 by Bravo")
    assert unit(play, "Bravo")["leadership"] == 0


def test_c12_civilians_are_rescued_at_exactly_12_inches_and_then_cannot_be_hurt():
    play = found()
    play("Relief: move Bravo to 47.9 12")
    assert token(play, 3)["rescued"] == 0
    play("Relief: move Bravo to 48 12")
    assert token(play, 3)["rescued"] == 1
    play.refused("Relief: losses 1 on 3", "C12")
    play.refused("Relief: hits 1 on 3 strength 4", "C12")


def test_c12_a_unit_rescues_as_it_goes_by():
    play = found()
    play("Relief: move Bravo to 72 0")
    assert token(play, 3)["rescued"] == 1


@pytest.mark.parametrize(("kind", "from_outside"), [("building", 0), ("ruin", 1), ("cover", 1)])
def test_c12_civilians_in_a_building_are_rescued_by_entering_it(kind, from_outside):
    play = begun(kind=kind, trap=False)
    play("Relief: move Alpha to 34 28.1")
    assert (token(play, 2)["content"], token(play, 2)["rescued"]) == ("civilians", from_outside)
    play("Relief: move Alpha to 34 28")
    assert token(play, 2)["rescued"] == 1


@pytest.mark.parametrize(
    ("answer", "models"), [("Rebels: trap dice 1 3", 7), ("Rebels: pass", 10), ("Relief: end turn", 10)]
)
def test_c12_the_rescue_waits_for_the_trap_or_the_next_order(answer, models):
    play = begun()
    play("Relief: move Bravo to 72 1", 'Rebels: luck "boom"')
    assert token(play, 3)["rescued"] == 0
    assert "trap on token 3" in play.rows("awaited", actor="Rebels")[0]["what"]
    play(answer)
    assert (token(play, 3)["rescued"], token(play, 3)["models"]) == (1, models)


def test_c12_a_unit_that_the_trap_destroys_rescues_nobody():
    play = begun()
    play("referee: losses 8 on Bravo", "Relief: move Bravo to 52 12", "Rebels: trap dice 3 1")
    assert (token(play, 3)["rescued"], unit(play, "Bravo")["models"]) == (0, 0)


def test_c12_a_unit_that_deploys_in_their_building_rescues_civilians_that_another_revealed():
    play = begun(alpha="34 29.5", bravo="34 26", trap=False)
    events = play.events("token.revealed") + play.events("civilians.rescued")
    assert [event["by"] for event in events] == ["Alpha", "Bravo"]


def test_c12_a_unit_that_the_referee_brings_back_rescues_those_in_reach():
    play = begun()
    play("referee: losses 8 on Bravo", "Relief: move Bravo to 52 12", "Rebels: trap dice 3 1")
    play('referee: adjust Bravo models +1 because "a save was forgotten"')
    assert token(play, 3)["rescued"] == 1


def test_c12_another_unit_in_reach_takes_over_from_one_that_the_trap_destroys():
    play = begun(alpha="60 2", scenery=HEDGE)
    play("referee: losses 8 on Bravo", "Relief: move Bravo to 52 12", "Rebels: trap dice 3 1")
    assert [event["by"] for event in play.events("civilians.rescued")] == ["Alpha"]


@pytest.mark.parametrize(("after", "models"), [("losses 4 on 3 by Bravo", 6), ("end turn", 10)])
def test_c5_c12_a_blind_shot_is_resolved_before_the_rescue(after, models):
    play = found(bravo="60 2", scenery=HEDGE, trap=False)
    play(f"Relief: {after}")
    assert (token(play, 3)["rescued"], token(play, 3)["models"]) == (1, models)


@pytest.mark.parametrize(("rescued_only", "alive"), [(False, [("alive", 1)]), (True, [])])
def test_c13_living_civilians_score_for_the_attacker_and_hidden_tokens_for_the_defender(rescued_only, alive):
    play = begun(rescued_only=rescued_only)
    play("Relief: move Bravo to 52 12", "referee: end campaign")
    assert points(play, "Relief") == [*alive, ("rescued", 1)]
    assert points(play, "Rebels") == [("unrevealed", 1)] * 4


def test_c13_every_token_revealed_and_first_and_last_blood():
    play = begun()
    play("Rebels: losses 10 on Alpha", *(f"referee: losses 10 on {number}" for number in (1, 2, 4, 5)))
    assert ("all revealed", 3) not in points(play, "Relief")
    play("referee: losses 9 on 3", "referee: end campaign")
    assert points(play, "Relief") == [("alive", 1), ("all revealed", 3), ("last blood", 1)]
    assert points(play, "Rebels") == [("first blood", 1), ("wiped out", 1)]
    assert play.row("scores", kind="last blood")["reason"] == "last blood (Militants)"


def test_c13_a_draw_stands():
    play = begun()
    play(*(f"referee: losses 1 on {number}" for number in (2, 3, 5)))
    assert "draw, 2 all" in play("referee: end campaign")


def test_c14_decoys_come_by_1_or_3_before_placing():
    play = opened()
    play.refused("Rebels: decoys 2", "C14")
    play.refused("Relief: decoys 1", "C14")
    assert "costs 3" in opened(trap=False).refused("Rebels: decoys 3", "C14")
    play("Rebels: place 1 at 12 12 as Snipers")
    assert "before" in play.refused("Rebels: decoys 1", "C14")
    play = opened()
    play("Rebels: decoys 3")
    assert (play.row("awaited")["what"], play.row("sides", name="Rebels")["command_points"]) == (
        "place 7 tokens",
        0,
    )


def test_c14_the_trap_follows_a_reveal_once_a_game_and_costs_no_leadership():
    play = begun()
    play.refused("Rebels: trap", "C14")
    play('referee: adjust Rebels command points +9 because "a test"', "referee: losses 1 on 2")
    play.refused("Rebels: trap", "C14")
    play("Relief: shoot 3 with Bravo")
    assert "D3" in play.refused("Rebels: trap dice 4 1")
    play("Rebels: trap dice 1 3")
    assert (unit(play, "Bravo")["models"], unit(play, "Bravo")["leadership"], token(play, 3)["models"]) == (
        9,
        7,
        7,
    )
    assert "once a game" in play.refused("Rebels: trap", "C14")


def test_c14_the_trap_needs_its_points_and_its_moment():
    assert "costs 2" in found(trap=False).refused("Rebels: trap", "C14")
    play = found()
    play("Relief: move Alpha to 34 45")
    assert "just after" in play.refused("Rebels: trap", "C14")


def test_c14_a_spawn_leaves_the_trap_open():
    play = begun(bravo="72 0", scenery=HEDGE)
    play("Relief: move Bravo to 70 34", "Rebels: spawn Militants at 60 38", "Rebels: trap on 3 dice 1 1")
    assert (token(play, 3)["models"], token(play, 3)["rescued"]) == (9, 1)


def test_c14_the_satellite_follows_a_move_once_a_game():
    play = defending()
    play.refused("Relief: satellite", "C14")
    play("Rebels: shift 5 to 13 38", "Rebels: shift 4 to 61 38")
    play.refused("Relief: satellite on 5", "C14")
    play.refused("Rebels: satellite", "C14")
    play("Relief: satellite", "Rebels: spawn Militants at 61 38", "Rebels: shift 1 to 13 12")
    assert "once a game" in play.refused("Relief: satellite", "C14")
    assert [(row["stratagem"], row["cost"], row["token"]) for row in play.rows("stratagems")] == [
        ("decoys", 1, None),
        ("satellite", 3, 4),
    ]


def test_c14_the_satellite_needs_its_points():
    play = defending()
    play('referee: adjust Relief CP -1 because "spent on a re-roll"', "Rebels: shift 5 to 13 38")
    assert "costs 3" in play.refused("Relief: satellite", "C14")


def test_the_referee_puts_right_what_a_void_cannot_reach():
    play = found()
    play("Rebels: losses 10 on Alpha", "Relief: losses 10 on 3")
    assert points(play, "Rebels") == [("first blood", 1), ("wiped out", 1)]
    changes = ("Alpha models +2", "3 models +1", "Bravo leadership -1", "Rebels score -2")
    play(*(f'referee: adjust {change} because "miscounted"' for change in changes))
    assert points(play, "Rebels") == [("adjusted", -2)]
    assert (unit(play, "Alpha")["models"], unit(play, "Bravo")["leadership"], token(play, 3)["models"]) == (
        2,
        6,
        1,
    )
    for change in ("Alpha models -3", "3 models +10", "2 models -1", "Alpha score +1", "Snipers models -1"):
        play.refused(f'referee: adjust {change} because "no"')
