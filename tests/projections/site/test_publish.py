"""The site as files."""

import json
import re
import shutil
import sqlite3
from contextlib import closing
from urllib.parse import urlsplit
from zipfile import ZipFile

import pytest

from campaigns import shipped
from projections.site.publishing import MANIFEST, publish


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def tree(folder):
    return {path.relative_to(folder): path.is_dir() or path.read_bytes() for path in folder.rglob("*")}


def stamps(folder):
    return {
        path.relative_to(folder).as_posix(): (path.stat().st_ino, path.stat().st_mtime_ns)
        for path in folder.rglob("*")
        if path.is_file()
    }


@pytest.mark.long_sample
@pytest.mark.parametrize("example", shipped())
@pytest.mark.parametrize("played", [False, True], ids=["opened", "played"])
def test_every_link_is_relative_and_leads_to_a_file(cli, tmp_path, example, played):
    if played:
        cli("demo", example, "--into", cli.folder, "--no-serve")
    else:
        cli("new", cli.folder, "--example", example)
    cli("publish", out := tmp_path / "out")
    links = {
        (page.parent, link)
        for page in out.rglob("*.html")
        for link in re.findall(r'(?:href|src|action)="([^"#]+)', page.read_text(encoding="utf-8"))
    }
    for folder, link in links:
        assert urlsplit(link).scheme or (folder / link).resolve().is_file(), link
        assert not link.startswith("/")
    assert (out / "export.jsonl").read_bytes() == cli("export").stdout_bytes
    assert (out / "public.db").read_bytes().startswith(b"SQLite")


def test_a_folder_of_someone_else_s_is_left_alone(war, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "index.html").write_text("mine")
    before = contents(tmp_path / "mine")
    for folder in (tmp_path / "mine", war.folder, tmp_path):
        assert "didn't write" in war("publish", folder, status=1).stderr
    assert "is a file" in war("publish", tmp_path / "mine" / "index.html", status=1).stderr
    assert contents(tmp_path / "mine") == before


def test_publishing_again_replaces_only_its_own_files(fought, tmp_path):
    fought("publish", out := tmp_path / "out")
    (out / "CNAME").write_text("war.example")
    (out / "gone.html").write_text("from an earlier run")
    (tmp_path / "outside").write_text("kept")
    files = json.loads((out / MANIFEST).read_text())["files"]
    (out / MANIFEST).write_text(
        json.dumps({"files": [*files, "gone.html", "../outside", str(tmp_path / "outside")]})
    )
    fought("order", 'Bahamut: declare "Encore"')
    fought("publish", out, "--url", "https://war.example/one/")
    assert "Encore" in (out / "index.html").read_text(encoding="utf-8")
    assert "https://war.example/one/entry/31.html" in (out / "feed.atom").read_text(encoding="utf-8")
    assert [path.exists() for path in (out / "CNAME", tmp_path / "outside", out / "gone.html")] == [
        True,
        True,
        False,
    ]


def test_a_file_that_was_added_is_never_replaced(war, tmp_path):
    war("publish", out := tmp_path / "out")
    (out / "entry" / "2.html").write_text("mine")
    war("order", 'Bahamut: declare "Encore"')
    before = contents(out)
    assert "2.html" in war("publish", out, status=1).stderr
    assert contents(out) == before


def test_a_long_campaign_is_published_in_few_files(fought, tmp_path, monkeypatch):
    monkeypatch.setattr("projections.site.visit._ENTRY_FILES", 10)
    monkeypatch.setattr("projections.site.pages.replay._NEWEST_FILES", 2)
    monkeypatch.setattr("projections.site.pages.replay._MOST_FILES", 5)
    monkeypatch.setattr("projections.nations.battle_pages._PUBLISHED_IN_FULL", 1)
    fought("publish", out := tmp_path / "out")
    moments = {path.stem for path in (out / "map").iterdir()}
    assert moments == {"at-1", "turn-1", "turn-2", "turn-3", "turn-4", "at-29", "at-30"}
    first, second = (
        (out / name).read_text(encoding="utf-8") for name in ("map/at-1.html", "map/turn-1.html")
    )
    assert 'data-step="later" href="../map/turn-1.html"' in first and "Headlines" in second
    old, *_others, new = (path.read_text(encoding="utf-8") for path in sorted((out / "battle").iterdir()))
    assert 'class="result' in old and "Strike by strike" not in old and "Strike by strike" in new
    assert not (out / "entry").exists()
    assert "chronicle/upto-40.html#entry-26" in (out / "promises.html").read_text(encoding="utf-8")


def test_a_folder_that_looks_empty_is_taken_and_keeps_what_it_hides(war, tmp_path):
    hidden = (".DS_Store", "._.DS_Store", "Thumbs.db", "Desktop.ini", ".directory", "CNAME")
    (out := tmp_path / "out").joinpath(".git").mkdir(parents=True)
    for name in hidden:
        (out / name).write_text("kept")
    war("publish", out)
    assert (out / "index.html").exists() and all((out / name).read_text() == "kept" for name in hidden)


def test_a_long_campaign_has_all_its_tables_zipped_and_a_list_of_each_player_s_orders(
    fought, tmp_path, monkeypatch
):
    monkeypatch.setattr("projections.site.visit._ENTRY_FILES", 10)
    fought("publish", out := tmp_path / "out")
    assert 'href="public.db.zip"' in (out / "index.html").read_text(encoding="utf-8")
    with ZipFile(out / "public.db.zip") as archive:
        unzipped = archive.extract("public.db", tmp_path)
    with (
        closing(sqlite3.connect(unzipped)) as copy,
        closing(sqlite3.connect(fought.folder / "public.db")) as db,
    ):
        for (table,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            sql = f"SELECT * FROM {table} ORDER BY rowid"
            assert copy.execute(sql).fetchall() == db.execute(sql).fetchall()
    assert ZipFile(out / "export.jsonl.zip").read("export.jsonl") == fought("export").stdout_bytes
    assert "extract export.jsonl" in fought("verify", out / "export.jsonl.zip", status=1).stderr
    listed = (out / "chronicle" / "actor-Bahamut.html").read_text(encoding="utf-8")
    assert '<a href="../chronicle/upto-40.html#entry-3">Bahamut: sign Lames</a>' in listed


def play_turns(war, turns):
    orders = (
        "Bahamut: propose treaty Pax{turn} with Souricette for 1 turn: peace\nSouricette: sign Pax{turn}\n"
        'Bahamut: declare "Turn {turn}"\nreferee: end turn\n'
    )
    war("submit", "-", stdin="".join(orders.format(turn=turn) for turn in turns))


@pytest.mark.parametrize("entry_files", [10, 2000], ids=["long", "short"])
def test_after_one_more_turn_old_pages_are_left_alone(war, tmp_path, monkeypatch, entry_files):
    monkeypatch.setattr("projections.site.visit._ENTRY_FILES", entry_files)
    monkeypatch.setattr("projections.site.pages.promises._PAGE", 3)
    monkeypatch.setattr("projections.site.pages.chronicle._INDEX_PAGE", 3)
    monkeypatch.setattr("projections.nations.pages._TURNS_A_PAGE", 4)
    monkeypatch.setattr("projections.site.figure._SMALL_BYTES", 0)
    play_turns(war, range(1, 13))
    war("publish", out := tmp_path / "out")
    before = stamps(out)
    assert war.json("publish", out)["written"] == 0 and stamps(out) == before
    play_turns(war, [13])
    written = war.json("publish", out)["written"]
    changed = {name for name, stamp in stamps(out).items() if before.get(name) != stamp}
    assert written == len(changed - {MANIFEST}) and {"index.html", "agreement/Pax13.html"} <= changed
    old = {"agreement/Pax1.html", "agreements/upto-3.html", "promises/upto-3.html", "static/site.css"}
    old |= {"map/at-1.html", "map/turn-3.html", "atlas/3.js", "promises/turn-2.html"}
    short = {"nation/Bahamut.upto-4.html", "entry/5.html"}
    old |= short if entry_files > 10 else {"chronicle/actor-Bahamut.upto-6.html"}
    assert old <= before.keys() - changed
    listed = [
        path.read_text(encoding="utf-8") for path in (out / "agreements.html", *out.glob("agreements/upto*"))
    ]
    assert sorted(map(int, re.findall(r"<b>Pax(\d+)</b>", "".join(listed)))) == [*range(1, 14)]


def test_a_folder_that_is_brought_up_to_date_equals_a_fresh_one(war, tmp_path):
    play_turns(war, [1])
    secret = (
        "Bahamut: propose secret treaty Ombre with Condottieri for 3 turns: peace\nCondottieri: sign Ombre"
    )
    war("submit", "-", stdin=f"{secret}\nBahamut: pay Souricette 3")
    war("publish", out := tmp_path / "out")
    for number, change in enumerate(
        (
            ("correct", 8, "--to", "pay Souricette 4", "--because", "a slip"),
            ("order", "Bahamut: disclose Ombre"),
            ("order", "referee: rename Bahamut to Tiamat"),
            ("void", "--because", "a slip"),
        )
    ):
        war(*change)
        war("publish", out)
        war("publish", fresh := tmp_path / f"fresh-{number}")
        assert tree(out) == tree(fresh)


@pytest.mark.parametrize("typed", ["https://club.example/war/", "https://club.example/war/index.html#data"])
def test_a_link_s_preview_has_absolute_addresses(war, tmp_path, typed):
    said = war("publish", out := tmp_path / "out").stdout
    assert "--url" in said
    war("publish", out, "--url", typed)
    page = (out / "entry" / "1.html").read_text(encoding="utf-8")
    assert '"og:url" content="https://club.example/war/entry/1.html"' in page
    assert '"og:image" content="https://club.example/war/map.png"' in page
    assert (out / "map.png").read_bytes().startswith(b"\x89PNG")


def test_words_that_are_hidden_leave_the_published_site(fought, tmp_path):
    public, out = fought.folder / "public.db", tmp_path / "out"
    publish(public, out, words_at=lambda _source: "At dawn we ride")
    assert b"At dawn we ride" in (out / "map" / "at-6.html").read_bytes()
    for folder in (out, tmp_path / "fresh"):
        publish(public, folder)
    assert tree(out) == tree(tmp_path / "fresh")


def test_a_run_that_is_cut_short_is_finished_by_the_next(war, tmp_path, monkeypatch):
    def cut_short(source, target):
        target.write_bytes(source.read_bytes()[:100])
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(shutil, "move", cut_short)
        war("publish", out := tmp_path / "out", status=1)
    war("publish", out)
    war("publish", fresh := tmp_path / "fresh")
    assert tree(out) == tree(fresh)
