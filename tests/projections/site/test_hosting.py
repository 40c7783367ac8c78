"""The live site on a hobbyist's machine: odd folders, greedy visitors, proxies, and Datasette by hand."""

import asyncio
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from tomllib import loads
from xml.etree import ElementTree

import httpx
import pytest
from datasette.app import Datasette
from datasette.plugins import pm

from commands.web.app import application
from ledger.campaign import Ledger
from projections import datasette_plugin

ENDLESS = "select instr(printf('%.*c',9000000,'a'), printf('%.*c',4000000,'a')||name) from campaign"
COUNTING = "with recursive c(n) as (select 1 union all select n + 1 from c) "


@pytest.mark.long_sample
@pytest.mark.parametrize(
    "sql",
    [
        ENDLESS,
        COUNTING + "select count(*) from c",
        "select hex(zeroblob(100000000))",
        COUNTING + "select zeroblob(1000000) from c",
        "select length(max(" + ", ".join(f"hex(zeroblob(7000000 + {k}))" for k in range(20)) + "))",
    ],
    ids=["one long call", "a loop", "one value", "many rows", "many values"],
)
def test_a_greedy_query_is_stopped_and_the_next_one_answered(war, visitor, sql):
    site = visitor(war.folder)
    refused = site.get("/public.json", params={"sql": sql})
    assert refused.status_code == 400 and "1 s and 100 MB" in refused.json()["error"]
    assert site.get("/public.json", params={"sql": "select count(*) from nations"}).json()["rows"] == [[3]]


@pytest.mark.slow
def test_a_table_s_filter_is_bounded_too_and_the_pages_go_on(war, visitor):
    site = visitor(war.folder)
    with ThreadPoolExecutor(4) as greedy:
        asked = [
            greedy.submit(site.get, "/public/campaign", params={"_where": f"({ENDLESS})"}) for _ in "1234"
        ]
        assert site.get("/").status_code == 200
    assert all("asks for too much" in answer.result().text for answer in asked)
    assert site.get("/public.json", params={"sql": "/**/" + " " * 9000 + "x"}).status_code == 414


def test_sql_answers_as_datasette_s_own_does(war, visitor):
    site = visitor(war.folder)
    sql = 'select 1 as a, 2.5 as a, null as "b""c", :who as é'
    answer = site.get("/public.json", params={"sql": sql, "who": "l’été"}).json()
    assert (answer["columns"], answer["rows"]) == (["a", "a", 'b"c', "é"], [[1, 2.5, None, "l’été"]])
    many = site.get("/public.json", params={"sql": COUNTING + "select n from c"}).json()
    assert many["truncated"] and len(many["rows"]) == 1000
    assert "no such table" in site.get("/public.json", params={"sql": "select * from nil"}).json()["error"]
    assert site.get("/public.json", params={"sql": "with c as (select 1) delete from nations"}).is_error
    assert len(war.json("show", "nations")) == 3


def test_no_reader_holds_up_a_writer(war, monkeypatch):
    monkeypatch.setattr("projections.database.catching_up._LOCK_SECONDS", 0)
    count = "SELECT entries FROM campaign"
    with closing(sqlite3.connect(war.folder / "public.db", isolation_level=None)) as reader:
        reader.execute("BEGIN")
        assert reader.execute(count).fetchone() == (1,)
        for command in (["order", "Bahamut: pay Souricette 5"], ["void", "--because", "slip"], ["rebuild"]):
            assert not war(*command).stderr
        assert reader.execute(count).fetchone() == (1,)
        reader.execute("ROLLBACK")
        assert reader.execute(count).fetchone() == (3,)


def test_public_db_alone_is_whole_while_the_site_runs(war, visitor, tmp_path):
    visitor(war.folder).get("/public/nations")
    war("order", "Bahamut: pay Souricette 5")
    with closing(sqlite3.connect(shutil.copy(war.folder / "public.db", tmp_path / "copy.db"))) as copy:
        assert copy.execute("SELECT entries FROM campaign").fetchone() == (2,)
    assert [path.name for path in war.folder.glob("public*")] == ["public.db"]


@pytest.mark.long_sample
@pytest.mark.parametrize("name", ["Campagne #2", "Qui ? Où ?", "100%25 d'été", "a&mode=rwc", "[old] {x}"])
def test_the_site_is_served_from_any_folder(war, visitor, tmp_path, name):
    folder = shutil.copytree(war.folder, tmp_path / "wars" / name)
    site = visitor(folder)
    for address in ("/", "/public", "/public/nations.csv", "/export.jsonl"):
        assert site.get(address).status_code == 200
    site.get("/public.json?sql=select+*+from+nations")
    assert list(folder.parent.iterdir()) == [folder] and not list(folder.glob("public.db-*"))


@pytest.mark.parametrize(
    "address",
    ["/", "/export.jsonl", "/static/site.css", "/public/events.csv?_stream=on", "/public/lines.json"],
)
def test_answers_are_compressed_for_those_who_ask(fought, visitor, address):
    site = visitor(fought.folder)
    packed, plain = site.get(address), site.get(address, headers={"accept-encoding": "identity"})
    assert packed.headers["content-encoding"] == "gzip" and "content-encoding" not in plain.headers
    assert packed.num_bytes_downloaded < plain.num_bytes_downloaded / 2
    assert packed.content[:2000] == plain.content[:2000]


def newest_link(answer):
    return ElementTree.fromstring(answer.content).find("{*}entry/{*}link").get("href")


@pytest.mark.parametrize(
    ("headers", "origin"),
    [
        ({"host": "war.example", "x-forwarded-proto": "https"}, "https://war.example"),
        ({"x-forwarded-host": "war.example:8443, inner"}, "http://war.example:8443"),
        ({"forwarded": 'for=192.0.2.1;proto=https;host="war.example", host=inner'}, "https://war.example"),
        ({"x-forwarded-for": "192.0.2.1"}, ""),
        ({"x-forwarded-host": "a/<b>", "via": "1.1 proxy"}, ""),
    ],
)
def test_behind_a_proxy_the_feed_links_to_the_public_address(war, visitor, headers, origin):
    assert newest_link(visitor(war.folder).get("/feed.atom", headers=headers)) == f"{origin}/entry/1"


def test_the_feed_takes_the_address_that_the_referee_gave(war, serve_app):
    with closing(Ledger.open(war.folder)) as ledger:
        address = serve_app(application(ledger))
        war("invite", "Bahamut", "--url", "https://war.example/")
        assert (
            newest_link(httpx.get(f"{address}/feed.atom", trust_env=False)) == "https://war.example/entry/1"
        )
    assert "site's address" in war("serve", "--url", "war.example", status=1).stderr


@pytest.fixture
def by_hand():
    """Asks a plain Datasette for an address, with the plugin that the entry point names."""
    project = loads((Path(__file__).parents[3] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert project["entry-points"]["datasette"] == {"campaign-ledger": datasette_plugin.__name__}
    if not pm.is_registered(datasette_plugin):
        pm.register(datasette_plugin, name="campaign-ledger")
    return lambda address, **options: asyncio.run(Datasette(**options).client.get(address))


def test_plain_datasette_shows_the_site(war, by_hand):
    files = [str(war.folder / "public.db")]
    for address, text in (
        ("/", "Overview"),
        ("/nation/Bahamut", "Bahamut"),
        ("/static/site.css", "masthead"),
    ):
        assert text in by_hand(address, files=files).text
    assert "asks for too much" in by_hand(f"/public?sql=select+zeroblob({10**8})", files=files).text


def test_plain_datasette_shows_the_site_under_its_base_url(war, by_hand):
    options = {"files": [str(war.folder / "public.db")], "settings": {"base_url": "/war/"}}
    assert 'href="/war/nation/Bahamut"' in by_hand("/", **options).text
    assert 'href="/war/static/datasette.css"' in by_hand("/public/nations", **options).text


def test_datasette_on_the_folder_withholds_the_secrets(war, by_hand, caplog):
    for name in ("invitations.db", "notify.db"):  # as an earlier version left them
        shutil.copy(war.folder / "ledger.db", war.folder / name)
    assert [found["name"] for found in by_hand("/-/databases.json", config_dir=war.folder).json()] == [
        "public"
    ]
    assert "ledger.db holds the campaign's secrets" in caplog.text


def test_other_databases_and_older_tables_are_left_to_datasette(war, by_hand, tmp_path, caplog):
    with closing(sqlite3.connect(other := tmp_path / "public.db")) as db:
        db.execute("CREATE TABLE campaign (name)")
    with closing(sqlite3.connect(older := war.folder / "public.db")) as db:
        db.execute("DROP TABLE awaited")
    for file in (other, older):
        home = by_hand("/", files=[str(file)])
        assert home.status_code == 200 and "Overview" not in home.text
    assert caplog.text.count("campaign rebuild") == 1
