"""Datasette's downloads and filters, and the search."""

import csv
import io
import re

import pytest

from projections.site import bounded

COUNT_TO = "with recursive c(n) as (select 1 union all select n + 1 from c limit {}) select n from c"


def rows_in(answer):
    assert answer.status_code == 200
    return list(csv.reader(io.StringIO(answer.text)))[1:]


@pytest.fixture
def long(war, visitor):
    war("submit", "-", stdin="".join(f'Bahamut: declare "word {k}"\n' for k in range(1_099)))
    return visitor(war.folder)


def test_a_querys_download_is_whole_or_refused(war, visitor):
    site, sql = visitor(war.folder), COUNT_TO.format(2_500)
    assert rows_in(site.get("/public.csv", params={"sql": sql, "_size": "max"})) == [
        [str(n + 1)] for n in range(2_500)
    ]
    for shape in ("array", "arrayfirst"):
        assert len(site.get("/public.json", params={"sql": sql, "_shape": shape}).json()) == 2_500
    assert site.get("/public.json", params={"sql": sql}).json()["truncated"]
    assert "more than 1,000 rows" in site.get("/public", params={"sql": sql}).text
    for sql, words in (
        (COUNT_TO.format(100_001), "asks for too much"),
        ("select zeroblob(100000000)", "asks for too much"),
        ("select * from nil", "no such table"),
    ):
        refused = site.get("/public.csv", params={"sql": sql})
        assert refused.status_code == 400 and words in refused.text


@pytest.mark.slow
def test_a_tables_download_is_whole_unless_one_page_is_asked_for(long):
    for arguments in (
        "",
        "?_size=max",
        "?_size=max&_next=100&_labels=on",
        "?_stream=on&_dl=on",
        "?_sort_desc=n",
    ):
        assert len(rows_in(long.get(f"/public/entries.csv{arguments}"))) == 1_100
    for arguments in ("array", "object", "array&_size=max"):
        assert len(long.get(f"/public/entries.json?_shape={arguments}").json()) == 1_100
    assert len(rows_in(long.get("/public/entries.csv?_size=7"))) == 7
    first = long.get("/public/entries.json?_size=max").json()
    second = long.get(first["next_url"]).json()
    assert [(len(page["rows"]), page["truncated"]) for page in (first, second)] == [
        (1_000, True),
        (100, False),
    ]
    assert long.get("/public/entries?_size=5000").status_code == 400


def test_a_download_that_fails_half_way_says_so(long, monkeypatch):
    ask = bounded._Process.ask
    monkeypatch.setattr(
        bounded._Process,
        "ask",
        lambda self, question: "interrupted" if "n > :p0" in question[1] else ask(self, question),
    )
    *rows, last = rows_in(long.get("/public/entries.csv"))
    assert len(rows) == 1_000 and last[0].startswith("INCOMPLETE")


def test_a_renamed_nation_is_found_by_its_present_name(fought, visitor):
    fought("order", 'referee: rename Bahamut to "Empire du Cœur"')
    site = visitor(fought.folder)

    def rows(address):
        return site.get(f"/public/{address}&_shape=array").json()

    for address in (
        "nations.json?name={}",
        "nations/{}.json?",
        "territory.json?owner__exact={}",
        "territory.json?owner__not={}",
        "battles.json?attacker__in={},Souricette",
        "entries.json?actor={}",
        "promises.json?debtor={}",
        "agreements.json?parties__contains={}",
        "nation_record.json?nation={}",
    ):
        assert rows(address.format("empire+du+coeur")) == rows(address.format("Bahamut")) != [], address
    for test in ("contains=Cœur", "startswith=empire", "like=%25du%25", "contains=hamu"):
        assert [row["name"] for row in rows(f"nations.json?name__{test}")] == ["Bahamut"]
    assert len(rows("nations.json?name__contains=ur")) == 2
    assert rows("nations.json?name=Nobody") == []


SAID = [
    "My foe",
    "A fine cur",
    "Le CŒUR",
    "un coeur",
    "Lætitia",
    "Straße",
    "STRASSE",
    "l’été",
    "e\u0301te\u0301 ﬁn",
    "100% a_b [x]*",
]
SAID += ["ΟΔΟΣ", "b c d f g h j k l m"]
FOUND = {
    "foe": [0], "cœur": [2, 3], "COEUR": [2, 3], "laetitia": [4], "strasse": [5, 6], "straße": [5, 6],
    "L'ETE": [7], "été fin": [8], "%": [9], "_": [9], "[x]*": [9], "f?e": [], "f*e": [],
    "foes": [], "οδος": [10], "cur.": [], "b c d f g h j k l m": [11], "b c d f g h j k l zz": [],
}  # fmt: skip


def test_the_search_finds_exactly_the_entries_that_hold_the_words(war, visitor, page, tmp_path):
    war("submit", "-", stdin="".join(f'Bahamut: declare "{text}"\n' for text in SAID + ["again"] * 230))
    site = visitor(war.folder)
    war("publish", tmp_path / "site")
    page.goto((tmp_path / "site" / "chronicle.html").as_uri())
    page.get_by_role("searchbox").fill("again")
    page.get_by_role("button", name="Show more matches").click()
    assert page.locator("#found article").count() == 230 and page.is_hidden("#more")
    for words, places in FOUND.items():
        live = re.findall(r'id="entry-(\d+)"', site.get("/chronicle", params={"q": words}).text)
        page.get_by_role("searchbox").fill(words)
        published = [link.split()[-1] for link in page.locator("#found header a").all_inner_texts()]
        assert live == published, words
        assert [int(n) - 2 for n in reversed(live) if n != "1"] == places, words


@pytest.mark.parametrize(
    ("example", "game", "table", "page"),
    [("the-ford", "operations", "troops", "troop"), ("the-chapel", "civil_war", "forces", "unit")],
)
def test_a_list_that_is_cut_says_so(cli, visitor, monkeypatch, example, game, table, page):
    cli("demo", example, "--into", cli.folder, "--no-serve")
    site, address = visitor(cli.folder), f"/{page}/{cli.json('show', table)[0]['name']}"
    assert "Only the newest" not in site.get(address).text
    monkeypatch.setattr(f"projections.{game}.pages._RECENT", 1)
    assert "Only the newest 1 " in site.get(address).text
