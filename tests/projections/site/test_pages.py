"""The live site's pages, read as text."""

import csv
import html
import io
import re
import sqlite3
from collections import Counter
from contextlib import closing
from xml.etree import ElementTree

import pytest

from projections.site.addresses import file_name, web_address
from projections.site.charts import chart, sampled

ODD_NAMES = ["<b>Côte & Co</b>", "A/B, C?", "con"]


def text_of(response):
    assert response.status_code == 200, response.url
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", response.text)).split())


def entries_in(response):
    return [int(n) for n in re.findall(r'id="entry-(\d+)"', response.text)]


def older(response):
    found = re.search(r'rel="next" href="([^"]+)"', response.text)
    return found and html.unescape(found[1])


@pytest.fixture
def odd(cli, tmp_path):
    """A campaign on a map of borders, whose names are as awkward as may be."""
    setup = 'name = "<i>War</i>"\nrules = "nations"\n[map.borders]\n'
    setup += "".join(f'"<{k}>" = ["<{k + 1}>"]\n' for k in range(21))
    for rank, name in enumerate(ODD_NAMES):
        cells = [f"<{7 * rank + k}>" for k in range(7)]
        setup += f'[nations."{name}"]\ncapital = "{cells[0]}"\nmetropole = {cells}\n'
    (tmp_path / "odd.toml").write_text(setup, encoding="utf-8")
    cli("new", cli.folder, "--setup", tmp_path / "odd.toml")
    cli(
        "order",
        'con: propose treaty "../<u>x</u>" with "A/B, C?": con swears to "A/B, C?" "<script>x</script>"',
    )
    cli("order", '"A/B, C?": sign "../<u>x</u>"')
    cli("order", 'con: declare "a;=cmd|x"')
    return cli


@pytest.mark.slow
def test_every_link_works_and_every_name_is_escaped(odd, visitor):
    site, waiting, seen = visitor(odd.folder), {"/"}, set()
    while waiting:
        seen.add(address := waiting.pop())
        response = site.get(address)
        assert response.status_code == 200, address
        if "html" in response.headers["content-type"] and not address.startswith("/public"):
            assert not re.search(r"<b>Côte|<i>War|<u>x|<script>x|<\d+>", response.text), address
            waiting |= {html.unescape(link) for link in re.findall(r'href="(/[^"#]*)', response.text)} - seen
    assert {"/nation/A%2FB%2C%20C%3F", "/agreement/..%2F%3Cu%3Ex%3C%2Fu%3E"} <= seen


def test_awkward_names_are_published_as_plain_files(odd, tmp_path):
    odd("publish", tmp_path / "out")
    names = [path.name for path in (tmp_path / "out" / "nation").iterdir()]
    assert len(names) == len(ODD_NAMES)
    assert all(re.fullmatch(r"[a-z-]+_[0-9a-f]{10}\.html", name) for name in names)


def test_names_that_look_alike_get_different_files():
    names = ["a b", "a-b", "a/b", "a_b", "à b", "東", "西", "a.b"]
    assert len({file_name(name).lower() for name in names}) == len(names)


@pytest.mark.parametrize(
    "source", ["javascript:alert(1)", " http://a", "data:text/html,x", "//a", "http://[", None]
)
def test_only_http_is_linked(source):
    assert web_address(source) is None


def test_csv_holds_no_formula(odd, visitor):
    sql = "select '=1+1', ' @x', -5, 'a' || char(10) || '+b', text from entries where n = 4"
    for extra in ({}, {"_dl": "on"}):
        response = visitor(odd.folder).get("/public.csv", params={"sql": sql, **extra})
        row = list(csv.reader(io.StringIO(response.text, newline="")))[1]
        assert row == ["'=1+1", "' @x", "-5", "a\n'+b", 'con: declare "a;\'=cmd|x"']


def test_no_folder_of_the_referee_is_shown(war, visitor):
    site = visitor(war.folder)
    assert site.get("/-/databases.json").json()[0]["path"] == "public.db"
    for sql in ("select * from pragma_database_list()", "select file from PRAGMA_Database_List()"):
        assert str(war.folder) not in site.get("/public.json", params={"sql": sql}).text


def test_what_is_not_there_is_a_plain_404(fought, visitor):
    site = visitor(fought.folder)
    for address in (
        *(
            "nation/Nobody",
            "nation/Bahamut?upto=99",
            "agreement/x",
            "battle/99",
            "battle/x",
            "entry/0",
            "nowhere",
        ),
        *("map?at=31", "map?at=-1", "map?turn=9", f"chronicle?upto={'9' * 30}", "promises?upto=²", "token/1"),
    ):
        response = site.get(address)
        assert (response.status_code, "No such page" in response.text) == (404, True), address
    assert "Capital: B1" in text_of(site.get("nation/BAHAMÛT"))


def test_a_game_without_agreements_says_so_at_the_audit_s_address(cli, visitor):
    cli("new", cli.folder, "--example", "the-chapel")
    assert "This game has no agreements" in text_of(visitor(cli.folder).get("promises"))


def test_the_export_is_the_command_line_s(fought, visitor):
    assert visitor(fought.folder).get("export.jsonl").content == fought("export").stdout_bytes


def test_a_battle_has_its_dice_and_the_odds_of_the_command_line(fought, visitor):
    told = text_of(visitor(fought.folder).get("battle/2"))
    assert "Attack 36 + 4 = 40 Defence 16 + 6 = 22" in told
    assert "Hit points left: 24 of 48" in told
    assert fought.json("odds", "4 medium", "3 elite, 3 medium")["attacker"] < 0.005
    assert re.search(r"Bahamut (<\s1|0)% .*Souricette (>\s99|100)%", told)


def test_each_figure_is_the_sum_of_its_reasons(cli, visitor):
    cli("demo", "salt-war", "--into", cli.folder, "--no-serve")
    site = visitor(cli.folder)
    for nation in cli.json("show", "nations"):
        sums, address = Counter(), f"nation/{nation['name']}"
        while address:
            response = site.get(address)
            for figure, reasons in re.findall(r'<ul id="(\w+)-\d+">(.*?)</ul>', response.text, re.S):
                changes = re.findall("<li><b>(.*?)</b>", reasons.replace("−", "-").replace(",", ""))
                sums[figure] += sum(map(int, changes))
            address = older(response)
        assert dict(sums) == {
            key: nation[key] for key in ("cells", "happiness", "treasury", "upkeep", "standing")
        }


def test_the_counts_follow_each_verdict_order_by_order(war):
    war("order", "Bahamut: propose contract Dette with Souricette: Bahamut pays Souricette 5")
    for order, status in (
        ("Souricette: sign Dette", "open"),
        ("referee: end turn", "broken"),
        ("Bahamut: pay Souricette 5 for Dette", "repaired"),
    ):
        war("order", order)
        (row,) = war.json("show", "promise_counts")
        assert {key for key, value in row.items() if value not in (0, "Bahamut", "Souricette")} == {status}
        assert row[status] == 1


def test_the_chronicle_pages_through_every_entry_once(war, visitor):
    war("submit", "-", stdin="".join(f'Bahamut: declare "Œuvre [{k}]*"\n' for k in range(130)))
    site = visitor(war.folder)
    for address, last in (("chronicle", 1), ("chronicle?actor=bahamut", 2), ("chronicle?q=oeuvre+]*", 2)):
        read = []
        while address:
            read += entries_in(response := site.get(address))
            address = older(response)
        assert read == list(range(131, last - 1, -1))
    assert entries_in(site.get("chronicle", params={"q": "[7]"})) == [9]
    assert entries_in(site.get("chronicle?actor=arbitre")) == [1]


def test_voids_and_rulings_are_in_plain_view(war, visitor):
    war("order", 'Bahamut: declare "oops"')
    war("void", "--because", "wrong thread")
    war("order", 'referee: adjust Bahamut treasury +10 because "a miscount"')
    site = visitor(war.folder)
    assert 'class="passage voided" id="entry-2"' in site.get("chronicle").text
    assert re.search("a miscount.*wrong thread.*scaled_die", text_of(site.get("rules")))
    assert "“oops”" not in text_of(site.get("/"))
    feed = ElementTree.fromstring(site.get("feed.atom").content)
    assert [title.text for title in feed.findall("{*}entry/{*}title")][
        2
    ] == '[voided] Bahamut: declare "oops"'
    assert feed.find("{*}entry/{*}link").get("href") == f"{site.base_url}/entry/4"


def test_a_french_campaign_has_a_french_site(fought, visitor):
    with closing(sqlite3.connect(fought.folder / "public.db")) as db, db:
        db.execute("UPDATE campaign SET language = 'fr'")
    site = visitor(fought.folder)
    assert "Qui a tenu parole" in text_of(site.get("promises"))
    assert "Bataille d’A" in text_of(site.get("battle/2"))


def test_a_long_chart_is_sampled_and_keeps_its_ends():
    turns = sampled(3, 5_000)
    assert (len(set(turns)), turns[0], turns[-1]) == (40, 3, 5_000)
    drawn = chart([(1, -7), (2, 0), (3, 18)], 0)
    assert [level for _height, level in drawn.levels] == [-10, 0, 10, 20]
    assert [dot.x for dot in drawn.dots] == [0, 50, 100]
