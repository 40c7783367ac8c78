"""Setups, maps and spreadsheets."""

import base64
import csv
import io
import json
import re
import shutil
import struct
import zipfile
import zlib
from contextlib import closing, suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaigns import shipped
from ledger.campaign import Ledger
from ledger.errors import Refusal
from ledger.inputs.maps.files import read_map
from ledger.inputs.setup import parse_setup, read_setup
from ledger.inputs.text import decode
from ledger.registry import rule_set
from tests.fuzz import mutations
from tests.fuzz.playing import play_on, script_of
from tests.support import ROOT
from tools import GAMES

SHEETS = ROOT / "tests/ledger/inputs/samples/sheets"
TOML_VALUES = [
    '""',
    '"\\u0000"',
    '"referee"',
    "[]",
    "[[]]",
    '[""]',
    "[1, 2]",
    "{}",
    "true",
    "1.5",
    "nan",
    "2020-01-01",
]
TILES = [1, 2, 0, 1, 1, 2]


def changed_lines(original, mutant):
    return [line for line in mutant.splitlines() if line not in original.splitlines()] or [
        ("dropped", line) for line in original.splitlines() if line not in mutant.splitlines()
    ]


def mutated_setup(chance, original):
    if chance.random() < 0.3:
        start, end = chance.choice(list(re.finditer(r"(?<== ).*", original))).span()
        return original[:start] + chance.choice(TOML_VALUES) + original[end:]
    return mutations.text(chance, original).encode(errors="replace").decode()


def open_and_play(opened, orders):
    with closing(Ledger.in_memory(opened)) as ledger:
        play_on(ledger, [*orders, "referee: end turn", "referee: end campaign"])


@pytest.mark.long_sample
@pytest.mark.parametrize("name", shipped())
def test_a_mutated_setup_is_refused_or_plays(fuzz, name):
    folder = shipped()[name]
    original = re.sub(r"(?m)^#.*\n", "", (folder / "campaign.toml").read_text(encoding="utf-8"))
    for _ in fuzz.rounds(20):
        mutant = mutated_setup(fuzz.chance, original)
        with fuzz.case(changed_lines(original, mutant)):
            open_and_play(parse_setup(mutant, folder), script_of(name)[:25])
    fuzz.check()


@pytest.mark.long_sample
@pytest.mark.parametrize("name", shipped())
def test_the_largest_numbers_that_a_setup_takes_can_be_played(fuzz, name):
    """Each in turn is raised to the limit, and stays there if it is accepted."""
    folder = shipped()[name]
    setup = (folder / "campaign.toml").read_text(encoding="utf-8")
    for found in reversed(list(re.finditer(r"(?<== )\d+", setup))):
        with suppress(Refusal):
            raised = f"{setup[: found.start()]}{10**12}{setup[found.end() :]}"
            parse_setup(raised, folder)
            setup = raised
    with fuzz.case(name):
        open_and_play(parse_setup(setup, folder), script_of(name)[:40])
    fuzz.check()


@pytest.mark.parametrize("rules", GAMES)
def test_a_mutated_starter_is_refused_or_plays(fuzz, rules, tmp_path):
    starter = rule_set(rules).starter()
    for _ in fuzz.rounds(15):
        # Some of the keys that it only suggests, too.
        original = re.sub(
            r"(?m)^# (?=\w+ = |\[)", lambda found: fuzz.chance.choice(["", *[found[0]] * 5]), starter
        )
        original = re.sub(r"(?m)#.*", "", original)
        mutant = mutated_setup(fuzz.chance, original)
        with fuzz.case(changed_lines(re.sub(r"(?m)#.*", "", starter), mutant)):
            open_and_play(parse_setup(mutant, tmp_path), [])
    fuzz.check()


def square(name, x):
    ring = [[x, 0], [x + 1, 0], [x + 1, 1], [x, 1], [x, 0]]
    geometry = (
        {"type": "MultiPolygon", "coordinates": [[ring]]} if x else {"type": "Polygon", "coordinates": [ring]}
    )
    return {"type": "Feature", "id": x, "properties": {"name": name, "population": 5}, "geometry": geometry}


def tiled(**layer):
    grid = {"orientation": "hexagonal", "staggeraxis": "y", "staggerindex": "odd", "width": 3, "height": 2}
    tiles = [
        {"id": 0, "type": "land", "properties": [{"name": "terrain", "type": "string", "value": "plain"}]}
    ]
    layers = [{"type": "tilelayer", "name": "ground", "width": 3, "height": 2, **layer}]
    return grid | {
        "tilewidth": 8,
        "tileheight": 8,
        "tilesets": [{"firstgid": 1, "name": "t", "tiles": tiles}],
        "layers": layers,
    }


def tmx(data):
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<map orientation="orthogonal" width="3" height="2" tilewidth="8" tileheight="8">\n'
        '<tileset firstgid="1" name="t"><tile id="0" type="land">\n'
        '<properties><property name="terrain" value="plain"/></properties></tile></tileset>\n'
        f'<layer name="ground" width="3" height="2">\n{data}\n</layer>\n</map>'
    )


PACKED = base64.b64encode(zlib.compress(struct.pack("<6I", *TILES))).decode()
MAPS = {
    "hexjson": json.loads((shipped()["first-war"] / "map.hexjson").read_text(encoding="utf-8")),
    "geojson": {"type": "FeatureCollection", "features": [square(name, x) for x, name in enumerate("ABC")]},
    "tiled": tiled(data=TILES),
    "tiled, packed": tiled(data=PACKED, encoding="base64", compression="zlib"),
    "tiled, infinite": tiled(chunks=[{"x": -3, "y": 0, "width": 3, "height": 2, "data": TILES}])
    | {"infinite": True},
    "tmx": tmx('<data encoding="csv">1,2,0,\n1,1,2</data>'),
    "tmx, packed": tmx(f'<data encoding="base64" compression="zlib">{PACKED}</data>'),
    "tmx, plain": tmx("<data>" + "".join(f'<tile gid="{gid}"/>' for gid in TILES) + "</data>"),
}


@pytest.mark.parametrize("kind", MAPS)
def test_a_mutated_map_is_read_or_refused(fuzz, kind, tmp_path):
    original, path = MAPS[kind], tmp_path / "map"
    text = original if isinstance(original, str) else json.dumps(original, indent=0)
    path.write_text(text)
    read_map(path)
    for _ in fuzz.rounds(80):
        if isinstance(original, dict) and fuzz.chance.random() < 0.7:
            mutant = json.dumps(mutations.tree(fuzz.chance, original), indent=0).encode()
        else:
            mutant = mutations.file(fuzz.chance, text.encode())
        path.write_bytes(mutant)
        with fuzz.case(changed_lines(text, mutant.decode(errors="replace"))):
            read_map(path)
    fuzz.check()


def test_a_campaign_on_a_mutated_map_is_refused_or_plays(fuzz, tmp_path):
    shutil.copy(shipped()["first-war"] / "campaign.toml", tmp_path)
    for _ in fuzz.rounds(25):
        mutant = json.dumps(mutations.tree(fuzz.chance, MAPS["hexjson"]), indent=0)
        (tmp_path / "map.hexjson").write_text(mutant)
        with fuzz.case(changed_lines(json.dumps(MAPS["hexjson"], indent=0), mutant)):
            open_and_play(read_setup(tmp_path / "campaign.toml"), [])
    fuzz.check()


@pytest.fixture
def sheets(tmp_path):
    folder = shutil.copytree(SHEETS, tmp_path / "sheets")
    shutil.copy(shipped()["first-war"] / "map.hexjson", folder)
    setup = (folder / "campaign.toml").read_text(encoding="utf-8")
    (folder / "campaign.toml").write_text(
        re.sub(r'"[^"]*/map.hexjson"', '"map.hexjson"', setup), encoding="utf-8"
    )
    read_setup(folder / "campaign.toml")
    return folder


def test_a_mutated_sheet_is_refused_or_plays(fuzz, sheets):
    for _ in fuzz.rounds(50):
        path = fuzz.chance.choice(sorted(sheets.glob("*.csv")))
        original = path.read_bytes()
        path.write_bytes(mutant := mutations.file(fuzz.chance, decode(original).encode()))
        with fuzz.case(changed_lines(decode(original), mutant.decode(errors="replace"))):
            open_and_play(read_setup(sheets / "campaign.toml"), [])
        path.write_bytes(original)
    fuzz.check()


def test_a_mutated_workbook_is_read_or_refused(fuzz, sheets):
    from openpyxl import Workbook

    workbook, path, setup = Workbook(), sheets / "nations.xlsx", sheets / "campaign.toml"
    text = decode((sheets / "nations.csv").read_bytes())
    for row in csv.reader(text.splitlines(), csv.Sniffer().sniff(text, ";,\t")):
        workbook.active.append([int(cell) if cell.isdigit() else cell for cell in row])
    workbook.save(path)
    setup.write_text(setup.read_text(encoding="utf-8").replace("nations.csv", path.name), encoding="utf-8")
    read_setup(setup)
    original = path.read_bytes()
    with zipfile.ZipFile(io.BytesIO(original)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    for _ in fuzz.rounds(25):
        changed = fuzz.chance.choice([None, "xl/worksheets/sheet1.xml", fuzz.chance.choice(list(parts))])
        with zipfile.ZipFile(path, "w") as archive:
            for name, part in parts.items():
                archive.writestr(name, mutations.file(fuzz.chance, part) if name == changed else part)
        if changed is None:
            path.write_bytes(mutations.data(fuzz.chance, original))
        with fuzz.case(changed):
            read_setup(setup)
    fuzz.check()


@given(
    content=st.binary(), start=st.sampled_from([b"", b"{", b"[", b"<", b"\x1f\x8b", b"\xff\xfe", b"name = "])
)
def test_noise_is_neither_a_map_nor_a_setup(tmp_path, start, content):
    (tmp_path / "noise").write_bytes(start + content)
    for read in (read_map, read_setup):
        with pytest.raises(Refusal):
            read(tmp_path / "noise")


@pytest.mark.parametrize("opening", ["[", '{"hexes":', "<map>", "name = [", "name = {a = "])
def test_endless_nesting_is_refused(tmp_path, opening):
    (tmp_path / "deep").write_text(opening + opening.removeprefix("name = ") * 100_000)
    for read in (read_map, read_setup):
        with pytest.raises(Refusal):
            read(tmp_path / "deep")
