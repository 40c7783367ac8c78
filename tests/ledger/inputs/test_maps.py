import base64
import gzip
import json
import struct
import zlib

import pytest

from ledger.errors import Refusal
from ledger.inputs.maps.board import board_from_borders
from ledger.inputs.maps.files import read_map
from ledger.inputs.maps.grids import grid_name, grid_rows
from tests.ledger.inputs import made_maps
from tests.support import map_file, maps_to_try

MADE_MAPS = {
    "rows.hexjson": made_maps.hexjson(12, 10),
    "columns.hexjson": made_maps.hexjson(12, 10, "even-q"),
    "hexagons.tmx": made_maps.tmx(12, 10, 'orientation="hexagonal" staggeraxis="x" staggerindex="even"'),
    "squares.tmx": made_maps.tmx(12, 10, 'orientation="orthogonal"'),
    "squares.geojson": made_maps.squares(12, 10),
}
HEXAGONS, SQUARES = (120, 11 * 10 + 12 * 9 + 11 * 9), (120, 11 * 10 + 12 * 9)
# From odileeds/hexmaps, mapeditor/tiled, adrien-bon/bevy_ecs_tiled, pythonarcade/pytiled_parser,
# Uvenam/AzgaarToEU4 and gregoiredavid/france-geojson, on GitHub.
PUBLIC_MAPS = {
    "wales-senedd-constituencies.hexjson": (40, 81),
    "uk-nuts3.hexjson": (173, 427),
    "uk-constituencies-2023.hexjson": (650, 1742),
    "hexagonal-mini.tmx": (400, 1121),
    "desert.tmx": (1600, 3120),
    "finite_flat_top_even.tmx": (64, 159),
    "infinite_pointy_top_even.tmx": (180, 490),
    "pytiled-hexagonal.json": (100, 261),
    "azgaar-cells.geojson": (852, 2478),
    "regions-version-simplifiee.geojson": (13, 23),
}
TILES = [1, 2, 0, 0x80000001, 0x80000000, 1]
PACKED = struct.pack("<6I", *TILES)


@pytest.fixture
def read(tmp_path):
    def read_content(content, encoding="utf-8"):
        text = content if isinstance(content, str | bytes) else json.dumps(content)
        (tmp_path / "map").write_bytes(text if isinstance(text, bytes) else text.encode(encoding))
        return read_map(tmp_path / "map")

    return read_content


def tmx(data, more="", kind='orientation="orthogonal"', size='width="3" height="2"'):
    return (
        f'<?xml version="1.0" encoding="UTF-8"?><map {kind}><layer name="L" {size}>{data}</layer>{more}</map>'
    )


def encoded(data, compression=""):
    return (
        f'<data encoding="base64" compression="{compression}">\n {base64.b64encode(data).decode()}\n</data>'
    )


def box(name, left, bottom, right, top, **properties):
    ring = [[left, bottom], [right, bottom], [right, top], [left, top], [left, bottom]]
    geometry = {"type": "Polygon", "coordinates": [ring]}
    return {"type": "Feature", "geometry": geometry, "properties": {"name": name, **properties}}


def collection(*features):
    return {"type": "FeatureCollection", "features": features}


@pytest.mark.parametrize("name", maps_to_try(MADE_MAPS, *PUBLIC_MAPS))
def test_a_whole_map_gives_its_counts_and_a_campaign(cli, tmp_path, name):
    path = map_file(name, MADE_MAPS, tmp_path)
    board = read_map(path)
    assert (len(board.cells), board.borders) == PUBLIC_MAPS.get(
        name, SQUARES if "squares" in name else HEXAGONS
    )
    assert all(cell.at for cell in board.cells.values())
    cli("new", "--rules", "nations", "--map", path, "--nations", "A" if "regions" in name else "A,B,C")
    cli("new")
    metropoles = [row["cell"] for row in cli.json("show", "territory") if row["metropole"]]
    assert len(metropoles) in (7, 21) and not any(board.cells[cell].sea for cell in metropoles)


@pytest.mark.parametrize(
    ("layout", "diagonal"),
    [("odd-r", ("c", "b")), ("even-r", ("a", "d")), ("odd-q", ("c", "b")), ("even-q", ("a", "d"))],
)
def test_hexjson_layouts_with_negative_coordinates(read, layout, diagonal):
    places = {"a": (-2, -2), "b": (-1, -2), "c": (-2, -1), "d": (-1, -1)}
    board = read(
        {"layout": layout, "hexes": {name: {"q": q, "r": r, "n": "Été"} for name, (q, r) in places.items()}}
    )
    assert board.borders == 5 and diagonal[1] in board.cells[diagonal[0]].neighbours
    with pytest.raises(Refusal, match="could mean"):
        board.lexicon().find("ete")


def test_borders_may_be_given_from_either_side():
    assert board_from_borders({"a": ["b", "a"], "c": ["b"]}).cells["b"].neighbours == ["a", "c"]


@pytest.mark.parametrize(
    "data",
    [
        f'<data encoding="csv">{",".join(map(str, TILES))}</data>',
        "<data>" + "".join(f'<tile gid="{tile}"/>' if tile else "<tile/>" for tile in TILES) + "</data>",
        encoded(PACKED),
        encoded(zlib.compress(PACKED), "zlib"),
        encoded(gzip.compress(PACKED), "gzip"),
        '<data encoding="csv"><chunk x="-2" y="-1" width="2" height="2">1,2,1,0</chunk>'
        '<chunk x="0" y="-1" width="1" height="2">0,1</chunk></data>',
    ],
    ids=["csv", "xml", "base64", "zlib", "gzip", "chunks"],
)
def test_tiled_encodings(read, data):
    board = read(tmx(data), "utf-16")
    neighbours = {name: cell.neighbours for name, cell in board.cells.items()}
    assert neighbours == {"A1": ["A2", "B1"], "B1": ["A1"], "A2": ["A1"], "C2": []}
    assert grid_rows(board) == ["..#", ".#."]


@pytest.mark.parametrize("axis", "xy")
@pytest.mark.parametrize(("index", "touches"), [("odd", False), ("even", True)])
def test_tiled_hexagons_shift_as_in_the_editor(read, axis, index, touches):
    layer = {"type": "tilelayer", "width": 2, "height": 2, "data": [1] * 4}
    stagger = {"orientation": "hexagonal", "staggeraxis": axis, "staggerindex": index}
    board = read({**stagger, "layers": [{"type": "objectgroup"}, {"type": "group", "layers": [layer]}]})
    assert ("B2" in board.cells["A1"].neighbours, board.cells["B2"].at) == (touches, (1, -1))
    with pytest.raises(Refusal, match="squares"):
        grid_rows(board)


def test_staggered_diamonds_touch_by_their_sides(read):
    kind = 'orientation="staggered" staggeraxis="y" staggerindex="odd"'
    assert read(tmx('<data encoding="csv">1,1,1,1,1,1</data>', kind=kind)).borders == 5


def test_ground_from_tilesets_and_named_layers(read, tmp_path):
    (tmp_path / "t.tsx").write_text('<tileset><tile id="0" class="Mer"/></tileset>')
    more = (
        '<tileset firstgid="1"><tile id="1" type="urban"/>'
        '<tile id="2"><properties><property name="impassable" type="bool" value="true"/></properties></tile>'
        '</tileset><tileset firstgid="9" source="t.tsx"/><tileset firstgid="20" source="absent.tsx"/>'
        '<layer name="Villes" width="3" height="2"><data encoding="csv">0,0,0,0,1,0</data></layer>'
    )
    assert grid_rows(read(tmx('<data encoding="csv">1,2,3,9,1,20</data>', more))) == [".u#", "#u."]


def test_cells_are_named_as_in_a_spreadsheet():
    assert [grid_name(column, 1) for column in (0, 25, 26, 701, 702)] == ["A2", "Z2", "AA2", "ZZ2", "AAA2"]


def test_features_touch_along_a_stretch_not_at_a_point(read):
    town = {"type": "Feature", "geometry": {"type": "Point", "coordinates": [0, 0]}, "properties": None}
    board = read(
        collection(
            box("a", 0, 0, 2, 1),
            box("b", 0.5, 1 + 1e-9, 1, 2),
            box("c", 2, 1, 3, 2),
            box("d", 2, 0, 3, 1),
            town,
        )
    )
    assert {name: cell.neighbours for name, cell in board.cells.items()} == {
        "a": ["b", "d"], "b": ["a"], "c": ["d"], "d": ["a", "c"]
    }  # fmt: skip
    assert board.cells["c"].at[1] < board.cells["d"].at[1]


def test_degrees_of_longitude_are_narrowed(read):
    (ring,) = read(collection(box("a", 0, 59, 4, 61))).cells["a"].shape
    assert max(ring[::2]) == max(ring[1::2]) == 2000


def test_azgaar_lists_give_the_borders(read):
    board = read(
        collection(
            box("", 0, 0, 1, 1, id=0, neighbors=[2, 99], type="ocean", population=0),
            box("", 1, 0, 2, 1, id=1, neighbors=[], population=12.6),
            box("", 5, 0, 6, 1, id=2, neighbors=[]),
        )
    )
    assert [(cell.neighbours, cell.sea, cell.population) for cell in board.cells.values()] == [
        (["2"], True, 0), ([], None, 13), (["0"], None, None)
    ]  # fmt: skip


HEXES = '{"layout": "odd-r", "hexes": {%s}}'
BAD_MAPS = [
    ("", "known format"),
    ("<svg/>", "known format"),
    (b"\x89PNG\r\n", "Use a grid"),
    ('{"hexes":\n{', "line 2: This is not valid JSON"),
    ("<map>\n<layer></map>", "line 2: This is not valid XML"),
    ('<!DOCTYPE m [<!ENTITY a "b">]><map>&a;</map>', "entities"),
    ("[" * 51 + "]" * 51, "50 levels"),
    ("<a>" * 51, "50 levels"),
    ('{"layout": "flat", "hexes": {}}', "odd-r"),
    (HEXES % "", "no cell"),
    (HEXES % '"a": {"q": 0, "r": 0}, "a": {"q": 1, "r": 0}', "given twice"),
    (HEXES % '"a": {"q": 0, "r": 0}, "b": {"q": 0, "r": 0}', "same place"),
    (HEXES % '"a": {"q": 0.5, "r": 0}', "whole numbers"),
    (HEXES % '"a": {"q": NaN, "r": 0}', "not a number"),
    (HEXES % '"a": {"q": 1e999, "r": 0}', "10^12"),
    (HEXES % f'"a": {{"q": {"9" * 5000}, "r": 0}}', "10^12"),
    (HEXES % '"a": {"q": 0, "r": 0, "n": "\\ud800"}', "half a character"),
    (HEXES % f'"{"a" * 81}": {{"q": 0, "r": 0}}', "80 characters"),
    (tmx('<data encoding="csv">1,1</data>'), "has 2 tiles"),
    (tmx('<data encoding="csv">1,x</data>'), "damaged"),
    (tmx(encoded(PACKED, "zstd")), "zstd"),
    (tmx(encoded(zlib.compress(PACKED)[:-6], "zlib")), "cut short"),
    (
        tmx(encoded(zlib.compress(b"\1\0\0\0" * 100_001), "zlib"), size='width="1" height="100001"'),
        "100000 cells",
    ),
    (collection(box("a", 0, 0, 1, 1), box("a", 1, 0, 2, 1)), "Several features"),
    (collection(box("", 0, 0, 1, 1)), "needs an id"),
    (collection(box("a", 0, "x", 1, 1)), "feature 1 is damaged"),
    (collection(box("a", 0, 0, 1e13, 1)), "10^12"),
    (collection(box("a", 0, 0, 0, 0)), "no size"),
    (collection(*(box(str(n), 0, 0, 1, 1) for n in range(200))), "on top of each other"),
]


@pytest.mark.parametrize(("content", "cause"), BAD_MAPS, ids=[cause for _content, cause in BAD_MAPS])
def test_a_bad_map_is_refused_with_its_cause(read, tmp_path, content, cause):
    with pytest.raises(Refusal) as caught:
        read(content)
    assert str(caught.value).startswith(str(tmp_path / "map")) and cause in str(caught.value)


def test_a_map_is_limited_once_decompressed_too(read):
    zeros = gzip.compress(bytes(64 * 2**20 + 4), compresslevel=1)
    for content in (zeros, tmx(encoded(zeros, "gzip"))):
        with pytest.raises(Refusal, match="decompressed, this is over the limit of 64 MB"):
            read(content)
