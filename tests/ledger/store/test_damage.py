"""A damaged or newer ledger is refused and left alone. A damaged public.db is built again."""

import os
import random
import shutil
import sqlite3

import pytest

from projections.database.catching_up import connect
from projections.database.lookup import rows_of
from projections.database.tables import Rows, Table
from tests.ledger.store.processes import Process, run
from tests.ledger.store.support import (
    FIRST_WAR,
    PAY,
    beside,
    check_sound,
    names_in,
    public_rows,
    sql,
    tamper,
    treasury,
)

SEPARATOR = "instr(state, x'0a')"


def rewrite(path, change):
    path.write_bytes(change(path.read_bytes()))


def set_state(value, n):
    return lambda cli: tamper(cli, f"UPDATE stored_events SET state = {value} WHERE originator_version = {n}")


def replace_by_another_database(cli):
    (cli.folder / "ledger.db").unlink()
    sql(cli.folder / "ledger.db", "CREATE TABLE recipes (name)")


def in_file(change):
    return lambda cli: rewrite(cli.folder / "ledger.db", change)


DAMAGE = {
    "garbage": (in_file(lambda data: b"garbage" * 1000), "is damaged"),
    "empty": (in_file(lambda data: b""), "is damaged"),
    "truncated": (in_file(lambda data: data[: len(data) // 2]), "is damaged"),
    "another database": (replace_by_another_database, "not a campaign's ledger"),
    "newest line edited": (
        in_file(lambda data: data.replace(b'"actor":"Condottieri"', b'"actor":"Condottiere"')),
        "Entry 4",
    ),
    "line edited as text": (set_state("replace(state, 'Bahamut', 'Souricette')", 2), "Entry 2"),
    "line lost": (set_state("NULL", 2), "Entry 2"),
    "row deleted": (
        lambda cli: tamper(cli, "DELETE FROM stored_events WHERE originator_version = 2"),
        "missing",
    ),
    "no rows": (lambda cli: tamper(cli, "DELETE FROM stored_events"), "missing"),
    "newer layout": (lambda cli: sql(cli.folder / "ledger.db", "PRAGMA user_version = 2"), "newer version"),
    "newer row": (
        lambda cli: tamper(cli, "UPDATE stored_events SET topic = 'entry/2' WHERE originator_version = 4"),
        "newer version",
    ),
}
LOST_SECRETS = {
    "seed missing": set_state(f"substr(state, 1, {SEPARATOR})", 1),
    "seed altered": set_state("""CAST(replace(state, '"preimages":["', '"preimages":["00') AS BLOB)""", 1),
    "seal missing": set_state(f"substr(state, 1, {SEPARATOR})", 3),
    "private part cut": set_state(f"substr(state, 1, {SEPARATOR} + 20)", 3),
}


@pytest.fixture
def played(war):
    for order in (PAY, "Bahamut: plan retreat below 40%", "Condottieri: pay Souricette 2"):
        war("order", order)
    return war


@pytest.mark.parametrize("kind", DAMAGE)
def test_a_damaged_ledger_is_refused_and_left_as_it_is(played, kind, tmp_path):
    harm, message = DAMAGE[kind]
    harm(played)
    before = {path.name: path.read_bytes() for path in played.folder.iterdir()}
    assert message in run(played.folder, "order", PAY, status=1).stderr
    for arguments in (["status"], ["verify"], ["export"], ["rebuild"], ["backup", tmp_path / "saved"]):
        assert message in played(*arguments, status=1).stderr
    assert {path.name: path.read_bytes() for path in played.folder.iterdir()} == before
    assert names_in(tmp_path) == ["campaign"]


@pytest.mark.parametrize("kind", LOST_SECRETS)
def test_lost_secrets_stop_play_but_not_the_public_record(played, kind, tmp_path):
    export = played("export").stdout
    LOST_SECRETS[kind](played)
    for arguments in (["order", "referee: end turn"], ["brief", "Bahamut"], ["backup", tmp_path / "saved"]):
        assert "damaged or missing" in run(played.folder, *arguments, status=1).stderr
    assert played("export").stdout == export


def test_no_flipped_byte_of_a_ledger_gives_a_traceback_or_another_history(war, tmp_path):
    war("submit", FIRST_WAR)
    export, path, chance = war("export").stdout, war.folder / "ledger.db", random.Random(1)
    sound, refused = path.read_bytes(), 0
    for n in range(25):
        # Every other time in the file's header and schema, where a byte counts most.
        at = chance.randrange(4096 if n % 2 else len(sound))
        path.write_bytes(sound[:at] + bytes([sound[at] ^ 0xFF]) + sound[at + 1 :])
        result = Process(war.folder, "export").result()
        assert result.stdout == export if result.status == 0 else result.status == 1
        refused += result.status
    assert refused


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE stored_events SET state = x'00'",
        "DELETE FROM stored_events WHERE originator_version = 1",
        "DELETE FROM stored_events",
        "INSERT OR REPLACE INTO stored_events VALUES ('campaign', 1, 'entry/1', x'00')",
        "INSERT INTO stored_events VALUES ('campaign', 1, '', x'00') ON CONFLICT DO UPDATE SET topic = ''",
        "INSERT INTO stored_events VALUES ('campaign', 3, 'entry/1', x'00')",
        "INSERT INTO stored_events VALUES ('campaign', 0, 'entry/1', x'00')",
    ],
)
def test_the_store_refuses_all_but_the_next_entry(war, statement):
    export = war("export").stdout
    with pytest.raises(sqlite3.IntegrityError, match="entries are"):
        sql(war.folder / "ledger.db", statement)
    assert war("export").stdout == export


def from_another_campaign(cli, path):
    other = beside(cli, "other")
    other("new", other.folder, "--example", "first-war")
    other("submit", "-", stdin=f"{PAY}\n{PAY}\n{PAY}")
    shutil.copy(other.folder / "public.db", path)


def scrambled_table(cli, path):
    ((page,),) = sql(path, "SELECT rootpage FROM sqlite_master WHERE name = 'nations'")
    ((size,),) = sql(path, "PRAGMA page_size")
    rewrite(path, lambda data: data[: (page - 1) * size] + b"\xff" * size + data[page * size :])


def linked_to_the_ledger(cli, path):
    path.unlink()
    path.symlink_to("ledger.db")


PUBLIC_DAMAGE = {
    "deleted": lambda cli, path: path.unlink(),
    "empty": lambda cli, path: path.write_bytes(b""),
    "garbage": lambda cli, path: path.write_bytes(b"garbage" * 1000),
    "truncated": lambda cli, path: rewrite(path, lambda data: data[: len(data) // 2]),
    "one page scrambled": scrambled_table,
    "a table missing": lambda cli, path: sql(path, "DROP TABLE nations"),
    "no checkpoint": lambda cli, path: sql(path, "DELETE FROM campaign", "DELETE FROM nations"),
    "ahead of the ledger": lambda cli, path: sql(path, "UPDATE campaign SET entries = 99"),
    "from other code": lambda cli, path: sql(
        path, "UPDATE campaign SET built_by = ''", "DELETE FROM nations"
    ),
    "another campaign's": from_another_campaign,
    "a copy of the ledger": lambda cli, path: shutil.copy(cli.folder / "ledger.db", path),
    "a link to the ledger": linked_to_the_ledger,
}


@pytest.mark.long_sample
@pytest.mark.parametrize("kind", PUBLIC_DAMAGE)
@pytest.mark.parametrize("first", [["show", "nations"], ["order", 'Bahamut: declare "peace"'], ["rebuild"]])
def test_a_public_db_that_cannot_be_trusted_is_built_again(played, kind, first):
    path = played.folder / "public.db"
    PUBLIC_DAMAGE[kind](played, path)
    assert played(*first).stderr == ""
    assert treasury(played) == 99
    assert b"preimages" not in path.read_bytes()
    check_sound(played)


def test_damage_deep_in_a_large_public_db_says_to_rebuild(played, monkeypatch):
    monkeypatch.setattr("projections.database.public._CHECKED_BYTES", 0)
    scrambled_table(played, played.folder / "public.db")
    assert "campaign rebuild" in played("show", "nations", status=1).stderr
    played("rebuild")
    assert treasury(played) == 99


def test_a_damaged_public_db_is_mended_in_place_for_a_running_site(played):
    path = played.folder / "public.db"
    with path.open("rb") as served:
        path.write_bytes(b"garbage" * 1000)
        played("status")
        assert os.fstat(served.fileno()).st_ino == path.stat().st_ino
    assert len(public_rows(played)["entries"]) == 4


def test_a_folder_in_the_way_of_public_db_costs_no_order(played):
    (played.folder / "public.db").unlink()
    (played.folder / "public.db").mkdir()
    result = played("order", PAY)
    assert "Hash of entry 5" in result.stdout and "public.db can't be written" in result.stderr
    assert treasury(played) == 98


def test_a_number_too_long_for_sqlite_costs_no_row():
    db, table = connect(None), Table("sums", "", {"amount": int})
    table.create(db)
    rows = Rows(db, [table])
    for amount in (1, 10**24, 2, -(10**24), 2**63 - 1):
        rows.put("sums", amount)
    rows.write()
    assert [row["amount"] for row in rows_of(db, table)] == [1, 1e24, 2, -1e24, 2**63 - 1]
