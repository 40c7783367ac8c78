"""The past comes from what the ledger records, never from today's figures."""

import sys
from datetime import timedelta

import pytest

from campaigns import shipped
from ledger.core import deadlines
from ledger.core.state import GameState
from ledger.rules.nations import units
from projections.nations.battle_pages import _worked_out
from tests.projections.site.conftest import serve, serve_app, visitor  # noqa: F401
from tests.support import Play

# Units of measure, indexes and limits on what is printed, which decide nothing.
NOT_RULES = {"INCH", "MORNING", "AFTERNOON", "MOST_NAMED"}


def rule_figures():
    return [
        (module, name, value)
        for path, module in list(sys.modules.items())
        if path.startswith(("ledger.rules.", "ledger.agreements.", "projections."))
        for name, value in vars(module).items()
        if name.isupper()
        and name[0] != "_"
        and type(value) is int
        and name not in NOT_RULES
        and _is_of_the_rules(name)
    ]


def _is_of_the_rules(name):
    homes = ("ledger.rules.", "ledger.agreements.")
    return any(
        path.startswith(homes) and ".odds" not in path and name in vars(module)
        for path, module in sys.modules.items()
    )


def everything_shown(cli, visitor):  # noqa: F811
    cli("rebuild")
    site = visitor(cli.folder)
    shown = {row["table"]: cli.json("show", row["table"]) for row in cli.json("show")}
    for turn in (row["turn"] for row in shown["turns"][:2]):
        shown["report", turn] = [cli("report", "--turn", turn, form).stdout for form in ("--full", "--short")]
        for table in shown.keys() & {"nations", "unit_types", "scores"}:
            shown[table, turn] = cli.json("show", table, "--turn", turn)
        shown["map", turn] = cli("map", "--svg", "--turn", turn).stdout
    shown["replay"] = cli("replay").stdout
    for battle in shown.get("battles", ())[:4]:
        _worked_out.cache_clear()
        page = site.get(f"/battle/{battle['id']}")
        assert page.status_code == 200
        shown["battle", battle["id"]] = page.text.replace(str(site.base_url), "")
    for nation in shown.get("nations", ())[:3]:
        for figure in ("standing", "upkeep"):
            shown[nation["name"], figure] = cli("explain", nation["name"], figure).stdout
    return shown


@pytest.mark.long_sample
@pytest.mark.parametrize("example", ["first-war", "salt-war", "the-salt-road", "market-town", "the-chapel"])
@pytest.mark.slow
def test_changing_every_constant_of_the_rules_moves_no_figure(cli, visitor, monkeypatch, example):  # noqa: F811
    cli("new", cli.folder, "--example", example)
    cli("submit", shipped()[example] / "orders.txt")
    before = everything_shown(cli, visitor)
    figures = rule_figures()
    assert len(figures) > 5
    for module, name, value in figures:
        monkeypatch.setattr(module, name, value + 2)
    monkeypatch.setattr(units, "BUILT_IN_SCORES", dict.fromkeys(units.BUILT_IN_SCORES, (9, 9, 9)))
    after = everything_shown(cli, visitor)
    assert [key for key in before if before[key] != after[key]] == []


def paused_over_a_deadline(calendar):
    play = Play.example("first-war")
    play("referee: deadline 2027-03-16 20:00 UTC", "referee: pause")
    calendar.at("03-17T10:00")
    play("referee: resume", "Bahamut: pay Souricette 1")
    calendar.at("03-19T10:00")
    play("Bahamut: pay Souricette 2")
    return play


def test_lateness_rests_on_the_deadline_that_was_recorded(calendar, monkeypatch):
    play = paused_over_a_deadline(calendar)
    assert play.events("clock.resumed")[0]["deadline"] == "2027-03-18T20:00+00:00"
    assert play.audit().failed == 0
    monkeypatch.setattr(deadlines, "_ENOUGH_NOTICE", timedelta(days=-9))
    assert [row["entry"] for row in play.tables(rebuilt=True)["late_orders"]] == [6]


def test_an_older_pause_moved_no_deadline_until_the_clock_did(calendar, monkeypatch):
    with monkeypatch.context() as older:
        older.setattr(deadlines, "put_back", lambda *_arguments: None)
        play = paused_over_a_deadline(calendar)
    assert [row["entry"] for row in play.tables(rebuilt=True)["late_orders"]] == [5, 6]
    assert calendar.tick(play, "03-17T10:00") == ["deadline"]
    assert play.state.deadline == "2027-03-18T20:00+00:00"
    assert play.audit().failed == 0


def test_an_older_clock_that_became_automatic_kept_its_deadline(calendar, monkeypatch):
    play = Play.example("first-war")
    play("referee: deadline 2027-03-16 20:00 UTC")
    calendar.at("03-17T10:00")
    with monkeypatch.context() as older:
        older.setattr(GameState, "would_close_at_once", lambda *_arguments: False)
        play("referee: clock UTC auto", "Bahamut: pay Souricette 1")
    assert [row["entry"] for row in play.tables(rebuilt=True)["late_orders"]] == [4]
    assert play.audit().failed == 0


def test_a_campaign_keeps_the_hit_points_that_it_opened_with(monkeypatch):
    with monkeypatch.context() as then:
        then.setattr(units, "HIT_POINTS_PER_DEFENCE", 4)
        play = Play.example("salt-war")
    assert all(row["hit_points"] == 4 * row["defence"] for row in play.rows("unit_types"))
