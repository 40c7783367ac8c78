"""The landscapes and the places' names that map files give."""

import json

import pytest

from ledger.inputs.maps.files import read_map
from ledger.inputs.maps.grids import grid_rows
from ledger.inputs.sheets.notices import noticing
from tests.ledger.inputs.spreadsheets import write_ods, write_xlsx


@pytest.fixture
def read(tmp_path):
    def board_of(content, **options):
        text = content if isinstance(content, str) else json.dumps(content)
        (tmp_path / "map").write_text(text, encoding="utf-8")
        return read_map(tmp_path / "map", **options)

    return board_of


def looks(board):
    return [("sea" if cell.sea else cell.landscape, cell.label) for cell in board.cells.values()]


def landscapes(board):
    return [landscape for landscape, _label in looks(board)]


@pytest.mark.parametrize(
    ("text", "landscape", "label"),
    [
        ("Forêt dense", "forest", None),
        ("Dense Forest", "forest", None),
        ("collines boisées", "hills", None),
        ("wooded hills", "hills", None),
        ("plaine marécageuse", "swamp", None),
        ("MONTAGNES", "mountain", None),
        ("marshes", "swamp", None),
        ("toundra", "snow", None),
        ("col", "mountain", None),
        ("vignes", "field", None),
        ("dunes", "desert", None),
        ("lande", "plain", None),
        ("terre", None, None),
        ("⛰️", "mountain", None),
        ("forêt (dense)", "forest", None),
        ("forêt, collines", "forest", None),
        ("forêt (Brocéliande)", "forest", "Brocéliande"),
        ("Brocéliande (forêt)", "forest", "Brocéliande"),
        ("forêt\nBrocéliande", "forest", "Brocéliande"),
        ("Forêt de Brocéliande", "forest", "Forêt de Brocéliande"),
        ("ville : Port-Royal", "town", "Port-Royal"),
        ("Port-Royal - ville", "town", "Port-Royal"),
        ("ville « Ys »", "town", "Ys"),
        ("town: Salt Lake", "town", "Salt Lake"),
        ("Mont-Blanc (glacier)", "snow", "Mont-Blanc"),
        ("Mer du Nord", "sea", "Mer du Nord"),
        ("Mer du Nord (glace)", "sea", "Mer du Nord"),
        ("Eau Vive (ville)", "town", "Eau Vive"),
        ("Golfe du Lion", "sea", "Golfe du Lion"),
        ("Étang de Berre", "sea", "Étang de Berre"),
        ("Strait of Dover", "sea", "Strait of Dover"),
        ("🌲 Brocéliande", "forest", "Brocéliande"),
        ("mer : Baltique", "sea", "Baltique"),
        ("Haute Mer", "sea", None),
        ("mer (profonde)", "sea", None),
    ],
)
def test_what_a_grids_cell_says(read, text, landscape, label):
    with noticing() as notices:
        board = read(f';A;B\n1;"{text}";mer\n')
    assert looks(board)[0] == (landscape, label) and not notices.told


@pytest.mark.parametrize(("text", "landscape"), [("Valbrune", None), ("baie des sables", "desert")])
def test_a_doubtful_word_is_land_with_a_warning(read, text, landscape):
    with noticing() as notices:
        assert looks(read(f";A;B\n1;{text};mer\n"))[0] == (landscape, None)
    assert f"taken for land: “{text}”" in "".join(notices.told)


@pytest.mark.parametrize("write", [write_xlsx, write_ods])
def test_a_name_on_a_second_line_in_a_workbook(tmp_path, write):
    book = write(tmp_path / "book", {"Carte": [["", "A", "B"], ["1", "ville\nYs", "mer"]]})
    assert looks(read_map(book)) == [("town", "Ys"), ("sea", None)]


def test_a_grid_without_labels_where_every_place_has_a_name(read):
    rows = (";".join(f"plaine ({row}{column})" for column in ("ba", "do", "mi")) for row in "KLMN")
    assert looks(read("\n".join(rows)))[-1] == ("plain", "Nmi")


def test_a_legend_gives_landscapes_and_undoes_no_ground(read):
    board = read(
        ";A;B;C;D\n1;F;F (Brocéliande);#;M\n\nF = forêt\n# = montagne\n;M;Mer du Nord\n", squares=True
    )
    assert looks(board) == [("forest", None), ("forest", "Brocéliande"), (None, None), ("sea", "Mer du Nord")]
    assert grid_rows(board) == ["..##"]


def test_hexjson(read):
    said = [{"type": "Forêt"}, {"type": "land", "Terrain": "hills"}, {"terrain": "mer"}, {"n": "Forest Hill"}]
    hexes = {str(q): {"q": q, "r": 0, **fields} for q, fields in enumerate(said)}
    assert landscapes(read({"layout": "odd-r", "hexes": hexes})) == ["forest", "hills", "sea", None]


def features(*properties):
    return {
        "features": [
            {
                "properties": {"id": x, **fields},
                "geometry": {"type": "Polygon", "coordinates": [[[x, 0], [x + 1, 0], [x + 1, 1], [x, 1]]]},
            }
            for x, fields in enumerate(properties)
        ]
    }


def test_geojson(read):
    board = read(features({"TERRAIN": "marais"}, {"landuse": "vineyard"}, {"height": 4000, "biome": 1}))
    assert landscapes(board) == ["swamp", "field", None]


@pytest.mark.parametrize("metre", [1, 3.281])
def test_azgaars_biomes_and_heights_in_metres_or_feet(read, metre):
    cells = [(4, 4), (6, 300), (12, 9), (6, 900), (9, 2500), (11, 2500)]
    land = ({"biome": biome, "height": round(height * metre), "neighbors": []} for biome, height in cells)
    board = read(features(*land, {"type": "lake", "height": 3000, "neighbors": []}))
    assert landscapes(board) == ["plain", "forest", "swamp", "hills", "mountain", "snow", "sea"]


def test_tiled_classes_properties_and_layers(read):
    tiles = [
        {"id": 0, "class": "dark_forest"},
        {"id": 1, "properties": [{"name": "terrain", "value": "Marais"}]},
        {"id": 2, "type": "water"},
    ]
    layers = {"Grass": [1, 2, 3, 9, 9], "Montagnes": [0, 0, 9, 9, 0]}
    tiled = {
        "orientation": "orthogonal",
        "width": 5,
        "height": 1,
        "tilesets": [{"firstgid": 1, "tiles": tiles}],
        "layers": [{"type": "tilelayer", "name": name, "data": data} for name, data in layers.items()],
    }
    assert landscapes(read(tiled)) == ["forest", "swamp", "sea", "mountain", "plain"]
