"""What the one map shows: armies, labels that keep apart, and a ground that the browser keeps."""

import json
import random
import re
from contextlib import closing
from functools import partial

import pytest
from playwright.sync_api import expect

from campaigns import shipped
from ledger.i18n.naming import naming
from ledger.inputs.maps.files import read_map
from ledger.intake.seats import seat_of
from ledger.rules.nations.armies import standing_on
from projections.database.catching_up import tables_at
from projections.database.reader import Reader
from projections.drawing.cartographer import cartographer
from projections.drawing.lettering import apart
from projections.drawing.shapes import groups_in
from projections.drawing.svg import svg
from projections.own_map import own_map_of
from tests.ledger.inputs import made_maps
from tests.ledger.rules.nations.realm import ACTIONS, Realm
from tests.maps import about, collisions, labels
from tests.support import Play, map_file, maps_to_try

BOARDS = {"hexes.hexjson": made_maps.hexjson(9, 8), "squares.geojson": made_maps.squares(11, 5)}


def picture_of(play, kept=None):
    play.rows("campaign")
    reader = Reader(play.db.conn, {} if kept is None else kept)
    with naming(reader.names):
        return cartographer(reader).draw(reader.campaign["entries"])


def said_of(picture, cell):
    return [group.title for group in groups_in(picture.layers()) if group.title and cell in group.spots]


@pytest.mark.long_sample
@pytest.mark.parametrize("example", sorted(shipped(), key=lambda name: name != "the-chapel"))
def test_no_two_labels_collide_at_any_moment(example):
    play = Play.example(example, played=True)
    newest = play.ledger.head()[0]
    with closing(tables_at(play.ledger, newest)) as db:
        drawer = cartographer(Reader(db.conn))
        for entry in range(newest, 0, -1 - newest // 30):
            picture = drawer.draw(entry)
            assert not collisions(picture, "near") + collisions(picture, "far"), entry


@pytest.mark.parametrize("name", maps_to_try(BOARDS, "azgaar-cells.geojson", "uk-nuts3.hexjson"))
def test_long_names_keep_apart_on_any_board(name, tmp_path):
    cells = read_map(path := map_file(name, BOARDS, tmp_path)).cells
    land = [cell for cell in cells if not cells[cell].sea]
    setup = f'name = "Essai"\nrules = "nations"\n[map]\nfile = {json.dumps(str(path))}\n'

    def reached(start):
        found = [start]
        for cell in found:
            found += [near for near in cells[cell].neighbours if near in land and near not in found]
        return found

    for nation in ("Sérénissime République des Îles du Ponant", "WWWWWW", "Ys"):
        own = next(found[:7] for start in land if (found := reached(start))[6:])
        land = [cell for cell in land if cell not in own]
        setup += f'[nations."{nation}"]\ncapital = "{own[0]}"\nmetropole = {json.dumps(own)}\n'
        setup += "treasury = 1\npopulation = 9000\nreserve = { basic = 12000 }\n"
    picture = picture_of(Play(setup, tmp_path))
    assert not collisions(picture, "near") + collisions(picture, "far")
    assert "WWWWWW" in dict(labels(picture.layers(), "far"))


def test_only_the_pieces_of_a_crowd_are_moved_apart():
    rng = random.Random(1)
    points = [(400, 400), *((rng.uniform(0, 20), rng.uniform(0, 20)) for _piece in range(15))]
    drawn = apart(points, 30, (0, 0, 480, 480))
    assert drawn[:2] == points[:2] and min(min(point) for point in drawn) >= 0
    assert all(max(abs(x - a), abs(y - b)) >= 30 for k, (x, y) in enumerate(drawn) for a, b in drawn[:k])


def test_each_cell_shows_the_units_that_would_defend_it():
    realm = Realm(A="reserve = { elite = 9, basic = 23 }")
    realm("A: garrison A8 with 2 elite")
    realm.agree("B leases A 2 medium")
    realm.take("B8")
    realm.end_turns()
    picture = picture_of(realm)
    for name, nation in realm.state.nations.items():
        for cell, force in standing_on(realm.state, name, sorted(nation.held)).items():
            (army,) = (line for line in said_of(picture, cell) if re.match("If attacked|No unit", line))
            assert sum(map(int, re.findall(r"\d+", army))) == sum(force.values()), (cell, army)


def test_an_operation_s_attack_has_an_arrow_once_its_move_is_known():
    play = Play.example("the-ford", played=True)
    for newest, is_known in ((12, False), (play.ledger.head()[0], True)):
        with closing(tables_at(play.ledger, newest)) as db:
            keys = [key.label for key in cartographer(Reader(db.conn)).draw(12).legend]
        assert "Battle under way" in keys and ("Attack" in keys) == is_known


def test_a_map_that_is_kept_is_never_stale():
    realm, kept = Realm(ACTIONS), {}
    for order in (
        "A: attack B8 with 2 elite",
        "B: abandon B8",
        "referee: end turn",
        "A: fortify A8",
        None,
        "A: fortify A2",
        "referee: rename A to Ys",
        "C: garrison C8 with 1 basic",
    ):
        realm(order) if order else realm.ledger.void("a slip")
        assert svg(picture_of(realm, kept)) == svg(picture_of(realm)), order
    assert {"Ys", "B"} <= (letters := dict(labels(picture_of(realm, kept).layers(), "near")).keys())
    assert "A" not in letters


def test_a_player_sees_what_changed_since_they_last_looked():
    realm = Realm(ACTIONS)
    realm("C: fortify C8")
    looked = realm.ledger.head()[0]
    realm.take("B8")
    realm("D: fortify D8")
    realm.rows("campaign")
    picture = own_map_of(Reader(realm.db.conn), seat_of(realm.ledger, "C"), looked).picture
    said = partial(said_of, picture)
    assert [cell for cell in picture.ground.spots if "Changed since you last looked" in said(cell)] == [
        "B8",
        "D8",
    ]


def test_the_ground_is_kept_by_the_browser_until_the_board_changes(war, visitor, tmp_path):
    site = visitor(war.folder)

    def ground():
        return re.findall(r'"(/ground/[^"]+)"', site.get("/map").text)

    before = ground()
    assert len(before) == 3 and all("immutable" in site.get(file).headers["cache-control"] for file in before)
    war("order", "referee: end turn")
    assert ground() == before
    (tmp_path / "names.toml").write_text('[cells.8]\nname = "Val <b>"\nterrain = "forest"', encoding="utf-8")
    war("revise", tmp_path / "names.toml", "--because", "a name", "--yes")
    assert not {*ground()} & {*before} and any("Val &lt;b&gt;" in site.get(file).text for file in ground())
    assert site.get("/ground/1-none.svg").status_code == 404


def test_two_fingers_zoom_one_pans_and_a_tap_tells_of_the_cell_under_it(fought, serve, new_page):
    page = new_page(viewport={"width": 390, "height": 800}, has_touch=True)
    page.goto(f"{serve(fought.folder)}/map")
    board, screen = page.locator(".map"), page.context.new_cdp_session(page)
    board.evaluate("async map => { await map.ready; map.sheet.scrollIntoView({ block: 'center' }); }")
    whole, sheet = board.evaluate("map => map.scale"), page.locator(".sheet").bounding_box()
    x, y = sheet["x"] + sheet["width"] / 2, sheet["y"] + sheet["height"] / 2

    def slide(*moments):
        for k, fingers in enumerate([*moments, []]):
            kind = "touchEnd" if not fingers else "touchMove" if k else "touchStart"
            points = [{"x": x + across, "y": y} for across in fingers]
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    slide(*([-gap, gap] for gap in (30, 50, 70, 90)))
    page.wait_for_function("least => document.querySelector('.map').scale > least", arg=2 * whole)
    left = board.evaluate("map => map.sheet.scrollLeft")
    slide(*([across] for across in (60, 30, 0, -30, -60)))
    page.wait_for_function("left => document.querySelector('.sheet').scrollLeft > left", arg=left)
    page.reload()
    for cell in board.evaluate("async map => { await map.ready; return [...map.spots.keys()]; }"):
        expect(about(page, cell).locator("strong")).to_have_text(re.compile(rf"^{cell}\b"))
