import csv
import hashlib
import io
import sqlite3
import stat
import tomllib
from contextlib import closing

import pytest

from campaigns import shipped
from ledger.campaign import Ledger

FIRST_WAR = shipped()["first-war"]


@pytest.fixture
def played(war):
    war("submit", FIRST_WAR / "orders.txt")
    return war


@pytest.mark.parametrize("deleted", [False, True])
def test_first_war_gives_every_expected_row(played, deleted):
    if deleted:
        (played.folder / "public.db").unlink()
    for check in tomllib.loads((FIRST_WAR / "expected.toml").read_text(encoding="utf-8"))["check"]:
        rows = played.json("show", check["table"], *(["--turn", check["turn"]] if "turn" in check else []))
        for expected in check["rows"]:
            assert any(
                all(row[key] == (None if value == "" else value) for key, value in expected.items())
                for row in rows
            )


def test_a_receipt_tells_the_arithmetic_who_is_awaited_and_the_hash(war):
    war(
        "order",
        "Bahamut: attack 8 with 6 elite, 8 medium, 14 basic",
        "--source",
        "https://forum.example/t/1#p2",
    )
    receipt = war("order", "Souricette: defend 8 from 1, 5, 6, A dice 7 4").stdout
    assert "48 + 7 = 55 against 36 + 4 = 40" in receipt
    assert "Bahamut: strike at 8" in receipt
    assert hashlib.sha256(war("export").stdout_bytes.splitlines()[-1]).hexdigest() in receipt
    assert war.json("show", "entries")[1]["source"] == "https://forum.example/t/1#p2"


def test_the_public_tables_have_keys_links_and_indexes_and_the_store_is_private(played):
    assert stat.S_IMODE((played.folder / "ledger.db").stat().st_mode) == 0o600
    with closing(sqlite3.connect(played.folder / "public.db")) as db:
        assert db.execute("PRAGMA foreign_key_check").fetchall() == []
        assert {row[2] for row in db.execute("PRAGMA foreign_key_list(promises)")} == {
            "entries",
            "agreements",
        }
        assert "INDEX" in str(
            db.execute("EXPLAIN QUERY PLAN SELECT * FROM events WHERE entry = 3").fetchall()
        )


def test_nothing_public_gives_the_open_turns_seed_away(war):
    war("order", "Bahamut: attack 8 with 1 elite")
    results = [
        war("submit", "-", "--dry-run", stdin="Souricette: abandon 8\nreferee: end turn"),
        war("submit", "-", "--dry-run", "--json", stdin="referee: end campaign"),
        war(
            "submit",
            "-",
            stdin="Souricette: abandon 8\nreferee: end turn\nBahamut: pay Souricette 999",
            status=1,
        ),
        *(war(command) for command in ("export", "status", "log", "replay", "verify")),
        war("brief", "referee"),
    ]
    with closing(Ledger.open(war.folder)) as ledger:
        seed = ledger.game().state.dice.seed
    published = (
        "".join(result.output for result in results).encode() + (war.folder / "public.db").read_bytes()
    )
    assert seed not in published
    assert seed.hex().encode() not in published


def test_verify_reads_an_export_as_windows_saves_it_and_names_a_bad_entry(played, tmp_path):
    export, file = played("export").stdout, tmp_path / "export.jsonl"
    for encoding in ("utf-8-sig", "utf-16"):
        file.write_text(export, encoding=encoding, newline="\r\n")
        assert played.json("verify", file)["verified"] == 30
    result = played("verify", "-", stdin=export.replace('"damage":57', '"damage":58'), status=1)
    assert "entry 8" in result.stderr


def test_status_lists_who_owes_what_by_when(calendar, war):
    war(
        "submit",
        "-",
        stdin="referee: deadline 2038-01-31 20:00\n"
        "Bahamut: propose treaty T with Souricette: Bahamut pays Souricette 5 by turn 2\nSouricette: sign T",
    )
    status = war("status").stdout
    assert "due by Sunday 31 January 2038 at 20:00" in status
    assert "No order yet from Condottieri" in status
    assert "Bahamut: pay Souricette 5 UM for T, by the end of turn 2" in status


def test_status_lists_arrears(played):
    assert "Bahamut: pay Condottieri 20 UM of arrears for Lames" in played("status").stdout
    assert [owed["actor"] for owed in played.json("status")["overdue"]] == ["Bahamut"]


def test_show_writes_a_file_that_french_excel_opens(war, tmp_path):
    war("order", 'Bahamut: declare "L’été; =1+1,=2"')
    war("show", "entries", "--excel", "--output", file := tmp_path / "entries.csv")
    assert file.read_bytes().startswith(b"\xef\xbb\xbfn;") and file.read_bytes().endswith(b"\r\n")
    assert file.read_bytes() == war("show", "entries", "--csv", "--excel").stdout_bytes
    with file.open(encoding="utf-8-sig", newline="") as text:
        assert list(csv.DictReader(text, delimiter=";"))[1]["text"].endswith("L’été;' =1+1,'=2\"")
    for form in ("--csv", "--json"):
        war("show", "entries", form, "--output", file)
        assert file.read_bytes() == war("show", "entries", form).stdout_bytes


def test_show_at_an_entry_and_as_csv(played):
    assert played.json("show", "battles", "--at", 6)[0]["outcome"] == "open"
    rows = list(csv.DictReader(io.StringIO(played("show", "nations", "--csv").stdout)))
    assert (rows[0]["name"], rows[0]["treasury"]) == ("Bahamut", "104")


def test_log_and_replay_tell_voids_and_changing_standings(war):
    war("order", "Bahamut: pay Souricette 7")
    war("void", "--because", "wrong post")
    assert "[VOID]" in war("log").stdout
    assert [entry["standings"][0]["treasury"] for entry in war.json("replay", "--to", 2)] == [100, 93]
    assert war.json("replay")[-1]["standings"][0]["treasury"] == 100


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["show", "nation"], "Did you mean “nations”"),
        (["show", "nations", "--turn", "9"], "no turn 9"),
        (["show", "nations", "--at", "0"], "no entry 0"),
        (["brief", "Bahamt"], "Did you mean “Bahamut”"),
        (["orders", "atack"], "Did you mean “attack”"),
        (["submit", "missing.txt"], "no such file"),
        (["verify", "missing.jsonl"], "missing.jsonl"),
        (["order", "Bahamut: pass", "--source", "javascript:alert(1)"], "http"),
        (["new", "--example", "first-war"], "already holds"),
        (["demo", "frist-war"], "Did you mean “first-war”"),
    ],
)
def test_bad_input_gets_one_message_and_changes_nothing(war, arguments, message):
    before = war("export").stdout
    result = war(*arguments, status=1)
    assert (message in result.stderr, result.stdout, war("export").stdout) == (True, "", before)


def test_a_folder_with_no_campaign_says_so_and_stays_empty(cli):
    assert "no campaign" in cli("status", status=1).stderr
    assert not cli.folder.exists()


@pytest.mark.parametrize("rules", ["nations", "operations", "civil-war"])
def test_a_starter_opens_as_it_is(cli, rules):
    cli("new", cli.folder, "--rules", rules)
    cli("new", cli.folder, "--setup", cli.folder / "campaign.toml")
    assert cli.json("status")["rules"] == rules
