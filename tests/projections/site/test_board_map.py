"""What the one map shows: armies, labels that keep apart, and a ground that the browser keeps."""

import io
import json
import pickle
import random
import re
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import replace
from itertools import cycle
from threading import Barrier
from xml.etree import ElementTree

import pytest
from PIL import Image
from playwright.sync_api import expect

from campaigns import shipped
from ledger.errors import Refusal
from ledger.i18n.naming import naming
from ledger.inputs.maps.files import read_map
from ledger.intake.seats import seat_of
from ledger.rules.nations.battle.defence import Defend, defending_force
from ledger.rules.nations.battle.state import Battle, Side
from ledger.rules.nations.units import force_text
from projections.database.catching_up import tables_at
from projections.database.reader import Reader
from projections.drawing.banners import banners
from projections.drawing.cartographer import cartographer
from projections.drawing.lettering import apart, text_width
from projections.drawing.memo import Memo
from projections.drawing.poster import poster_png, poster_svg
from projections.drawing.shapes import Picture, Text, groups_in
from projections.drawing.svg import svg
from projections.own_map import own_map_of
from tests.ledger.inputs import made_maps
from tests.ledger.rules.civil_war.tabletop import KEY, placed
from tests.ledger.rules.nations.random_orders import RandomOrders
from tests.ledger.rules.nations.realm import ACTIONS, Realm
from tests.ledger.rules.nations.test_random_games import ARMY, EXTRA, SWITCHES
from tests.ledger.rules.operations.field import Field, troop
from tests.ledger.rules.operations.test_properties import TOWN
from tests.maps import about, collisions, labels
from tests.support import Play, map_file, maps_to_try

BOARDS = {"hexes.hexjson": made_maps.hexjson(9, 8), "squares.geojson": made_maps.squares(11, 5)}
ODD_NAMES = ["</text><script>x()</script>", 'L\'île "&amp;"', "🏰🐉 Roc 城", "مملكة الشمس", "Wy" * 40]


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


def defenders_by_the_rules(state):
    """The units that a bare `defend` would engage on each cell, against whoever lost it if any did."""
    found = {}
    for cell, land in state.land.items():
        sides = {"attacker": Side("", ""), "defender": Side(land.holder, land.holder)}
        battle = state.battles.get(cell) or Battle(0, cell, 1, cell in state.lost_this_turn, sides, 0, False)
        force = Counter(battle.sides["defender"].force)
        if not battle.engaged:
            unnamed = replace(battle, sides=sides)
            bare = defending_force(state, unnamed, Defend.model_construct(cell=cell))
            force.update({group: count for group, count in bare.items() if not group.levy})
        found[cell] = force_text(force, land.holder) if force else None
    return found


def defenders_on(picture, cells):
    said = (
        re.search(r"(?:attacked|Defending it): ([^.|]+)", "|".join(said_of(picture, cell))) for cell in cells
    )
    return {cell: words and words[1] for cell, words in zip(cells, said, strict=True)}


def test_a_cell_shows_garrison_share_hired_and_guests_then_those_who_took_it_or_fight():
    realm = Realm(A="reserve = { elite = 9, basic = 23 }", B="reserve = { medium = 30 }")
    realm("A: garrison A8 with 2 elite")
    realm.agree("B defends A; B leases A 9 medium; B stations 3 medium on A8", kind="alliance")
    assert "If attacked: 2 elite, 2 basic, 4 medium of B" in said_of(picture_of(realm), "A8")
    realm.take("C8", units="4 basic")
    said = "If counter-attacked: 4 basic. If another attacks: 2 basic, 1 medium of B"
    assert said in said_of(picture_of(realm), "C8")
    realm("D: attack A8 with 4 elite", "A: defend A8 dice 5 5")
    assert "Defending it: 2 elite, 2 basic, 4 medium of B" in said_of(picture_of(realm), "A8")


@pytest.mark.parametrize("seed", range(4))
def test_each_cell_shows_what_the_rules_would_engage_then_and_in_the_replay(seed):
    rng, kept, past = random.Random(seed), {}, {}
    realm = Realm(EXTRA + SWITCHES * (seed % 2), **dict.fromkeys("ABCD", ARMY))
    orders = RandomOrders(rng)
    for _step in range(150):
        with suppress(Refusal):
            realm.ledger.void("a slip") if rng.random() < 0.03 else realm.ledger.order(
                orders.next(realm.state)
            )
            past[realm.ledger.head()[0]] = expected = defenders_by_the_rules(realm.state)
            assert defenders_on(picture_of(realm, kept), expected) == expected
    drawer = cartographer(Reader(realm.db.conn, kept))
    for entry in past.keys() - {row["n"] for row in realm.rows("entries", voided=1)}:
        assert defenders_on(drawer.draw(entry), past[entry]) == past[entry], entry


def test_a_small_map_shows_its_armies_from_afar():
    play = Play.example("mer-d-ambre", played=True)
    picture = picture_of(play)
    near, far = ([text for text, _box in labels(picture.layers(), way)] for way in ("near", "far"))
    assert sorted(filter(str.isdigit, far)) == sorted(filter(str.isdigit, near)) != []
    assert {"Hautcerf", "B2"} <= {*near} and "de Valbrune" in far


def test_a_crowd_of_nations_are_each_lettered_from_afar(tmp_path):
    (path := tmp_path / "map.hexjson").write_text(made_maps.hexjson(36, 36), encoding="utf-8")
    cells = read_map(path).cells
    setup = f'name = "Crowd"\nrules = "nations"\n[map]\nfile = {json.dumps(str(path))}\n'
    for k, capital in enumerate(f"E{q:02}{r:02}" for q in range(1, 35, 4) for r in range(1, 35, 4)):
        setup += f'[nations."Grand Duchy {k}"]\ncapital = "{capital}"\ntreasury = 1\npopulation = 9000\n'
        setup += f"metropole = {json.dumps([capital, *cells[capital].neighbours])}\n"
    picture = picture_of(Play(setup, tmp_path))
    assert not collisions(picture, "far")
    tags = {banner.tag for banner in banners(f"Grand Duchy {k}" for k in range(81)).values()}
    assert tags <= dict(labels(picture.layers(), "far")).keys()


def test_no_text_is_wider_in_a_browser_than_it_is_taken_to_be(page):
    """Labels are kept apart by that guess."""
    words = [
        *ODD_NAMES,
        "Aubépine",
        "HOHENGOND",
        "0123456789",
        "Œuvre—d’or",
        "Щучья Жемчужина",
        "Ωμέγα",
        "rrr ttt",
    ]
    page.set_content(svg(Picture(900, 50, [Text((0, 0), word, 100, bold=True) for word in words])))
    widths = page.locator("text").evaluate_all("all => all.map(text => text.getComputedTextLength())")
    assert [word for word, width in zip(words, widths, strict=True) if width > text_width(word, 100)] == []


def test_odd_names_stay_text_and_within_their_cells(tmp_path):
    board = json.loads(made_maps.hexjson(5, 5))
    for cell, name in zip(board["hexes"].values(), cycle(ODD_NAMES)):
        cell["n"] = name
    (path := tmp_path / "map.hexjson").write_text(json.dumps(board), encoding="utf-8")
    setup = f'name = "<b>"\nrules = "nations"\n[map]\nfile = {json.dumps(str(path))}\n'
    setup += '[nations."<script>Ys"]\ncapital = "E0202"\ntreasury = 1\npopulation = 9000\n'
    play = Play(
        setup + f"metropole = {json.dumps(['E0202', *read_map(path).cells['E0202'].neighbours])}", tmp_path
    )
    picture, reader = picture_of(play), Reader(play.db.conn)
    assert not collisions(picture, "near") + collisions(picture, "far")
    drawn = ElementTree.fromstring(poster_svg(reader, 1))
    said = " ".join(drawn.itertext())
    assert all(name in said for name in ODD_NAMES) and not drawn.findall(".//{*}script")
    assert min(float(text.get("font-size")) for text in drawn.findall(".//{*}text")) > 4
    assert Image.open(io.BytesIO(poster_png(reader, 1))).width >= 1200


def test_pages_that_ask_together_draw_once():
    memo, made, together = Memo(2), [], Barrier(4)

    def ask(_page):
        together.wait()
        return memo.of("sheet", lambda: time.sleep(0.02) or made.append(1) or object())

    with ThreadPoolExecutor(4) as pages:
        assert len({*pages.map(ask, range(4))}) == len(made) == 1
    assert pickle.loads(pickle.dumps(memo)).of("sheet", list) != []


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
    realm("D: garrison D2 with 1 basic", "C: disband 1 basic")

    def ringed(since):
        realm.rows("campaign")
        picture = own_map_of(Reader(realm.db.conn), seat_of(realm.ledger, "C"), since).picture
        return {
            cell for cell in picture.ground.spots if "Changed since you last looked" in said_of(picture, cell)
        }

    assert ringed(looked) == {"B8", "D2", "D8"}
    looked = realm.ledger.head()[0]
    realm.ledger.void("a slip", looked - 2)
    assert ringed(looked) == {"D2", "D8"}


def seen_by(play, actor, others):
    """Their map, and the public one, once the others have drawn theirs from what all share."""
    play.rows("campaign")
    reader = Reader(play.db.conn, {})
    maps = [own_map_of(reader, seat_of(play.ledger, name), 1).picture for name in (*others, actor)]
    maps.append(own_map_of(reader, None, 1).picture)
    return [(svg(picture), [key.label for key in picture.legend], picture.spots) for picture in maps[-2:]]


def test_twin_wars_with_other_secrets_draw_the_same_for_others():
    twins = [Realm("[house_rules]\nsealed_attacks = true") for _twin in range(2)]
    for twin, cell, partner in zip(twins, ("B8", "C8"), "BC", strict=True):
        twin(f"A: attack {cell} with 2 elite", f"{partner}: plan losing elite")
        twin.agree(f'A swears to {partner} "Soon"', kind="secret treaty", parties=f"A, {partner}")
    assert seen_by(twins[0], "D", "ABC") == seen_by(twins[1], "D", "ABC")
    assert seen_by(twins[0], "A", "D")[0] != seen_by(twins[1], "A", "D")[0]


def test_twin_tables_with_other_tokens_draw_the_same_for_the_attacker():
    twins = [placed(key) for key in (KEY, {**KEY, 1: "civilians", 2: "Snipers", 4: "decoy", 5: "Militants"})]
    assert seen_by(twins[0], "Relief", ["Rebels"]) == seen_by(twins[1], "Relief", ["Rebels"])
    assert seen_by(twins[0], "Rebels", [])[0] != seen_by(twins[1], "Rebels", [])[0]


def test_twin_operations_with_other_marches_draw_the_same_for_the_enemy():
    twins = [Field({"Reds": troop("A1", 50)}, {"Blues": troop("G1", 90)}, rows=TOWN) for _twin in range(2)]
    for twin, cell in zip(twins, ("A2", "B1"), strict=True):
        twin(f"Red: move Reds to {cell} dice 1")
    assert seen_by(twins[0], "Blue", ["Red"]) == seen_by(twins[1], "Blue", ["Red"])
    assert seen_by(twins[0], "Red", [])[0] != seen_by(twins[1], "Red", [])[0]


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
