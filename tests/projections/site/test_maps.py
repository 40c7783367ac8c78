"""Maps as pictures."""

import io
import math
import random
from itertools import combinations
from xml.etree import ElementTree

import pytest
import shapely
from PIL import Image

from campaigns import shipped
from ledger.inputs.maps.board import Board, Cell, board_from_borders
from ledger.inputs.maps.files import read_map
from ledger.inputs.maps.grids import grid_neighbours
from projections.drawing import png
from projections.drawing.banners import banners
from projections.drawing.plots import Tile, geometry_of
from projections.drawing.shapes import ROOM, Area, Picture, Text, box
from tests.ledger.inputs.made_maps import horseshoe
from tests.support import map_file, maps_to_try

REGIONS = {"horseshoe.geojson": horseshoe()}


def titles(cli, *options):
    return [
        title.text
        for title in ElementTree.fromstring(cli("map", "--svg", *options).stdout).findall(".//{*}title")
    ]


@pytest.mark.parametrize("layout", ["odd-r", "even-r", "odd-q", "even-q", "square"])
def test_cells_are_drawn_side_by_side_exactly_when_they_are_neighbours(layout):
    places = {f"{q},{r}": (q, r) for q in range(-2, 2) for r in range(-2, 2)}
    near = grid_neighbours(layout, places)
    cells = {name: Cell(neighbours=near[name], at=at) for name, at in places.items()}
    plots = geometry_of(Board(layout=layout, cells=cells)).plots
    for one, other in combinations(places, 2):
        assert (math.dist(plots[one].at, plots[other].at) < 2 * ROOM + 0.1) == (other in near[one])


@pytest.mark.parametrize(
    "borders",
    [
        {"a": []},
        {"a": [], "b": [], "c": ["d"]},
        {"hub": [str(k) for k in range(30)]},
        {str(k): [str(k + 1), str(k + 21)] for k in range(450)},
    ],
    ids=["one", "islands", "star", "large"],
)
def test_no_two_nodes_of_a_diagram_overlap(borders):
    board = board_from_borders(borders)
    drawn = geometry_of(board)
    assert len(drawn.roads) == board.borders
    assert all(math.dist(a.at, b.at) > 2 * ROOM for a, b in combinations(drawn.plots.values(), 2))
    assert max(drawn.width, drawn.height) < 5_000


@pytest.mark.parametrize("name", maps_to_try(REGIONS, "regions-version-simplifiee.geojson"))
def test_each_region_s_name_is_inside_it(name, tmp_path):
    plots = geometry_of(read_map(map_file(name, REGIONS, tmp_path))).plots
    assert all(plot.tile.region.contains(shapely.Point(0, 0)) for plot in plots.values())


@pytest.mark.parametrize("layout", ["odd-r", "even-q", "square"])
def test_a_frontier_holds_its_cells_and_no_others(layout):
    rng, places = random.Random(1), {f"{q} {r}": (q, r) for q in range(7) for r in range(7)}
    cells = {name: Cell(neighbours=[], at=at) for name, at in places.items()}
    geometry = geometry_of(Board(layout=layout, cells=cells))
    for count in range(1, len(places)):
        own = rng.sample(sorted(places), count)
        inside = Tile(geometry.outline(tuple(own), 1.5)).region.contains
        assert {name for name, plot in geometry.plots.items() if inside(shapely.Point(plot.at))} == {*own}


def test_players_keep_distinct_letters_and_colours():
    names = ["Avalon", "Avarie", "Royaume de Fer", "A", "a-", *(f"Avalon {k}" for k in range(30))]
    given = banners(names)
    assert [given[name].tag for name in names[:4]] == ["Av", "Aa", "RF", "A"]
    assert (
        len({banner.tag for banner in given.values()})
        == len({banner.deep for banner in given.values()})
        == 35
    )
    assert banners(names[:2]) == {name: given[name] for name in names[:2]}


def test_the_picture_shows_the_present_or_the_past(fought):
    def said(cell, *options):
        return next(parts for title in titles(fought, *options) if (parts := title.split(" · "))[0] == cell)

    assert "owned by Bahamut" in said("8") and "occupied by Souricette" in said("8")
    assert "owned by Bahamut" in said("8", "--turn", 2) and "capital of Bahamut" in said("B1", "--turn", 2)
    assert "Battle 1: Bahamut attacks Souricette at 8" in titles(fought, "--at", 6)


def test_a_hidden_troop_s_true_cell_is_drawn_only_after_the_end(cli):
    cli("new", cli.folder, "--example", "the-ford")
    cli("submit", "-", stdin="Horde: go first\nHorde: play dice 3\nHorde: move Loups to C1")
    assert [title for title in titles(cli) if title.startswith("Loups")] == ["Loups (Horde), last seen at D1"]
    cli("order", "referee: end campaign")
    assert "Loups (Horde), in secret at C1" in titles(cli, "--at", 4)


@pytest.mark.parametrize("example", ["first-war", "the-ford", "the-chapel"])
def test_each_game_has_a_png(cli, tmp_path, example):
    cli("demo", example, "--into", cli.folder, "--no-serve")
    cli("map", "--png", tmp_path / "map.png")
    with Image.open(tmp_path / "map.png") as image:
        assert image.width >= 1200 and len(image.getcolors()) > 50


def test_a_png_has_holes_and_needs_no_font_of_the_machine(monkeypatch):
    monkeypatch.setattr(png, "_font_file", lambda bold: None)

    def drawn(text):
        ring = Area([box(0, 0, 90, 90), box(30, 30, 60, 60)], "#ff0000")
        return png.png(Picture(90, 90, [ring, Text((45, 15), text, 12)]))

    image = Image.open(io.BytesIO(drawn(""))).convert("RGB")
    assert (image.getpixel((20, 60)), image.getpixel((60, 60))) == ((255, 0, 0), (255, 253, 249))
    assert drawn("Cœur d'Élan") == drawn("Coeur d'Elan") != drawn("")


def test_what_can_t_be_drawn_is_refused(war):
    assert "no entry 9" in war("map", "--svg", "--at", 9, status=1).stderr
    assert "left as it is" in war("map", "--png", war.folder / "ledger.db", status=1).stderr
    war("map", status=2)
    war("map", "--svg", "--png", status=2)


def test_an_unmeasured_table_has_its_pieces_in_rows(cli, tmp_path):
    setup = (shipped()["the-chapel"] / "campaign.toml").read_text(encoding="utf-8")
    (tmp_path / "setup.toml").write_text(f"{setup}\n[house_rules]\nmeasured = false\n", encoding="utf-8")
    cli("new", cli.folder, "--setup", tmp_path / "setup.toml")
    cli("submit", "-", stdin="Rebels: place 1 as Snipers\nRebels: place 2 as civilians")
    assert titles(cli) == ["Token 1 · still hidden", "Token 2 · still hidden"]
    cli("publish", tmp_path / "out")
    assert "Snipers" not in (tmp_path / "out" / "token" / "1.html").read_text(encoding="utf-8")
