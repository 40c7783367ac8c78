"""What a page must not hide: debts, mended breaches, dice, reasons, and names that are typed loosely."""

import html
import re

import pytest

from campaigns import shipped
from tests.ledger.rules.operations.field import setup_text, troop

LEASE = "Condottieri leases Bahamut 1 medium; Bahamut pays Condottieri 5 per turn"


def text_of(response, status=200):
    assert response.status_code == status, response.url
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", response.text)).split())


def give(cli, *orders):
    cli("submit", "-", "--again", stdin="\n".join(orders))


@pytest.fixture
def defaulted(war):
    """Three instalments of 5 are missed, and a fourth is due."""
    clause = "Bahamut pays Souricette 5 per turn"
    give(war, f"Souricette: propose contract Rent with Bahamut for 4 turns: {clause}", "Bahamut: sign Rent")
    give(war, *["referee: end turn"] * 3)
    return war


@pytest.mark.parametrize("more_turns", [0, 2])
def test_the_site_asks_for_what_status_does(defaulted, visitor, more_turns):
    for _turn in range(more_turns):
        give(defaulted, "referee: end turn")
    asked = sum(map(int, re.findall(r"pay Souricette (\d+) UM", defaulted("status").stdout)))
    debts = defaulted.json("show", "debts")
    assert asked == sum(debt["amount"] for debt in debts) == 20
    assert [debt["overdue"] for debt in debts] == [1, 1, 1, int(more_turns > 0)]
    site = visitor(defaulted.folder)
    for page in ("/", "/promises", "/nation/Bahamut", "/nation/Souricette", "/agreement/Rent"):
        text = text_of(site.get(page))
        assert "Bahamut owes Souricette 20 UM" in text, page
        assert f"{20 if more_turns else 15} UM of arrears" in text and "Nobody owes" not in text


def test_a_debt_that_is_paid_leaves_the_table(defaulted):
    give(defaulted, "Bahamut: pay Souricette 12 for Rent")
    assert [(debt["amount"], debt["overdue"]) for debt in defaulted.json("show", "debts")] == [(3, 1), (5, 0)]


def test_everything_awaited_is_listed(war, visitor):
    give(
        war,
        *(f"Souricette: propose contract K{k} with Bahamut: Bahamut pays Souricette 1" for k in range(35)),
    )
    give(war, "Bahamut: sign K0")
    text = text_of(visitor(war.folder).get("/"))
    assert text.count("sign or decline") == 34 and "pay Souricette 1 UM for K0" in text


def test_a_repaired_breach_is_not_shown_as_broken_in_the_mercenary_columns(war, visitor):
    give(war, f"Condottieri: propose contract Hire with Bahamut for 3 turns: {LEASE}", "Bahamut: sign Hire")
    give(war, "referee: end turn")

    def marks():
        page = visitor(war.folder).get("/nation/Bahamut").text
        return re.findall(r"[✗↺]\d", page)

    assert marks() == ["✗1", "✗1"]
    give(war, "Bahamut: pay Condottieri 5 for Hire")
    assert marks() == ["↺1", "↺1"]


def test_a_battle_shows_its_table_dice_scores_and_tally(fought, visitor):
    site = visitor(fought.folder)
    battle = next(row for row in fought.json("show", "battles") if row["outcome"] == "conquered")
    entries = {row["entry"] for row in fought.json("show", "battle_entries") if row["battle"] == battle["id"]}
    by_hand = [r for r in fought.json("show", "rolls") if r["entry"] in entries and r["source"] == "table"]
    page = site.get(f"/battle/{battle['id']}")
    assert page.text.count('class="die by-hand"') == len(by_hand) > 0
    text = text_of(page)
    assert "rolled at the table" in text and re.search(r"Tally: [1-9]", text)
    elite = next(
        u for u in fought.json("show", "battle_units") if (u["battle"], u["unit"]) == (battle["id"], "elite")
    )
    assert f"{7 * elite['engaged']} {elite['engaged']} × 7" in text


def test_names_match_loosely_and_an_unknown_one_is_said(defaulted, visitor):
    give(defaulted, 'referee: alias Bahamut "l\'Épée"')
    site = visitor(defaulted.folder)
    for typed in ("bahamut", "BAHÂMUT", "l’epee"):
        assert "BREAKS" in text_of(site.get("/promises", params={"debtor": typed}))
        assert len(site.get("/public/nation_record.json", params={"nation": typed}).json()["rows"]) == 1
        assert "sign Rent" in text_of(site.get("/chronicle", params={"actor": typed}))
        assert "Its word" in text_of(site.get(f"/nation/{typed}"))
    for page in (
        "/promises?debtor=",
        "/promises?beneficiary=",
        "/public/nation_record?nation=",
        "/chronicle?actor=",
    ):
        assert "“Bahamoot”. Did you mean “Bahamut”?" in text_of(site.get(f"{page}Bahamoot"), 404)
    assert "BREAKS" in text_of(site.get("/promises?status=Broken"))
    assert "“borken”" in text_of(site.get("/promises?status=borken"), 404)
    assert site.get("/public/nation_record").status_code == 200


def test_the_map_agrees_with_the_home_page_and_offers_every_turn(defaulted, visitor):
    site = visitor(defaulted.folder)
    headings = [re.search("<h1>(.*)</h1>", site.get(page).text)[1] for page in ("/", "/map", "/map?turn=3")]
    assert headings == ["Turn 4", "Turn 4", "Turn 3"]
    assert re.findall(r'href="/map\?turn=(\d)"', site.get("/map").text) == ["1", "2", "3", "4"]
    assert "Turn 4 (as it begins)" in defaulted("map", "--svg").stdout
    assert "Turn 3 (as it ended)" in defaulted("map", "--svg", "--turn", 3).stdout


@pytest.mark.parametrize(
    ("example", "table"),
    [("first-war", "territory_changes"), ("the-ford", "positions"), ("the-chapel", "positions")],
)
def test_the_map_rings_what_an_entry_changed(cli, visitor, example, table):
    cli("new", cli.folder, "--example", example)
    give(cli, 'referee: declare "nothing moves"')
    cli("submit", shipped()[example] / "orders.txt")
    site, moved = visitor(cli.folder), sorted({row["entry"] for row in cli.json("show", table)})[1]
    assert f"Changed since entry {moved - 1}" in site.get(f"/map?at={moved}").text
    assert "Changed since" not in site.get("/map?at=2").text


def test_a_voided_entry_gives_the_reason(war, visitor):
    give(war, "Bahamut: pay Souricette 1", "Bahamut: pay Souricette 2")
    war("void", "--because", "a <slip>")
    war("void", "--because", "another")
    site = visitor(war.folder)
    assert "The reason: “a <slip>”" in text_of(site.get("/entry/3"))
    assert "The reason: “another”" in text_of(site.get("/entry/2"))


def test_a_declined_agreement_keeps_its_page_when_its_name_is_used_again(war, visitor):
    offer = "Souricette: propose contract Rent with Bahamut: Bahamut pays Souricette"
    give(war, f"{offer} 40", "Bahamut: decline Rent", f"{offer} 7", "Bahamut: sign Rent")
    site = visitor(war.folder)
    assert 'href="/agreement/Rent?proposed=2"' in site.get("/entry/3").text
    first, second = text_of(site.get("/agreement/Rent?proposed=2")), site.get("/agreement/Rent")
    assert "Bahamut declines Rent" in first and "40" in first and "Sums owed" not in first
    assert "declines" not in text_of(second) and 'href="/agreement/Rent?proposed=2"' in second.text


def opened(cli, tmp_path, **field):
    (tmp_path / "field.toml").write_text(setup_text(**field), encoding="utf-8")
    cli("new", cli.folder, "--setup", tmp_path / "field.toml")


def test_a_hidden_split_is_counted_once_and_drawn_once(cli, tmp_path, visitor):
    opened(cli, tmp_path, red={"Reds": troop("C1", 225)})
    give(
        cli,
        "Red: let Red go first",
        "Red: play dice 1",
        "Red: move split 100 from Reds as Scouts; Scouts to B1",
    )
    while len(cli.json("show", "troops")) < 3:
        give(cli, f"{cli.json('show', 'awaited')[0]['actor']}: pass")
    assert sum(row["soldiers"] for row in cli.json("show", "troops") if row["side"] == "Red") == 325
    site = visitor(cli.folder)
    assert "Soldiers 225" in text_of(site.get("/side/Red")) and "325" not in text_of(site.get("/")).split()


def test_a_part_that_meets_the_enemy_is_counted_once_while_its_troop_is_still_shown(cli, tmp_path, visitor):
    opened(cli, tmp_path, red={"Reds": troop("A1", 225)}, blue={"Blues": troop("B1", 100)})
    give(cli, "Red: let Red go first", "Red: play dice 1")
    give(cli, "Red: move split 100 from Reds as Scouts; Scouts to B1")
    assert [row["hidden"] for row in cli.json("show", "troops") if row["side"] == "Red"] == [0, 0]
    site = visitor(cli.folder)
    assert "Soldiers 225" in text_of(site.get("/side/Red")) and "325" not in text_of(site.get("/")).split()


def test_the_replay_draws_each_troop_once(cli):
    cli("new", cli.folder, "--example", "the-salt-road")
    cli("submit", shipped()["the-salt-road"] / "orders.txt")
    secret = sorted({row["entry"] for row in cli.json("show", "movements") if row["sealed"]})
    for entry in secret[:6]:
        drawn = re.findall(r"<title>([^<]+ \([^<]+\)), ", cli("map", "--svg", "--at", entry).stdout)
        assert len(drawn) == len(set(drawn)) > 0


def test_a_crowded_cell_names_every_troop(cli, tmp_path):
    names = ["Ant", "Bee", "Cat", "Dog", "Elk"]
    opened(cli, tmp_path, red={name: troop("A1", 25) for name in names})
    assert set(names) <= set(re.findall(r"<text[^>]*>(\w+)</text>", cli("map", "--svg").stdout))


def test_late_orders_and_silent_nations_are_marked(war, visitor):
    give(
        war,
        "Bahamut: pass",
        "referee: deadline 2020-01-31 20:00 Europe/Paris anyway",
        "Bahamut: pay Souricette 1",
    )
    give(war, "referee: pause", "Bahamut: pay Souricette 2", "referee: resume", "referee: end turn")
    give(war, "Souricette: pass", "referee: end turn", "Condottieri: pass")
    war("void", "--because", "not his")
    assert [row["n"] for row in war.json("show", "entries") if row["late"]] == [4]
    running = war.json("show", "nations")
    assert [row["silent_turns"] for row in running] == [1, 0, 2]
    site = visitor(war.folder)
    assert "after the deadline" in text_of(site.get("/entry/4"))
    assert "Condottieri 2 turns with no order" in text_of(site.get("/"))
    give(war, "Condottieri: pass")
    assert [row["silent_turns"] for row in war.json("show", "nations")] == [1, 0, 0]
