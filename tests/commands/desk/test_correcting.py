"""Correct and Reopen, with no order typed."""

import re

from tests.commands.cli.test_corrections import POST, pay, treasury


def test_an_entry_is_corrected_in_its_own_form_already_filled_in(desk, war):
    before = treasury(war, "Bahamut")
    pay(war, "Bahamut Souricette 8", "Condottieri Souricette 1")
    desk.get("history")
    desk.get(re.search(r'href="(correct\?entry=2)"', desk.html)[1])
    assert desk.held()["amount"] == "8" and "later_turn" not in desk.held()
    assert f"treasury {before - 8} → {before - 3}" in desk.fill("correct", amount="3")
    form = desk.form("correct")
    assert "corrects entry 2" in desk.send("correct", form=form, because="a slip", record="correct")
    desk.send("correct", form=form, because="a slip", record="correct")
    assert (treasury(war, "Bahamut"), desk.entries) == (before - 3, 6)


def test_nothing_is_corrected_if_the_campaign_has_moved_on_since_the_preview(desk, war):
    pay(war, "Bahamut Souricette 8")
    desk.get("correct?entry=2&strike")
    pay(war, "Souricette Bahamut 1")
    assert "has moved on" in desk.send("correct", because="a slip", record="correct")
    assert desk.entries == 3


def test_a_sealed_order_is_not_shown(desk, war):
    war("order", "Bahamut: plan retreat below 37%")
    assert "isn't shown" in desk.get("correct?entry=2") and "37%" not in desk.html


def test_an_older_entry_that_cannot_be_worked_out_is_adjusted_by_a_form(desk, war):
    war("submit", "-", stdin="Bahamut: attack 8 with 1 basic\nSouricette: abandon 8\nreferee: end turn")
    assert "too old" in desk.get("correct?entry=2&strike")
    desk.send("correct", adjust="adjust")
    desk.fill("correct", nation="Souricette", figure="treasury", amount="7", because="for the cell")
    desk.send("correct", because="never posted", record="correct")
    assert (war.json("show", "entries")[-1]["corrects"], desk.entries) == (2, 5)


def test_an_edited_post_is_corrected_with_one_button(desk, war):
    before = treasury(war, "Bahamut")
    desk.paste("We pay Souricette 5 UM.", "Bahamut", source=POST)
    desk.record()
    assert f"treasury {before - 5} → {before - 6}" in desk.paste(
        "We pay Souricette 6 UM.", "Bahamut", source=POST
    )
    desk.record("correct", because="The post was edited.")
    assert treasury(war, "Bahamut") == before - 6
    assert "is struck out" in desk.paste("Long live the king.", "Bahamut", source=POST)
    desk.record("correct", because="The post was edited.")
    assert treasury(war, "Bahamut") == before


def test_the_turn_is_reopened_from_the_history(desk, war):
    assert "Reopen the turn" not in desk.get("history")
    war("submit", "-", stdin="Bahamut: plan 8 losing basic\nreferee: end turn")
    assert "Reopen the turn" in desk.get("history")
    told = desk.get("reopen")
    assert told.index("secrets of Bahamut") < told.index("What changes")
    desk.send("reopen", because="a post was missed")
    assert war.json("status")["turn"] == 1


def test_correct_beside_a_worked_out_difference_opens_the_older_order(desk, war):
    pay(war, "Bahamut Souricette 8")
    war("order", "referee: end turn")
    war("correct", 2, "--to", "pay Souricette 3", "--because", "a slip")
    desk.get("correct?entry=4")
    assert "treasury +1" in desk.fill("correct", amount="2")


def test_an_order_with_no_form_says_what_can_be_done_with_it(desk, war):
    war("submit", "-", stdin="Bahamut: pass\nreferee: end turn")
    told = desk.get("correct?entry=2")
    assert "Nothing differs yet" in told and "Reopen the turn" not in told
    assert "Reopen the turn" in desk.get("correct?entry=3")
