"""The site as files."""

import json
import re
from urllib.parse import urlsplit

import pytest

from campaigns import shipped
from projections.site.publishing import MANIFEST


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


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
    monkeypatch.setattr("projections.site.pages.replay._OLDER_FILES", 3)
    fought("publish", out := tmp_path / "out")
    moments = {path.stem for path in (out / "map").iterdir()}
    moments -= {"turn-1", "turn-2", "turn-3", "turn-4"}
    assert {"at-1", "at-29", "at-30"} <= moments and len(moments) <= 5
    assert not (out / "entry").exists()
    assert "chronicle/upto-40.html#entry-26" in (out / "promises.html").read_text(encoding="utf-8")


def test_a_folder_that_looks_empty_is_taken_and_keeps_what_it_hides(war, tmp_path):
    hidden = (".DS_Store", "._.DS_Store", "Thumbs.db", "Desktop.ini", ".directory", "CNAME")
    (out := tmp_path / "out").joinpath(".git").mkdir(parents=True)
    for name in hidden:
        (out / name).write_text("kept")
    war("publish", out)
    assert (out / "index.html").exists() and all((out / name).read_text() == "kept" for name in hidden)
