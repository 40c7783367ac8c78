import csv
import io
import shutil
import zipfile
from pathlib import Path

import pytest
from openpyxl import Workbook

from ledger.errors import Refusal
from ledger.inputs.sheets.values import whole_number
from ledger.inputs.text import decode
from tests.support import ROOT, Play

SHEETS = Path(__file__).parent / "samples" / "sheets"
HEADING = 'name = "x"\nrules = "nations"\n[map]\nfile = "map.hexjson"\n[opening]\nturn = 21\n'
FILES = 'nations = "nations.csv"\nterritory = "territoire.csv"\narmies = "armees.csv"\n'
NATIONS = [
    ["name", "capital", "treasury", "population", "happiness", "income"],
    ["Bahamut", "B1", 1250, 90000, 95, 12],
    ["Souricette", 2, 80, 45000, 100, 8],
    ["Condottieri", "C1", 40, 16000, 100, 4],
]


@pytest.fixture
def folder(tmp_path):
    for path in (*SHEETS.glob("*.csv"), ROOT / "campaigns" / "first-war" / "map.hexjson"):
        shutil.copy(path, tmp_path)
    return tmp_path


def check(folder, keys=FILES):
    play = Play(HEADING + keys, folder)
    play.check_expected(SHEETS / "expected.toml")
    return play


def faults(folder, keys=FILES):
    with pytest.raises(Refusal) as caught:
        Play(HEADING + keys, folder)
    return str(caught.value).replace(f"{folder}/", "").splitlines()


def rewrite(path, old, new):
    text = decode(path.read_bytes())
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def workbook(titles=("Nations", "Territoire", "Armées")):
    book = Workbook()
    book.active.append(["Read me first"])
    territory = csv.reader(io.StringIO(decode((SHEETS / "territoire.csv").read_bytes())), delimiter=";")
    armies = csv.reader(io.StringIO(decode((SHEETS / "armees.csv").read_bytes())))
    for title, rows in zip(titles, ([["Tour 21"], [], *NATIONS], territory, armies), strict=True):
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append([int(cell) if str(cell).isdigit() else cell or None for cell in row])
    return book


def test_the_sample_opens_at_turn_21_and_verifies():
    play = Play((SHEETS / "campaign.toml").read_text(encoding="utf-8"), SHEETS)
    play.check_expected(SHEETS / "expected.toml")
    assert play.state.turn == 21
    play("referee: end turn")
    assert play.row("nations", name="Bahamut")["treasury"] == 1250 + 12 - 1
    assert play.audit().verified == 2


@pytest.mark.parametrize("separator", ";,\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_any_separator_and_order_of_columns(folder, separator, encoding):
    with (folder / "nations.csv").open("w", encoding=encoding, newline="") as file:
        rows = [
            ["A title, with; separators"],
            [],
            *([*row[::-1], "Notes"] for row in NATIONS),
            ["Total", "", 1],
        ]
        csv.writer(file, delimiter=separator).writerows(rows)
    check(folder)


@pytest.mark.parametrize(
    ("text", "value"),
    [("1\u202f250", 1250), ("1'250", 1250), ("12,00", 12), ("12.0", 12), ("1,250,000", 1_250_000),
     ("1.250,00", 1250), ("1,250.00", 1250), ("−40 UM", -40), ("0,000", 0), ("1,250E+03", 1250),
     ("1 000 000 000 000", 10**12)],
)  # fmt: skip
def test_numbers(text, value):
    assert whole_number(text, "UM") == value


@pytest.mark.parametrize(
    ("text", "cause"),
    [("1,250", "two ways"), ("90.000", "two ways"), ("12,5", "not a whole"), ("1,25E+03", "scientific"),
     ("12 50", "not a whole"), ("5 %", "not a whole"), ("NaN", "not a whole"), ("1000000000001", "limit"),
     ("9" * 5000, "limit")],
    ids=lambda text: text[:12],
)  # fmt: skip
def test_doubtful_numbers(text, cause):
    with pytest.raises(Refusal, match=cause):
        whole_number(text, "UM")


def test_every_bad_cell_is_reported_at_once_and_only_once(folder):
    rewrite(folder / "nations.csv", "80;45 000;100 %", "1,250;-3;")
    rewrite(folder / "territoire.csv", "B2;Bahamut;;oui", "B2;Bahamout;;peut-être")
    rewrite(folder / "territoire.csv", "C8;", "C1;")
    rewrite(folder / "armees.csv", "Basiques,3,A", "Dragons,3,8")
    found = faults(folder)
    assert [line.partition(": ")[0] for line in found] == [
        "nations.csv, row 5, column “Trésor”",
        "nations.csv, row 5, column “Population”",
        "nations.csv, row 5, column “Bonheur”",
        "territoire.csv, row 3, column “Métropole”",
        "territoire.csv, row 3, column “Propriétaire”",
        "territoire.csv, row 27, column “Case”",
        "armees.csv, row 4, column “Unité”",
        "armees.csv, row 4, column “Case”",
    ]
    assert "Did you mean “Bahamut”?" in found[4]


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("nations.csv", "Trésor", "Tressor", "Did you mean “trésor”?"),
        ("nations.csv", "Capitale", "#", "“capital” is missing"),
        ("nations.csv", "Revenu", "Treasury", "the same column"),
        ("nations.csv", "Souricette;2", "Souricette;8", "The capital, 8"),
        ("territoire.csv", "B7;Bahamut;;oui", "B7;Bahamut;;", "exactly 7"),
        ("territoire.csv", "7;Souricette;", "7;Souricette;Bahamut", "can't occupy 7"),
        ("armees.csv", "8,8", "8,0,8", "under no header"),
        ("armees.csv", "Souricette", '"Souricette', "line 4: A quotation mark"),
        ("armees.csv", "Nation,Unité,Nombre,Case", "", "No header row"),
    ],
)
def test_one_fault_gives_one_message(folder, file, old, new, cause):
    rewrite(folder / file, old, new)
    (found,) = faults(folder)
    assert found.startswith(file) and cause in found


def test_cells_may_have_people_and_resources(folder):
    rewrite(folder / "territoire.csv", "Métropole", "Métropole;Population;Ressources")
    rewrite(folder / "territoire.csv", "Bahamut;non", "Bahamut;non;1 200;fer, blé")
    row = check(folder).row("territory", cell="8")
    assert (row["population"], row["resources"]) == (1200, "fer, blé")


@pytest.mark.parametrize(
    ("titles", "keys"),
    [
        (("Nations", "Territoire", "Armées"), 'workbook = "m.xlsx"'),
        (("Feuil1", "Feuil2", "Feuil3"), 'workbook = "m.xlsx"'),
        (("Nations", "Territory", "Armies"), 'nations = "m.xlsx"\nterritory = "m.xlsx"\narmies = "m.xlsx"'),
        (("a", "b", "c"), 'nations = "m.xlsx#A"\nterritory = "m.xlsx#b"\narmies = "armees.csv"'),
    ],
)
def test_a_workbook(folder, titles, keys):
    workbook(titles).save(folder / "m.xlsx")
    check(folder, keys)


def test_percent_formats_and_merged_cells(folder):
    book = workbook()
    book["Nations"]["E4"].value, book["Nations"]["E4"].number_format = 0.95, "0%"
    book["Armées"].merge_cells("A2:A3")
    book.save(folder / "m.xlsx")
    check(folder, 'workbook = "m.xlsx"')


def test_bad_cells_of_a_workbook(folder):
    book = workbook()
    book["Nations"]["C4"], book["Nations"]["E5"] = "=1000+250", 0.955
    book.save(folder / "m.xlsx")
    formula, fraction = faults(folder, 'workbook = "m.xlsx"')
    assert formula.startswith("m.xlsx, sheet “Nations”, row 4, column “treasury”: This formula")
    assert "row 5, column “happiness”" in fraction and "not a whole number" in fraction


@pytest.mark.parametrize(
    ("part", "times", "cause"),
    [
        (b"x", 1, "damaged"),
        (b'<!DOCTYPE a [<!ENTITY b "c">]>', 1, "entities"),
        (b" " * 1024, 2**16 + 1, "64 MB"),
    ],
    ids=["damaged", "entities", "large"],
)
def test_workbooks_that_are_refused(folder, part, times, cause):
    with zipfile.ZipFile(folder / "m.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/workbook.xml", part * times)
    assert cause in faults(folder, 'workbook = "m.xlsx"')[0]


def test_from_a_workbook_and_a_map_to_a_campaign(cli, folder):
    workbook().save(folder / "mon monde.xlsx")
    sources = "--map", folder / "map.hexjson", "--sheet", folder / "mon monde.xlsx"
    assert cli.json("new", "--rules", "nations", *sources, "--turn", 21)["faults"] == []
    cli("new")
    assert cli.json("show", "nations")[0]["treasury"] == 1250
    assert cli.json("show", "entries")[0]["turn"] == 21


def test_a_starter_is_written_even_if_its_sheets_need_a_unit_type(cli, folder):
    rewrite(folder / "armees.csv", "milice", "frégate")
    sheets = [part for path in folder.glob("*.csv") for part in ("--sheet", path)]
    assert "frégate" in cli("new", "--rules", "nations", "--map", folder / "map.hexjson", *sheets).stderr
    with (cli.folder / "campaign.toml").open("a", encoding="utf-8") as setup:
        setup.write('[units."frégate"]\ntier = "medium"\nattack = 6\ndefence = 4\n')
    cli("new")
    assert "frégate" in [row["unit"] for row in cli.json("show", "armies")]
