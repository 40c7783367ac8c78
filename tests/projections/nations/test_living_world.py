"""A world that changes, in the tables, on the map and on the pages."""

import html
import re

import pytest

from campaigns import shipped
from ledger.core.model import Event
from ledger.registry import rule_set
from ledger.rules.nations.state import Land
from tests.conftest import Cli
from tests.support import Play

VALBRUNE, HORDE = "Royaume de Valbrune", "Horde des Cendres"


@pytest.fixture(scope="module")
def amber(tmp_path_factory):
    cli = Cli(tmp_path_factory.mktemp("amber") / "campaign")
    cli("new", cli.folder, "--example", "mer-d-ambre")
    cli("submit", shipped()["mer-d-ambre"] / "orders.txt")
    return cli


def rows(cli, table, *options, **where):
    return [row for row in cli.json("show", table, *options) if where.items() <= row.items()]


def titles(cli, *options):
    return html.unescape("\n".join(re.findall("<title>(.*?)</title>", cli("map", "--svg", *options).stdout)))


def test_the_tables_hold_units_resources_holdings_and_fates(amber):
    archers = rows(amber, "unit_types", name="Archer")
    assert len({archer["nation"] for archer in archers}) == 2
    assert all(
        archer["hit_points"] == 3 * archer["defence"] and "air" in archer["reach"] for archer in archers
    )
    assert [row["holder"] for row in rows(amber, "resources", cell="D4")] == [VALBRUNE]
    assert [row["nation"] for row in rows(amber, "holdings", "--turn", 5, name="mine", cell="D4")] == [
        "Clans du Givre"
    ]
    fates = {row["name"]: (row["shown_as"], row["left_turn"], row["won"]) for row in rows(amber, "nations")}
    assert fates[HORDE] == ("Khanat des Cendres", None, 0) and fates[VALBRUNE] == (VALBRUNE, None, 1)
    assert fates["République de Sélune"][1:] == (4, 0)
    assert [row["cell"] for row in rows(amber, "battles", attested=1)] == ["D3"]


def test_the_map_shows_each_moment_as_it_was(amber):
    early, late = titles(amber, "--turn", 3, "--lang", "en"), titles(amber, "--lang", "en")
    assert re.search(r"\(D3\) · .*fort", late) and not re.search(r"\(D3\) · .*fort", early)
    assert re.search(r"\(J6\) · .*ambre", early)
    assert re.search(r"\(F6\) · .*capital", early) and not re.search(r"\(F6\) · .*capital", late)
    assert re.search(r"\(E6\) · .*capital of Khanat", late)
    assert "Sélune" in early and "Sélune" not in late


def test_explain_names_actions_and_breaks_upkeep_down(amber):
    assert any(
        "colonis" in row["reason"]
        for row in amber.json("explain", "khanat des cendres", "treasury")["entries"]
    )
    upkeep = amber.json("explain", "Valbrune", "upkeep")
    assert sum(item["amount"] for item in upkeep["items"]) == upkeep["total"] == 4
    assert "3 Chevaliers du Cerf × 1 = 3" in amber("explain", "Valbrune", "upkeep").stdout


def test_the_pages_give_them_all(amber, tmp_path):
    amber("publish", tmp_path)
    pages = {
        path.stem[:8]: html.unescape(path.read_text(encoding="utf-8")) for path in tmp_path.glob("nation/*")
    }
    assert all(
        words in pages["royaume-"] for words in ("vainqueur", "fort", "argent", "3 Chevaliers du Cerf × 1")
    )
    assert "Anciennement Horde des Cendres" in pages["horde-de"] and "départ au tour 4" in pages["republiq"]
    rules = (tmp_path / "rules.html").read_text(encoding="utf-8")
    assert all(
        words in rules for words in ("explorer", "1d100", "growth_percent", "atteint aussi", "comptoir")
    )


REVISION = """
[house_rules]
occupation_cost = 3
[units.elite]
attack = 70
upkeep = 2
[map.borders]
B1 = ["C1"]
"""


def test_a_revision_moves_nothing_in_the_past(cli, tmp_path):
    cli("new", cli.folder, "--example", "first-war")
    orders = (shipped()["first-war"] / "orders.txt").read_text(encoding="utf-8")
    cli("submit", "-", stdin=orders[: orders.index("end turn") + len("end turn")])

    def past():
        cli("publish", tmp_path / "site")
        battle = (tmp_path / "site" / "battle" / "1.html").read_text(encoding="utf-8").partition("<footer")[0]
        explained = [cli.json("explain", name, "upkeep", "--turn", 1) for name in ("Bahamut", "Souricette")]
        return battle, explained, rows(cli, "nation_turns", turn=1), titles(cli, "--turn", 1)

    before = past()
    (tmp_path / "new.toml").write_text(REVISION, encoding="utf-8")
    cli("revise", tmp_path / "new.toml", "--because", "prices")
    cli("order", "referee: end turn")
    assert past() == before
    assert (
        "Crossing" in cli("map", "--svg").stdout and "Crossing" not in cli("map", "--svg", "--turn", 1).stdout
    )
    paid = sum(row["amount"] for row in rows(cli, "upkeep", nation="Bahamut", turn=2))
    assert cli.json("explain", "Bahamut", "upkeep", "--turn", 2)["total"] == paid
    assert (
        cli.json("explain", "Bahamut", "upkeep")["total"]
        == rows(cli, "nations", name="Bahamut")[0]["upkeep"]
        > paid
    )


class Upheaval(Event):
    """It changes much, and no projector has heard of it."""

    TYPE = "world.upheaved"

    def apply(self, state):
        cell = next(
            cell for cell, land in state.land.items() if not land.metropole and cell not in state.battles
        )
        state.hand_over(cell, Land(state.land[cell].owner, "Condottieri"), 0)
        state.battles.clear()
        state.figures[cell] = 7
        state.resource_income["gold"], state.resources[cell] = 1, ["gold"]
        state.agreements["Rent"].promises[0].paid = 2

    def tell(self):
        return "The world turns over."


def test_an_order_that_no_projector_knows_shows_in_the_tables(monkeypatch):
    rules = rule_set("nations")
    monkeypatch.setattr(rules.orders["pass"], "decide", lambda self, state, act: act.emit(Upheaval()))
    monkeypatch.setitem(vars(rules), "events", rules.events | {Upheaval.TYPE: Upheaval})
    play = Play.example("first-war")
    play("Souricette: propose contract Rent with Bahamut: Bahamut pays Souricette 5", "Bahamut: sign Rent")
    play("Bahamut: attack 8 with 1 elite")
    play.tables()
    play("Bahamut: pass")
    cell = play.row("resources", resource="gold", holder="Condottieri")["cell"]
    assert play.row("territory", cell=cell)["population"] == 7
    assert play.rows("territory_changes", cell=cell)[-1]["occupier"] == "Condottieri"
    assert play.row("upkeep_changes", reason="The world turns over.")["change"] == 1
    assert (play.row("battles")["outcome"], play.row("debts")["amount"]) == ("cancelled", 3)
    assert play.tables() == play.tables(rebuilt=True)
