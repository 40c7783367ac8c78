"""Naming places and giving them a terrain, at the opening and by `revise` (N40)."""

import pytest

from ledger.inputs.maps.board import Board

SETUP = """name = "x"
rules = "nations"
language = "en"
[map]
file = "map.csv"
[nations."Clans of Frost"]
capital = "B2"
metropole = ["B2", "B1", "B3", "A2", "A3", "C2", "C3"]
cells = ["D2", "D3"]
treasury = 50
reserve = { basic = 9 }
[nations.Dune]
capital = "F2"
metropole = ["F2", "F1", "F3", "E2", "E3", "G2", "G3"]
cells = ["E4"]
treasury = 50
reserve = { basic = 9 }
[actions.dig]
verbs = ["dig a mine"]
target = "own"
"""


def grid(terrain="land", rows=4, **cells):
    lines = (
        ";".join([str(row), *(cells.get(f"{column}{row}", terrain) for column in "ABCDEFG")])
        for row in range(1, rows + 1)
    )
    return "\n".join([";A;B;C;D;E;F;G", *lines])


class Campaign:
    def __init__(self, cli, folder):
        self.cli, self.folder = cli, folder

    def write(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")
        return self.folder / name

    def open(self, drawn, keys="", status=0):
        self.write("map.csv", drawn)
        setup = self.write("setup.toml", SETUP + keys)
        return self.cli("new", self.cli.folder, "--setup", setup, status=status).output

    def revise(self, text, name="change.toml", status=0):
        return self.cli("revise", self.write(name, text), "--because", "a survey", status=status).output

    def looks(self, name):
        """As the public tables have it, once it has been revised."""
        boards = [row for row in self.cli.json("show", "definitions") if row["kind"] == "board"]
        cell = Board.model_validate_json(boards[-1]["data"]).cells[name]
        return cell.label, cell.landscape

    def read(self, post):
        return self.cli("read", self.write("post.txt", post), "--as", "Dune").stdout


@pytest.fixture
def game(cli, tmp_path):
    return Campaign(cli, tmp_path)


def test_a_setup_names_a_place_and_may_use_the_name(cli, game):
    game.open(grid(D2="forest (Old Wood)"), '[cells.D3]\nname = "Ys"\n[cells.A4]\nterrain = "mer"')
    assert "D3" in cli("order", "Clans of Frost: garrison ys with 1 basic").output
    assert "D2" in cli("order", "Clans of Frost: dig Old Wood").output
    assert "A4 is sea, yes → no" in game.revise('[cells.A4]\nterrain = "île"')


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ('name = "old wood"', "already means cell D2"),
        ('name = "e4"', "already means cell E4"),
        ("name = 'The \"Rock\"'", "no quotes"),
        ('terrain = "forrest"', "not a known terrain"),
    ],
)
def test_a_bad_name_or_terrain_is_refused_with_its_line(game, keys, cause):
    drawn, table = grid(D2="forest (Old Wood)"), f"[cells.D3]\n{keys}"
    assert cause in game.open(drawn, table, status=1)
    game.open(drawn)
    told = game.revise(table, status=1)
    assert cause in told and "change.toml, line" in told


def test_n40_a_map_given_again_brings_its_terrain_in_one_line(cli, game):
    game.open(grid(rows=300))
    drawn = grid("forest", rows=300, D2="town: Ys")
    told = game.revise(drawn, "map.csv")
    assert "On the map: D2 is called “Ys”; new terrain for 2100 cells." in told and len(told) < 500
    assert game.looks("D2") == ("Ys", "town")
    assert "changes nothing" in game.revise(SETUP, "setup.toml")
    assert cli.json("verify")["verified"] == 2


def test_n40_a_renamed_place_answers_to_its_old_name_until_another_takes_it(cli, game):
    game.open(grid(D2="town: Ys"))
    game.revise('[cells.Ys]\nname = "Newtown"')
    for name in ("Ys", "Newtown"):
        assert "D2" in cli("order", f"Clans of Frost: dig {name}").output
    game.revise('[cells]\nD3.name = "Ys"\nD2.name = ""')
    assert "D3" in cli("order", "Clans of Frost: dig Ys").output
    labels = {row["cell"]: row["label"] for row in cli.json("show", "territory")}
    assert (labels["D2"], labels["D3"]) == (None, "Ys")
    assert cli.json("verify")["verified"] == 6


def test_n40_the_map_and_the_keys_undo_nothing_of_each_other(game):
    keys = '[cells.D2]\nname = "Ys"\nterrain = "town"\n'
    game.open(grid("plain"), keys)
    assert "changes nothing" in game.revise(grid("plain"), "map.csv")
    game.revise('[cells.D3]\nterrain = "swamp"\n[cells.D2]\nname = "Newtown"')
    assert "new terrain for A1." in game.revise(grid("plain", A1="hills"), "map.csv")
    assert "haven't edited it in this file: the name of D2." in game.revise(SETUP + keys, "setup.toml")
    assert (game.looks("D2"), game.looks("D3")) == (("Newtown", "town"), (None, "swamp"))
    game.write("map.csv", grid("desert", rows=5))
    game.revise(f'{SETUP}{keys}[cells.A5]\nname = "Far"\nterrain = "snow"', "setup.toml")
    assert (game.looks("D2"), game.looks("A5")) == (("Newtown", "town"), ("Far", "snow"))
    assert game.looks("B5") == (None, "desert")


def test_a_terrain_may_name_its_place_as_in_a_grid(game):
    game.open(grid())
    game.revise('[cells]\nA1.terrain = "forêt (Tronçais)"\nA4 = { terrain = "Mont Noir", name = "Orval" }')
    assert (game.looks("A1"), game.looks("A4")) == (("Tronçais", "forest"), ("Orval", "mountain"))


def test_names_that_clash_change_no_post(game):
    game.open(grid())
    posts = [
        "I pay 5 UM to Frost.",
        "I dig a mine in E4.",
        "I attack D3 with 3 Basics, from the North Sea.",
    ]
    before = list(map(game.read, posts))
    names = {"D2": "town: Frost", "D4": "hills: Mine", "C4": "plain: Basic", "D3": "town: Ys"}
    game.revise(grid(**names, A4="plain: North Sea", B4="plain: North Sea"), "map.csv")
    assert list(map(game.read, posts)) == before
    for post in ("We attack Ys with 3 basics.", "We attack Ys (D3) with 3 basics."):
        assert "attack D3 with 3 basic" in game.read(post)
    assert "attack D2" in game.read("attack Frost with 3 basic")


def test_a_maps_label_never_hides_an_id(cli, game):
    game.open(grid(A1="town: D2"))
    assert "D2" in cli("order", "Clans of Frost: dig d2").output
