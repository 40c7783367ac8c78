from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from shapely import LineString, box

from ledger.rules.civil_war.geometry import Bands, Point, Rectangle, Walk, within
from tests.ledger.rules.civil_war.tabletop import HEDGE, begun, defending, opened, placed, token, unit


def test_c3_a_token_in_the_open_is_revealed_at_exactly_12_inches():
    play = begun(bravo="40 2")
    play("Relief: move Bravo to 52.7 2.4")
    assert token(play, 3)["content"] is None
    play("Relief: move Bravo to 52.8 2.4")
    assert [(row["token"], row["cause"], row["unit"]) for row in play.rows("reveals")] == [
        (3, "sight", "Bravo")
    ]


@pytest.mark.parametrize(("x", "content"), [("0", "decoy"), ("24", "decoy"), ("24.1", None)])
def test_c3_a_unit_is_checked_along_its_whole_move(x, content):
    play = begun(alpha=f"{x} 48")
    play(f"Relief: move Alpha to {x} 29")
    assert token(play, 5)["content"] == content


def test_c3_a_token_behind_scenery_is_revealed_at_exactly_6_inches():
    play = begun(bravo="60 0", scenery=HEDGE)
    play("Relief: move Bravo to 60 5.9")
    assert token(play, 3)["content"] is None
    play("Relief: move Bravo to 60 6")
    assert play.row("reveals")["cause"] == "range"


@pytest.mark.parametrize(("to", "content"), [("68 4", None), ("68.1 4", "civilians")])
def test_c3_a_line_of_sight_that_grazes_a_corner_is_blocked(to, content):
    play = begun(bravo="60 4", scenery=HEDGE)
    play(f"Relief: move Bravo to {to}")
    assert token(play, 3)["content"] == content


def test_c3_a_glimpse_between_two_walls_reveals():
    walls = "".join(
        f'[scenery.W{int(left)}]\nkind = "cover"\nfrom = [{left}, 7]\nto = [{right}, 8]\n'
        for left, right in ((45, 60.5), (60.7, 72))
    )
    play = begun(bravo="53 3", scenery=walls)
    assert not play.rows("reveals")
    play("Relief: move Bravo to 70 3")
    assert play.row("reveals")["cause"] == "sight"


@pytest.mark.parametrize(("kind", "content"), [("building", "Snipers"), ("ruin", "Snipers"), ("cover", None)])
def test_c3_entering_a_building_or_a_ruin_reveals_from_any_distance(kind, content):
    play = begun(alpha="30 2", scenery=f'[scenery.Hall]\nkind = "{kind}"\nfrom = [10, 10]\nto = [30, 14]')
    play("Relief: move Alpha to 30 9.9")
    assert token(play, 1)["content"] is None
    play("Relief: move Alpha to 30 10")
    assert token(play, 1)["content"] == content


def test_c3_deploying_in_sight_reveals_and_the_deployment_goes_on():
    play = placed()
    play("Relief: deploy Alpha at 12 0", "Relief: deploy Bravo at 46 2")
    play.refused("Relief: end turn", "C6")
    assert "Snipers" in play("Rebels: spawn 1 at 12 12")


def test_c3_a_destroyed_unit_sees_nothing_and_stays_put():
    play = defending(alpha="28 38")
    play("Rebels: losses 10 on Alpha", "Rebels: shift 5 to 18 38", "Rebels: end turn")
    assert token(play, 5)["content"] is None
    assert "destroyed" in play.refused("Relief: move Alpha to 20 38")


_points = st.builds(Point, st.integers(0, 40), st.integers(0, 40))
_walls = st.builds(
    lambda low, w, d: Rectangle(low, Point(low.x + w, low.y + d)), _points, *[st.integers(1, 12)] * 2
)


@settings(max_examples=150)
@given(_points, _points, _points, st.lists(_walls, max_size=3))
def test_c3_sight_along_a_move_misses_nothing_that_sampling_finds(start, end, target, walls):
    eyes = [tuple(a + Fraction(n, 32) * (b - a) for a, b in zip(start, end, strict=True)) for n in range(33)]
    shapes = [box(*wall.low, *wall.high) for wall in walls]

    def sees(eye):
        line = LineString([tuple(map(float, eye)), target])
        return within(eye, target, 20) and not any(line.distance(shape) == 0 for shape in shapes)

    assert Walk(start, start).sees(target, 20, walls) == sees(start)
    assert Walk(start, end).sees(target, 20, walls) == Walk(end, start).sees(target, 20, walls)
    assert Walk(start, end).sees(target, 20, walls) or not any(map(sees, eyes))


@given(st.integers(1, 400), st.lists(st.tuples(st.integers(0, 4), _walls)), _points, st.integers(0, 50))
def test_bands_find_all_that_overlap_an_area_and_forget_what_has_left(length, moves, point, reach):
    bands, area = Bands(max(length, 52)), point.square(reach)
    for number, wall in moves:
        bands.put(number, wall)
    gaps = {n: box(*wall.low, *wall.high).distance(box(*area.low, *area.high)) for n, wall in moves}
    near = list(bands.near(area))
    assert near == sorted(near) and all(gaps[number] < 10 for number in near)
    assert {number for number, gap in gaps.items() if gap == 0} <= set(near)


def test_c4_an_unmeasured_game_takes_the_players_word():
    play = begun(measured=False)
    play.refused("Relief: move Alpha to 3 3", "C4")
    play.refused("Relief: rescue 3 with Alpha", "C12")
    play("Relief: spot 3 with Alpha", "Rebels: trap dice 1 2", "Relief: rescue 3 with Alpha")
    play("Relief: shoot 4 with Bravo", "Rebels: spawn Militants", "Relief: end turn")
    play.refused("Rebels: snipe Alpha from 2", "C7")
    play("Rebels: snipe Alpha from 1", "Rebels: shift 5", "Relief: satellite", "referee: end campaign")
    assert [token(play, 3)[column] for column in ("x", "y", "models", "rescued")] == [None, None, 8, 1]
    assert (play.audit().failed, play.audit().pending) == (0, 0)


@pytest.mark.parametrize("deployed", [[], ["Relief: deploy Bravo"]])
def test_c4_the_attackers_first_order_deploys_what_has_no_position(deployed):
    opened(measured=False).refused("Relief: end turn", "C2")
    placed().refused("Relief: end turn", "C2")
    play = placed(measured=False)
    play.refused("Rebels: shift 5", "C2")
    play(*deployed, "Relief: spot 3 with Alpha", "Relief: rescue 3 with Alpha", "Relief: end turn")
    assert [row["status"] for row in play.rows("forces", side="Relief")] == ["in play"] * 2
    assert (token(play, 3)["rescued"], play.audit().failed) == (1, 0)


@pytest.mark.parametrize("order", ["spot 3 with Alpha", "rescue 3 with Alpha", "move Alpha"])
def test_c4_a_measured_game_takes_nobodys_word(order):
    assert "is measured" in begun().refused(f"Relief: {order}", "C4")


def test_c5_blind_fire_reaches_exactly_the_range_and_needs_no_sight():
    play = begun(alpha="34.1 48", bravo="34 48")
    assert '24.1" away' in play.refused("Relief: shoot 2 with Alpha", "C5")
    play("Relief: shoot 2 with Bravo")
    assert token(play, 2)["content"] == "civilians"


def test_c5_blind_fire_is_once_a_unit_a_round_and_at_any_moment_of_it():
    play = begun()
    play("Relief: shoot 2 with Alpha")
    play.refused("Relief: shoot 5 with Alpha", "C5")
    assert "already revealed" in play.refused("Relief: shoot 2 with Bravo", "C5")
    play("Relief: end turn", "Relief: shoot 3 with Bravo", "Rebels: end turn", "Relief: shoot 5 with Alpha")
    assert [row["token"] for row in play.rows("reveals", cause="blind fire")] == [2, 3, 5]


def test_c6_the_defender_reveals_units_at_the_start_of_his_turn():
    play = begun()
    play.refused("Rebels: reveal 4", "C6")
    play("Relief: end turn")
    assert play.refused("Rebels: reveal 3", "C6") == play.refused("Rebels: reveal 5", "C6")
    play("Rebels: reveal Militants", "Rebels: spawn Militants at 60 38", "Rebels: move Militants to 50 38")
    assert "start of the turn" in play.refused("Rebels: reveal 1", "C6")


def test_c6_a_unit_spawns_at_once_within_exactly_4_inches():
    play = defending()
    play.refused("Rebels: spawn Militants at 60 38", "C6")
    play("Rebels: reveal 4")
    for order in ("Rebels: end turn", "Relief: shoot 3 with Bravo", "Relief: losses 1 on Militants"):
        play.refused(order, "C6")
    assert '4.1" from token 4' in play.refused("Rebels: spawn Militants at 57.6 34.7", "C6")
    play("referee: spawn Militants at 57.6 34.8", "Rebels: end turn")
    assert (unit(play, "Militants")["x"], unit(play, "Militants")["token"]) == (57.6, 4)


def test_c7_the_hidden_shot_reaches_exactly_the_range_once_a_turn():
    play = defending(
        alpha="48.1 12",
        bravo="48 12",
        scenery=HEDGE.replace("[56, 7]", "[55, 5]").replace("[64, 8]", "[56, 20]"),
    )
    play.refused("Rebels: snipe Alpha from 1", "C7")
    play("Rebels: snipe Bravo from 1", "Rebels: losses 1 on Bravo")
    play.refused("Rebels: snipe Bravo from 1", "C7")
    play.refused("Rebels: losses 1 on Bravo by Snipers", "C7")
    assert (token(play, 1)["content"], play.row("shots")["token"]) == (None, None)
    play("Rebels: end turn", "Relief: end turn", "Rebels: snipe Bravo from Snipers", "referee: end campaign")
    assert [(row["turn"], row["token"], row["unit"]) for row in play.rows("shots")] == [
        (1, 1, "Snipers"),
        (2, 1, "Snipers"),
    ]


def test_c7_range_is_measured_from_any_point_of_the_tokens_scenery():
    key = {1: "Snipers", 2: "Militants", 3: "civilians", 4: "civilians", 5: "decoy"}
    play = defending(key=key, alpha="38 46.1", bravo="30 46")
    play.refused("Rebels: snipe Alpha from 2", "C7")
    assert "under fire" in play("Rebels: snipe Bravo from 2")


def test_c7_any_other_shot_reveals_the_token():
    play = defending(alpha="34 40")
    play("Rebels: snipe Alpha from 1", "Rebels: shoot Alpha with Snipers")
    assert play.row("reveals", token=1)["cause"] == "shot"
    play("Rebels: spawn Snipers at 10 10")
    assert 'range of Snipers is 36"' in play.refused("Rebels: shoot Alpha with Snipers", "C7")


@pytest.mark.parametrize(
    "order",
    [
        "snipe 3 from 4",
        "snipe 2 from 1",
        "snipe civilians from 1",
        "shoot 3 with Militants",
        "losses 1 on 3 by Militants",
        "losses 1 on 2 by Militants",
        "losses 1 on 3",
        "losses 1 on 2",
        "hits 2 on 3 strength 4",
    ],
)
def test_c7_the_defender_never_targets_civilians(order):
    play = begun()
    play("Relief: shoot 3 with Bravo", "Relief: end turn", "Rebels: reveal 4", "Rebels: spawn 4 at 60 36")
    assert "never targets civilians" in play.refused(f"Rebels: {order}", "C7")


def test_c8_a_token_moves_up_to_exactly_6_inches_once_a_turn():
    play = begun()
    play.refused("Rebels: shift 1 to 13 12", "C8")
    play("Relief: end turn")
    assert '6.1"' in play.refused("Rebels: shift 1 to 15.6 16.9", "C8")
    play("Rebels: shift 1 to 15.6 16.8")
    assert "already moved" in play.refused("Rebels: shift 1 to 15 16", "C8")


def test_c8_a_token_keeps_exactly_6_inches_from_the_edges_and_other_tokens():
    play = defending()
    assert '5.9" from an edge' in play.refused("Rebels: shift 5 to 12 42.1", "C8")
    play("Rebels: shift 4 to 60 42", "Rebels: shift 5 to 12 32", "Rebels: shift 1 to 12 18")
    play("Rebels: end turn", "Relief: end turn", "Rebels: shift 5 to 12 26")
    assert '5.9" from token 5' in play.refused("Rebels: shift 1 to 12 20.1", "C8")
    play("Rebels: shift 1 to 12 20")


def test_c8_a_token_in_a_building_or_a_ruin_stays_but_one_in_cover_moves():
    for kind in ("building", "ruin"):
        assert "Chapel" in defending(kind=kind).refused("Rebels: shift 2 to 35 24", "C8")
    assert "moves to (35, 24)" in defending(kind="cover")("Rebels: shift 2 to 35 24")


def test_c8_a_token_that_moves_into_sight_is_revealed():
    play = defending(alpha="30 38")
    play("Rebels: shift 5 to 18 38")
    assert play.row("reveals")["unit"] == "Alpha"
    play.refused("Relief: satellite", "C14")
