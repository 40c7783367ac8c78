"""Prices, a nation's figures and a new nation, with no setup to write and no sum to do."""

import html
import re

import pytest

from commands.forms.controls import keys_of
from ledger.rules.nations.revision.applying import foreseen
from tests.ledger.rules.nations.realm import setup

WORLD = r"""
[units.basic]
cost = 5
[[units."Garde d'élite"]]
nation = "A"
tier = "elite"
attack = 8
defence = 5
[[units."Garde d'élite"]]
nation = "B"
tier = "elite"
attack = 9
defence = 5
[resources.Iron]
income = 2
[holdings.Fort]
upkeep = 1
[actions."hold a <b>feast"]
cost = 7
happiness = 5
"""
PLACE = [f"X{n}" for n in range(1, 8)]


@pytest.fixture
def desk(cli, open_desk, tmp_path):
    armies = {"A": 'reserve = { "Garde d\'élite" = 9 }', "B": "reserve = { elite = 7, basic = 1 }"}
    (tmp_path / "world.toml").write_text(setup(WORLD, **armies), encoding="utf-8")
    cli("new", cli.folder, "--setup", tmp_path / "world.toml")
    return open_desk()


def state_of(desk):
    return desk.state.service.ledger.game().state


def prices(desk):
    """By row and key, each input's name and value."""
    rows = re.findall(r"<legend>(.*?)</legend>(.*?)</fieldset>", desk.html, re.DOTALL)
    return {
        (html.unescape(row), name.partition(".")[0]): (name, value)
        for row, inputs in rows
        for name, value in re.findall(r'<input name="([^"]*)" type="number" value="([^"]*)"', inputs)
    }


def send_prices(desk, changes, shown=None):
    fields = {name: changes.get(place, value) for place, (name, value) in (shown or prices(desk)).items()}
    return desk.send("prices", because="dearer", **fields)


def test_prices_are_shown_and_revised_through_the_usual_preview(desk):
    desk.get("prices")
    assert prices(desk)["basic", "cost"][1] == "5" and prices(desk)["elite", "cost"][1] == ""
    changes = {("basic", "cost"): "12", ("Garde d'élite (B)", "attack"): "4", ("Iron", "income"): "-3"}
    changes |= {("hold a <b>feast", "cost"): "9", ("Fort", "upkeep"): "2"}
    assert "From turn 2: unit type basic, cost 5 → 12." in send_prices(desk, changes)
    form = desk.form("revise")
    desk.get(html.unescape(re.search(r'href="(prices\?r=[^"]*)"', desk.html)[1]))
    assert prices(desk)["basic", "cost"][1] == "12" and desk.entries == 1
    desk.send("revise", form=form, record="yes")
    assert len(state_of(desk).pending_edits) == len(changes)
    future = foreseen(state_of(desk))
    assert [kind.attack for kind in future.types.values() if kind.nation] == [8, 4]
    assert (future.actions["hold a <b>feast"].cost, future.actions["hold a <b>feast"].happiness) == (9, 5)
    assert (future.resource_income["Iron"], future.holding_types["Fort"].upkeep) == (-3, 2)
    assert "5 until the turn ends" in desk.get("prices")
    assert "cost 12 → 5" in send_prices(desk, {("basic", "cost"): "5"})


def test_faulty_prices_are_named_and_an_old_page_undoes_nothing(desk):
    desk.get("prices")
    old = prices(desk)
    assert "No figure was changed" in send_prices(desk, {})
    assert "basic, Defence: Give a whole number from 1" in send_prices(desk, {("basic", "defence"): "0"})
    assert prices(desk)["basic", "defence"][1] == "0"
    send_prices(desk, {("basic", "cost"): "6"}, old)
    desk.send("revise", record="yes")
    desk.get("prices")
    assert "has moved on" in send_prices(desk, {("elite", "cost"): "20"}, old)


def test_a_figure_is_put_right_by_typing_its_value(desk):
    assert "A 100 0 9,000 100 9 Garde d'élite B 100" in desk.get("treasuries").replace("\u202f", ",")
    for figure, value in ("treasury", -4), ("population", 9500), ("unit elite", 3), ("unit basic", 6):
        desk.get(f"figure?player=B&figure={figure}")
        desk.send("figure", ok="f.value", **{"f.value": value, "f.because": "a slip"})
        desk.send("confirm")
    nation = state_of(desk).nations["B"]
    assert (nation.treasury, nation.population) == (-4, 9500)
    assert {group.unit: count for group, count in nation.army.items()} == {"elite": 3, "basic": 6}
    desk.get("figure?player=B&figure=treasury")
    assert "the present value" in desk.send("figure", ok="f.value", **{"f.value": -4, "f.because": "x"})


def place(desk, cells):
    boxes = {f"f.cells~{key}": key for key in keys_of(cells)}
    return desk.send("ruling", ok="f.name", **{"f.name": "Dune", "f.cells": ""}, **boxes)


def test_a_new_nation_is_placed_on_the_map_with_the_median_figures(desk):
    desk.order('adjust A treasury +900 because "rich"')
    desk.get("ruling?verb=found")
    assert set(re.findall(r'data-for="(\w+)"', desk.html)) == {*PLACE, "Y1"}
    assert "exactly 7 different cells, not 6" in place(desk, PLACE[:6])
    assert "doesn't reach Y1" in place(desk, [*PLACE[:6], "Y1"])
    place(desk, PLACE)
    fields = dict(re.findall(r'<input [^>]*name="(f\.[^"]*)" value="([^"]*)"(?![^>]*data-for)', desk.html))
    capital = re.search(r'name="f.capital" value="(\w+)" checked', desk.html)[1]
    desk.send("ruling", ok="f.capital", **fields, **{"f.capital": capital})
    desk.send("confirm")
    dune = state_of(desk).nations["Dune"]
    assert (dune.capital, dune.held, dune.treasury, dune.population) == ("X1", set(PLACE), 100, 9000)
    assert {group.unit: count for group, count in dune.army.items()} == {"elite": 6, "medium": 2, "basic": 2}
    assert "Fewer than 7 cells are unowned" in desk.get("ruling?verb=found")


def test_an_agreement_is_renamed_by_a_form_that_lists_no_secret_one(desk, cli):
    cli("order", "A: propose treaty Pact with B: peace")
    cli("order", "A: propose secret treaty Hush with B: peace")
    assert "Hush" not in desk.get("ruling?verb=rename agreement")
    assert "“Pact” is now called “Long Peace”" in desk.fill(name="Pact", new_name="Long Peace")


def test_another_game_has_no_such_pages(cli, open_desk):
    cli("new", cli.folder, "--example", "the-ford")
    desk = open_desk()
    desk.get("rulings")
    assert not re.search("treasuries|prices", desk.html)
    assert all("no such page" in desk.get(page) for page in ("treasuries", "prices"))
