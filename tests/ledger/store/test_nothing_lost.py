"""What hobbyists do to a folder: copy one file of it, move it aside, keep it on a share."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import PurePosixPath, PureWindowsPath
from urllib.parse import quote

import pytest

from ledger import Ledger, Unavailable
from ledger.sqlite_files import sqlite_address
from tests.ledger.store.support import PAY, beside, declarations, entries, sql


def test_a_copy_of_the_file_alone_is_whole_while_the_ledger_is_open(war):
    copy = beside(war, "copy")
    copy.folder.mkdir()
    with closing(Ledger.open(war.folder)) as serving:
        serving.order(PAY)
        war("submit", "-", stdin=declarations(31))
        shutil.copy(war.folder / "ledger.db", copy.folder)
    assert len(entries(copy)) == 33


@pytest.mark.parametrize("command", [["verify"], ["status"], ["rebuild"], ["order", PAY]])
def test_tables_ahead_of_the_ledger_are_told_and_kept(war, command):
    early = (war.folder / "ledger.db").read_bytes()
    war("submit", "-", stdin=declarations(4))
    (war.folder / "ledger.db").write_bytes(early)
    assert "reach entry 5, but the ledger stops at entry 1" in war(*command).stderr
    assert sql(war.folder / "public-5.db", "SELECT count(*) FROM entries") == [(5,)]


def test_another_campaigns_tables_are_no_loss(war):
    other = beside(war, "other")
    other("new", other.folder, "--example", "first-war")
    other("submit", "-", stdin=declarations(4))
    shutil.copy(other.folder / "public.db", war.folder)
    assert war("status").stderr == ""


def test_an_open_ledger_refuses_once_another_is_restored_in_its_place(war, tmp_path):
    aside = beside(war, "aside")
    war("backup", tmp_path / "saved")
    with closing(Ledger.open(war.folder)) as serving:
        war.folder.rename(aside.folder)
        war("restore", tmp_path / "saved", war.folder)
        for use in (lambda: serving.order(PAY), serving.head):
            with pytest.raises(Unavailable, match="moved or replaced"):
                use()
    assert len(entries(war)) == len(entries(aside)) == 1


def test_the_folder_says_that_it_is_private(war):
    notice = (war.folder / "PRIVATE.txt").read_text(encoding="utf-8")
    assert notice.count("datasette") == 2
    assert "Ce dossier" in notice


def test_an_old_sqlite_is_named(war, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    assert "SQLite 3.31.1, and 3.35 or later" in war("status", status=1).stderr


@pytest.mark.parametrize(
    ("path", "address"),
    [
        (PureWindowsPath(r"\\nas\jeux\ledger.db"), "file:////nas/jeux/ledger.db?mode=ro"),
        (PureWindowsPath(r"C:\Campagne #2\ledger.db"), "file:///C:/Campagne%20%232/ledger.db?mode=ro"),
        (PurePosixPath("/jeux/quoi?/ledger.db"), "file:///jeux/quoi%3F/ledger.db?mode=ro"),
    ],
)
def test_a_path_is_spelt_as_sqlite_wants_it(path, address):
    assert sqlite_address(path, "mode=ro") == address


def test_an_export_goes_to_a_file_but_never_over_a_store_or_a_backup(war, tmp_path):
    war("order", 'Bahamut: declare "l’été"')
    war("export", "--output", tmp_path / "export.jsonl")
    assert (tmp_path / "export.jsonl").read_bytes() == war("export").stdout_bytes
    war("backup", tmp_path / "saved")
    for path in (war.folder / "ledger.db", tmp_path / "saved"):
        before = path.read_bytes()
        assert "Choose another name" in war("export", "--output", path, status=1).stderr
        assert path.read_bytes() == before
    assert "can't be written" in war("export", "--output", tmp_path / "no" / "such", status=1).stderr


@pytest.mark.parametrize("schema", ["Mes Guerres", "user", "a.b"])
def test_a_postgresql_schema_may_need_quotes_and_another_may_come_before_it(cli, postgres, schema):
    import psycopg
    from psycopg.sql import SQL, Identifier

    server, _, first = postgres.partition("?options=-csearch_path%3D")
    path = f'{first}_later,"{schema}"'.replace(" ", r"\ ")
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(SQL("CREATE SCHEMA {}").format(Identifier(schema)))
        cli(
            "new",
            cli.folder,
            "--example",
            "first-war",
            "--store",
            f"{server}?options=-csearch_path%3D{quote(path)}",
        )
        cli("order", PAY)
        connection.execute(f"CREATE SCHEMA {first}_later")
        cli("order", PAY)
        assert len(entries(cli)) == 3
        connection.execute(SQL("DROP SCHEMA {} CASCADE").format(Identifier(schema)))
