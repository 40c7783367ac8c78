import json
import tomllib

import pytest

from ledger.errors import Refusal
from ledger.inputs.maps.board import board_from_borders
from ledger.inputs.maps.files import read_map
from ledger.inputs.setup import parse_setup, read_setup
from ledger.rules.nations.founding import check_metropole
from ledger.rules.nations.setup.metropoles import place_metropoles
from tests.support import ROOT

WAR = ROOT / "campaigns" / "first-war"
SETUP = (WAR / "campaign.toml").read_text(encoding="utf-8")


def hex_map(path, width, height):
    hexes = {f"h{q}_{r}": {"q": q, "r": r} for q in range(width) for r in range(height)}
    path.write_text(json.dumps({"layout": "odd-r", "hexes": hexes}))
    return path


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_setup_in_any_encoding(tmp_path, encoding):
    text = SETUP.replace("First war", "L’été").replace("map.hexjson", (WAR / "map.hexjson").as_posix())
    (tmp_path / "s.toml").write_bytes(text.replace("\n", "\r").encode(encoding))
    assert read_setup(tmp_path / "s.toml").name == "L’été"


BROKEN = [
    (
        "treasury = 100",
        "tresury = 100",
        "line 13: Unknown key “nations.Bahamut.tresury”. Did you mean “treasury”?",
    ),
    ("treasury = 100", 'treasury = "100"', "whole number"),
    ("treasury = 100", "treasury = nan", "whole number"),
    ("treasury = 100", "treasury = 1 250", "digits only"),
    ("treasury = 100", "treasury = 1000000000001", "at most 1000000000000"),
    ("treasury = 100", "treasury = " + "9" * 5000, "10^12"),
    ("treasury = 100", "treasury = 1\ntreasury = 2", "line 14: This is not valid TOML"),
    ("treasury = 100", "treasury = " + "[" * 51 + "]" * 51, "50 levels"),
    ("treasury = 100", "a." * 51 + "a = 1", "50 levels"),
    ('"First war"', "«First war»", "straight quotes"),
    ("nations.Bahamut", "nations.Été", "between quotes"),
    ("nations.Bahamut", "nations.MJ", "reserved"),
    ("nations.Bahamut", "nations." + "a" * 81, "80 characters"),
    ("map.hexjson", "maps\\world.hexjson", "write /"),
    ("map.hexjson", "absent.hexjson", "absent.hexjson: There is no such file"),
    ('"B6", "B7"', '"B6"', "exactly 7"),
    ('"B8", "B9"', '"B8", "8"', "already belongs"),
    ('rules = "nations"', 'rules = "nation"', "nations"),
    ("[map]", "[opening]\nturn = 0\n[map]", "at least 1"),
    ("[map]", '[opening]\narmy = "a.csv"\n[map]', "Did you mean “armies”?"),
]


@pytest.mark.parametrize(("old", "new", "cause"), BROKEN, ids=[cause[:20] for *_edit, cause in BROKEN])
def test_a_broken_setup_names_the_cause(old, new, cause):
    with pytest.raises(Refusal) as caught:
        parse_setup(SETUP.replace(old, new, 1), WAR)
    assert cause in str(caught.value)


def test_brackets_in_texts_and_comments_are_not_nesting():
    assert parse_setup(f"# {'[' * 60}\n" + SETUP.replace("First war", "[" * 60), WAR).name == "[" * 60


@pytest.mark.parametrize(
    "options", [(), ("--nations", "Éire du Nord, L'Île,C"), ("--turn", 4, "--name", "Œ")]
)
def test_a_starter_without_a_map_opens_as_it_is(cli, options):
    cli("new", "--rules", "nations", *options)
    assert "already exists" in cli("new", "--rules", "nations", status=1).stderr
    cli("new")
    assert {row["cells"] for row in cli.json("show", "nations")} == {8}


def test_a_starter_finds_its_map_from_another_folder(cli, tmp_path, monkeypatch):
    hex_map(tmp_path / "carte e\u0301.hexjson", 9, 9)
    monkeypatch.chdir(tmp_path)
    cli(
        "new",
        "a/b",
        "--rules",
        "nations",
        "--map",
        "carte e\u0301.hexjson",
        "--nations",
        "A,B",
        "--lang",
        "fr",
    )
    monkeypatch.chdir(ROOT)
    assert read_setup(tmp_path / "a" / "b" / "campaign.toml").language == "fr"
    assert list(tomllib.loads((tmp_path / "a/b/campaign.toml").read_text("utf-8"))["nations"]) == ["A", "B"]


def test_metropoles_are_far_apart(tmp_path):
    board = read_map(hex_map(tmp_path / "m", 20, 20))
    first, *others = place_metropoles(board, 3)
    near = {cell for ring in list(board.distances(first[0]))[:10] for cell in ring}
    assert len(others) == 2 and not any(near & set(cells) for cells in others)


def test_a_crowded_map_is_filled(tmp_path):
    board = read_map(hex_map(tmp_path / "m", 7, 6))
    placed = place_metropoles(board, 6)
    for cells in placed:
        check_metropole(board, cells, cells[0])
    assert len({cell for cells in placed for cell in cells}) == 42


def test_a_map_that_is_too_small_says_so(cli, tmp_path):
    with pytest.raises(Refusal, match="for 1 of the 2"):
        place_metropoles(board_from_borders({"hub": list("abcdefghijklmnop")}), 2)
    cli("new", "--rules", "nations", "--map", hex_map(tmp_path / "m", 3, 3), "--nations", "A,B", status=1)
    assert not cli.folder.exists()


@pytest.mark.parametrize(("names", "cause"), [("A,a", "already taken"), ("A,arbitre", "reserved")])
def test_bad_names_for_a_starter(cli, names, cause):
    assert cause in cli("new", "--rules", "nations", "--nations", names, status=1).stderr


def test_an_operations_starter_on_a_square_map(cli, tmp_path):
    layer = {"type": "tilelayer", "width": 30, "height": 2, "data": [0] * 30 + [1] * 30}
    (tmp_path / "m.json").write_text(json.dumps({"orientation": "orthogonal", "layers": [layer]}))
    cli("new", "--rules", "operations", "--map", tmp_path / "m.json", "--name", "Gué", "--lang", "fr")
    opened = read_setup(cli.folder / "campaign.toml")
    assert (opened.name, opened.language) == ("Gué", "fr")
    cli("new")
    assert {row["cell"] for row in cli.json("show", "troops")} == {"A2", "F2", "X2", "AD2"}
