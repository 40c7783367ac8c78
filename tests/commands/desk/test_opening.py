import csv
import html
import io
import re
import subprocess
import sys

import openpyxl
import pytest

from tests.support import ROOT

SHEETS = ROOT / "tests/ledger/inputs/samples/aelys"


def sheets(**changed):
    return [("sheets", (path.name, changed.get(path.stem, path.read_bytes()))) for path in SHEETS.iterdir()]


def test_an_example_opens_once_in_the_language_of_the_browser(cli, open_desk):
    desk = open_desk()
    assert not cli.folder.exists()
    desk.client.headers["accept-language"] = "de, fr-CH;q=0.8, en;q=0.5"
    assert "Ouvrir une campagne" in desk.get("./")
    form = desk.form("example")
    for _twice in range(2):
        assert "Jour 1" in desk.send("example", form=form, example="the-ford")
    assert desk.state.campaigns() == [cli.folder]


@pytest.mark.parametrize("rules", ["nations", "operations", "civil-war"])
def test_a_blank_map_opens_in_each_game(cli, open_desk, rules):
    desk = open_desk()
    page = desk.send("start", name="Dawn", rules=rules, nations="Lys, Ys; Brume", columns="12", rows="9")
    assert "All is in order" in page
    files = re.findall(r'"(draft-ground\?[^"]*)"', desk.html)
    assert "<game-map" in desk.html and (files or rules == "civil-war")
    assert all(desk.client.get(html.unescape(file)).is_success for file in files)
    desk.send("draft", open="yes")
    status = cli.json("status")
    assert (status["name"], status["rules"]) == ("Dawn", rules)
    assert rules != "nations" or [row["name"] for row in status["standings"]] == ["Lys", "Ys", "Brume"]


@pytest.mark.parametrize(
    "fields",
    [
        {"columns": "2", "rows": "2"},
        {"columns": "x"},
        {"columns": "99999", "rows": "99999"},
        {"nations": "Lys, lys"},
        {"rules": "chess"},
    ],
)
def test_a_world_that_cannot_be_drawn_comes_back_to_its_form(open_desk, fields):
    desk = open_desk()
    desk.send("start", **{"name": "Dawn", "rules": "nations", "columns": "12", "rows": "9"} | fields)
    assert 'id="refusal"' in desk.html and 'value="Dawn"' in desk.html


def test_a_faulty_cell_is_shown_and_its_file_sent_again(cli, open_desk):
    desk, armies = open_desk(), (SHEETS / "armees.csv").read_bytes()
    page = desk.send("start", sheets(armees=armies.replace(b";9;", b";many;")), rules="nations", turn="20")
    assert "What is wrong armees.csv 2 Nombre “many”" in page
    desk.send("draft", open="yes")
    assert not cli.folder.exists()
    assert "All is in order" in desk.send("draft", [("sheets", ("armees.csv", armies))])
    desk.send("draft", open="yes")
    assert cli.json("status")["turn"] == 20
    assert (cli.folder / "setup/armees.csv").read_bytes() == armies


@pytest.mark.long_sample
@pytest.mark.parametrize(
    "data", [b"", b"\x89PNG\r\n\x1a\n\0\0", b"PK\x03\x04junk", b"\xd0\xcf\x11\xe0", b"{", b"\0\xff" * 50]
)
def test_a_file_of_another_kind_is_named_and_can_be_left_out(open_desk, data):
    desk = open_desk()
    page = desk.send("start", [*sheets(), ("sheets", ("notes.xlsx", data))], rules="nations", turn="20")
    assert "What is wrong notes.xlsx" in page and "campaign-desk-" not in page
    assert "All is in order" in desk.send("draft", drop="notes.xlsx")


@pytest.mark.parametrize(
    "name", ["../../carte.csv", "C:\\Users\\me\\carte.csv", "..", "nul.csv", "a#b:c.csv", "é" * 300]
)
def test_an_upload_stays_in_its_folder_whatever_its_name(cli, open_desk, name):
    desk = open_desk()
    desk.send("start", {"map": (name, (SHEETS / "carte.csv").read_bytes())}, rules="nations")
    desk.send("draft", open="yes")
    assert len(list((cli.folder / "setup").iterdir())) == 2


@pytest.mark.parametrize("field", ["map", "sheets"])
def test_one_workbook_may_hold_the_map_and_the_sheets(open_desk, field):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for path in sorted(SHEETS.iterdir()):
        sheet = book.create_sheet(path.stem)
        for row in csv.reader(path.read_text(encoding="utf-8-sig").splitlines(), delimiter=";"):
            sheet.append(row)
    book.save(data)
    page = open_desk().send("start", {field: ("aelys.xlsx", data.getvalue())}, rules="nations", turn="20")
    assert "All is in order" in page and "Empire de Bahamut" in page


def test_sheets_need_their_map(open_desk):
    without = [each for each in sheets() if each[1][0] != "carte.csv"]
    assert "No map is recognised" in open_desk().send("start", without, rules="nations", turn="20")


def test_the_setup_can_be_edited_before_it_opens(cli, open_desk):
    desk = open_desk()
    desk.send("start", rules="nations", columns="12", rows="9")
    setup = desk.state.carried[desk.url.params["r"]]["draft"].setup
    assert "Unknown key" in desk.send("draft", setup=setup.replace("treasury", "treasure"), open="yes")
    desk.send("draft", setup=setup.replace("treasury = 100", "treasury = 555"), open="yes")
    assert cli.json("status")["standings"][0]["treasury"] == 555


def test_a_setup_in_the_folder_is_offered(cli, open_desk):
    cli("new", "--rules", "operations", "--name", "Dawn")
    desk = open_desk()
    assert "already holds a setup" in desk.get("./")
    desk.send("start", found="yes")
    desk.send("draft", open="yes")
    assert cli.json("status")["name"] == "Dawn"


def test_a_backup_is_restored_and_a_damaged_one_is_not(war, desk, open_desk, tmp_path):
    war("order", "Souricette: plan retreat below 37%")
    backup = desk.client.get("backup").content
    other = open_desk(tmp_path / "other")
    assert " war.backup: This backup is damaged" in other.send(
        "restore", {"backup": ("war.backup", backup[:-90])}
    )
    assert not (tmp_path / "other").exists()
    other.send("restore", {"backup": ("war.backup", backup)})
    assert "37%" in other.get("brief?player=Souricette")


def test_a_damaged_campaign_is_left_as_it_is_beside_its_restored_backup(war, open_desk, tmp_path):
    war("backup", tmp_path / "war.backup")
    (war.folder / "ledger.db").write_bytes(b"damaged")
    desk = open_desk()
    assert "is damaged" in desk.get("./")
    page = desk.send("restore", {"backup": ("war.backup", (tmp_path / "war.backup").read_bytes())})
    assert "is ready to play on" in page and "is damaged" not in page
    assert (war.folder / "ledger.db").read_bytes() == b"damaged"


def test_the_desk_goes_back_to_the_campaign_that_was_open(war, desk, open_desk):
    desk.paste("I pay Souricette 5 UM.", "Bahamut")
    older = desk.form("post")
    desk.get("start")
    desk.send("example", example="the-ford")
    assert "another campaign" in desk.record(form=older, order__0="pay Souricette 5")
    desk = open_desk()
    assert "Day 1" in desk.get("./")
    desk.get("start")
    desk.send("switch", folder=str(war.folder))
    assert "Turn 1" in open_desk().get("./")
    assert war.json("status")["entries"] == 1


@pytest.mark.skipif(sys.platform == "win32", reason="a shell script")
def test_the_shortcut_opens_the_desk_in_the_browser(war, desk, tmp_path):
    desk.get("files")
    desk.send("files", launcher="yes")
    environment = {"BROWSER": "echo opened %s", "PYTHONPATH": str(ROOT), "PATH": "/usr/bin:/bin"}
    shortcut = [war.folder / "desk.command"]
    with subprocess.Popen(shortcut, cwd=tmp_path, env=environment, stdout=subprocess.PIPE, text=True) as run:
        try:
            link = next(line for line in run.stdout if line.startswith("opened")).split()[1]
            assert "Bahamut" in desk.get(link)
        finally:
            run.terminate()


def test_a_forgotten_turn_is_given_without_sending_the_files_again(cli, open_desk):
    desk = open_desk()
    assert "What is wrong accords.csv" in desk.send("start", sheets(), rules="nations", turn="")
    assert 'name="turn"' in desk.html
    assert "All is in order" in desk.send("draft", turn="20", name="Aelys")
    desk.send("draft", open="yes")
    assert (cli.json("status")["name"], cli.json("status")["turn"]) == ("Aelys", 20)


def test_sheets_for_a_game_that_takes_none_are_said_to_be(open_desk):
    assert "takes no such files" in open_desk().send("start", sheets(), rules="operations")


def test_a_faulty_map_among_the_sheets_is_the_file_that_is_blamed(open_desk):
    faulty = (SHEETS / "carte.csv").read_bytes().replace(b"\n2;", b"\n;")
    page = open_desk().send("start", sheets(carte=faulty), rules="nations", turn="20")
    assert "What is wrong carte.csv" in page


def test_a_changed_field_is_shown_before_the_campaign_opens(cli, open_desk):
    desk = open_desk()
    desk.send("start", rules="nations", columns="12", rows="9")
    assert "Lys enters the game" in desk.send("draft", nations="Lys, Ys", open="yes")
    assert not cli.folder.exists()


@pytest.mark.long_sample
@pytest.mark.parametrize(("code", "title"), [("en", "Armies"), ("fr", "Armées")])
@pytest.mark.parametrize("field", ["map", "sheets"])
def test_the_sample_workbook_opens(cli, open_desk, code, title, field):
    desk = open_desk()
    desk.get("start")
    assert f'href="sample.xlsx?in={code}&amp;rules=nations"' in desk.html
    book = desk.client.get(f"sample.xlsx?in={code}").content
    assert title in openpyxl.load_workbook(io.BytesIO(book)).sheetnames
    assert "All is in order" in desk.send("start", [(field, ("m.xlsx", book))], rules="nations")
    desk.send("draft", open="yes")
    assert sum(row["count"] for row in cli.json("show", "armies")) == 22
    assert len(cli.json("show", "agreements")) == 1


def test_a_map_and_nations_are_enough_and_what_is_unused_is_shown(cli, open_desk):
    desk, drawn = open_desk(), ("map", ("carte.csv", (SHEETS / "carte.csv").read_bytes()))
    page = desk.send("start", [drawn, ("sheets", ("n.csv", b"Nation;Capitale\n"))], rules="nations")
    assert "What is wrong A campaign needs at least one nation" in page
    nations = b"Nation;Capitale;Troupes;Notes\nArdel;B2;3 milices;x"
    page = desk.send("draft", [("sheets", ("n.csv", nations))])
    assert "n.csv: columns not used: “Notes”." in page and "B2, A2, A3, B1, B3, C2, C3" in page
    desk.send("draft", open="yes")
    assert cli.json("show", "armies")[0]["count"] == 3
    desk.get("revise")
    units = ("files", ("u.csv", b"Unit,Cost,Notes\nbasic,7,x"))
    assert "u.csv: columns not used: “Notes”." in desk.send("revise", [units], because="prices")
