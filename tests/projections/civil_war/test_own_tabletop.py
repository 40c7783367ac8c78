import math
from contextlib import closing
from itertools import combinations

import pytest

from ledger.intake.seats import seat_of
from projections.database.catching_up import tables_at
from projections.database.reader import Reader
from projections.drawing.cartographer import cartographer
from projections.drawing.shapes import Link, Text
from projections.drawing.svg import svg
from projections.own_map import own_map_of
from projections.own_page import own_page_of
from tests.ledger.rules.civil_war.tabletop import KEY, SETUP, SPOTS, begun, opened, placed
from tests.maps import collisions
from tests.support import Play


def drawn(play, actor):
    with closing(tables_at(play.ledger, play.ledger.head()[0])) as db:
        return own_map_of(Reader(db.conn), seat_of(play.ledger, actor))


def shown(own):
    return svg(own.picture), own.picture.spots, [key.label for key in own.picture.legend]


def captions(own):
    return {shape.text: shape.at for shape in own.picture.shapes if isinstance(shape, Text) and shape.halo}


def test_only_the_defender_s_map_shows_the_key():
    play, twin = placed(), placed(KEY | {1: "decoy", 5: "Snipers"})
    assert set(captions(drawn(play, "Rebels"))) == {"Snipers", "Militants", "Civilians", "Decoy", "Chapel"}
    assert shown(drawn(play, "Relief")) == shown(drawn(twin, "Relief"))


def test_a_token_s_spot_is_where_its_position_is_drawn():
    own = drawn(placed(), "Relief")
    middle = own.picture.spots["token 4"].at
    at = (own.origin[0] + 600 * own.scale[0], own.origin[1] + 380 * own.scale[1])
    assert math.dist(middle, at) < 0.01


def test_a_unit_on_a_token_is_drawn_beside_it():
    spots = drawn(begun(alpha="34 26", trap=False), "Relief").picture.spots
    assert min(math.dist(one.at, other.at) for one, other in combinations(spots.values(), 2)) >= 36


def test_a_caption_keeps_off_the_scenery_s_name():
    own = drawn(begun(alpha="34 26", trap=False), "Relief")
    assert {"Alpha (10)", "Chapel"} <= captions(own).keys() and not collisions(own.picture, "near")


@pytest.mark.parametrize("edge", ["0 24", "24 0"])
def test_a_unit_on_the_edge_keeps_off_the_table_s_inches(edge):
    assert not collisions(drawn(begun(alpha=edge, trap=False), "Relief").picture, "near")


def test_the_scenery_is_drawn_once_and_the_defender_s_hatching_stays_off_the_other_map():
    play = opened()
    play("Rebels: place 1 at 12 12 as Snipers")
    with closing(tables_at(play.ledger, play.ledger.head()[0])) as db:
        reader = Reader(db.conn)
        rebels, relief = (own_map_of(reader, seat_of(play.ledger, side)) for side in ("Rebels", "Relief"))
    assert rebels.picture.regions[-1] is relief.picture.regions[-1]
    assert "<pattern" in svg(rebels.picture) and "<pattern" not in svg(relief.picture)
    assert shown(relief) == shown(drawn(play, "Relief"))


def test_only_the_pieces_that_an_entry_touched_have_changed():
    play = begun(trap=False)
    since = play.ledger.head()[0]
    play("Relief: move Bravo to 52 12")
    with closing(tables_at(play.ledger, since + 1)) as db:
        changed = cartographer(Reader(db.conn)).changed(since, since + 1)
    assert changed == {Link("unit", "Bravo"), Link("token", "3")}


def test_a_tap_on_an_enemy_lists_the_twenty_nearest_shooters():
    units = "".join(f"U{n} = {{ models = 1, leadership = 1, range = 1 }}\n" for n in range(25))
    play = Play(SETUP.replace("[attacker.units]\n", f"[attacker.units]\n{units}"))
    play("Rebels: decoys 1", *(f"Rebels: place {n} at {at} as {KEY[n]}" for n, at in SPOTS.items()))
    play(*(f"Relief: deploy U{n} at {44 - n} 0" for n in range(25)))
    play("Relief: deploy Alpha at 72 0", "Relief: deploy Bravo at 72 1")
    spot = own_page_of(seat_of(play.ledger, "Relief")).at("token 5")
    assert spot.reached_from == [f"unit U{n}" for n in range(24, 4, -1)] and len(spot.obstacles) == 20


def test_a_name_typed_while_the_table_is_bare_finds_nothing():
    page = own_page_of(seat_of(opened().ledger, "Relief"))
    assert not page.at(page.named("token 1")).facts
