"""Maps drawn in a spreadsheet, added borders, and the files of other map makers."""

import pytest

from ledger.errors import Refusal
from ledger.inputs.maps.files import read_map
from ledger.inputs.maps.grids import grid_rows
from ledger.inputs.setup import parse_setup
from tests.ledger.inputs.spreadsheets import SAMPLES, rows_of, write_ods, write_xlsx

GRID = ";A;B;C\n1;plaine;forêt;mer\n2;mont;mer;mer\n"
SEAS = {"C1", "B2", "C2"}
NATION = '[nations.A]\ncapital = "B2"\nmetropole = ["B2", "B1", "B3", "A2", "A3", "C2", "C3"]\n'


@pytest.fixture
def drawn(tmp_path):
    def read(text, **options):
        (tmp_path / "map.csv").write_text(text, encoding="utf-8")
        return read_map(tmp_path / "map.csv", **options)

    return read


def seas(board):
    return {name for name, cell in board.cells.items() if cell.sea}


def cells_of(map_keys):
    setup = f'name = "x"\nrules = "nations"\n{map_keys}\n{NATION}'
    return parse_setup(setup, SAMPLES / "aelys").setup["board"]["cells"]


def test_row_1_is_at_the_top_and_column_b_is_lower():
    board = read_map(SAMPLES / "aelys" / "carte.csv")
    assert board.cells["E3"].neighbours == ["D2", "D3", "E2", "E4", "F2", "F3"]
    assert (len(board.cells), board.seas, board.borders) == (140, 41, 373)
    assert board.cells["A1"].at[1] > board.cells["A2"].at[1]


@pytest.mark.parametrize(
    "text",
    [
        f"[FR] Carte du monde;;;\n;;;\n{GRID};;;\nLégende;;;\n;mer;eau profonde;\n",
        "plaine,forêt,Océan\nbord de mer,haute mer,Mer du Nord\n",
        "Ma carte\nterre;terre;mer\nterre;mer;mer\n",
        "A;B;C\nland;Lake Town;deep sea\nland;water;~\n",
        "y\\x\t1\t2\t3\n1\tt\tt\tmer\n2\tt\tlac\teau\n",
        ";;A;B;C;;Légende\n;1;T;F;M;;M = mer\n;2;T;M;M;;T = terre\n",
        ";A;B;C\n1;1;2;0\n2;1;0;0\n\nLégende\n;0;océan\n",
        ";A;B;C;\n1;terre;terre;mer;1\n;A;B;C;\n2;terre;mer;mer;2\n",
    ],
)
def test_one_grid_drawn_in_many_ways(drawn, text):
    board = drawn(text)
    looks = {"cells": {"__all__": {"label", "landscape"}}}
    assert board.model_dump(exclude=looks) == drawn(GRID).model_dump(exclude=looks)
    assert seas(board) == SEAS and len(board.cells) == 6


@pytest.mark.parametrize("write", [write_xlsx, write_ods])
def test_a_grid_among_a_workbooks_sheets(drawn, tmp_path, write):
    sheets = {"Nations": rows_of("Nom;Capitale\nA;B2"), "Feuille2": rows_of(GRID)}
    assert read_map(write(tmp_path / "book", sheets)) == drawn(GRID)


def test_letters_down_the_side_keep_the_referees_names(drawn):
    assert seas(drawn(";1;2;3\nA;t;t;mer\nB;t;t;t\n")) == {"A3"}


def test_an_empty_cell_is_off_the_map(drawn):
    assert list(drawn(";A;B\n1;t;\n2;t;t\n").cells) == ["A1", "A2", "B2"]


def test_a_grid_of_squares(drawn):
    assert grid_rows(drawn(";A;B;C\n1;pré;ville;lac\n2;#;.;u\n", squares=True)) == [".u#", "#.u"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (";A;B;C\n1;t;t;mer\n;t;t;t\n3;t;t;t", "row 3: This row of the grid has no number"),
        (";A;B\n1;t;t\n1;t;t", "row 3: The grid has two rows"),
        (";A;B\n1;t;t;mer\n2;t;t", "row 2: “mer” is in a column"),
        (";A;B;C\n1;;;\n2;;;", "Colours are not read"),
        ("Nation;Unité;Nombre\nA;élite;1\nA;élite;1\nA;élite;1", "not a map"),
    ],
)
def test_a_doubtful_grid(drawn, text, cause):
    with pytest.raises(Refusal, match=cause):
        drawn(text)


@pytest.mark.parametrize(
    "start", [b"\x89PNG\r\n", b"\xff\xd8\xff\xe0", b"GIF89a", b"RIFF0000WEBP", b"<svg >"]
)
def test_a_picture_is_told_to_use_a_grid(tmp_path, start):
    (tmp_path / "map").write_bytes(start)
    with pytest.raises(Refusal, match=r"picture.*Use a grid"):
        read_map(tmp_path / "map")


def test_a_blank_grid():
    cells = cells_of('map.grid = "14 × 10"')
    assert len(cells) == 140 and cells["E3"]["neighbours"] == ["D2", "D3", "E2", "E4", "F2", "F3"]


@pytest.mark.parametrize("source", ['grid = "14x10"', 'file = "carte.csv"'])
def test_borders_are_added_both_ways(source):
    cells = cells_of(f'[map]\n{source}\n[map.borders]\na1 = ["N1"]')
    assert cells["A1"]["neighbours"] == ["A2", "B1", "N1"] and "A1" in cells["N1"]["neighbours"]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ('[map]\ngrid = "large"', "line 4: A grid's size"),
        ('[map]\ngrid = "0x5"', "line 4: This map has no cell"),
        ('[map]\ngrid = "9999x9999"', "line 4: A map has at most"),
        ('[map]\ngrid = "5x5"\nfile = "carte.csv"', "line 3: A map is a file, a grid"),
        ('[map]\ngrid = "5x5"\n[map.borders]\nA1 = ["A2"]\nA2 = ["Z9"]', "line 7: There is no cell “Z9”"),
    ],
)
def test_bad_map_keys(keys, cause):
    with pytest.raises(Refusal, match=cause):
        cells_of(keys)


def test_tiled_land_drawn_over_water():
    board = read_map(SAMPLES / "maps" / "tiled-land-over-water.tmx")
    assert (len(board.cells), seas(board)) == (9, {"C3"})


def test_an_empty_layer_of_an_infinite_tiled_map():
    assert len(read_map(SAMPLES / "maps" / "tiled-empty-layer.tmx").cells) == 4


@pytest.mark.parametrize(
    ("name", "advice"), [("world.map", "Azgaar.*GeoJSON"), ("world.wxx", "Worldographer.*grid")]
)
def test_a_map_makers_own_save_is_named(name, advice):
    with pytest.raises(Refusal, match=advice):
        read_map(SAMPLES / "maps" / name)
