"""What is voided never reads as standing: in a table, a report, the log or the audit."""

import re
from xml.etree import ElementTree

import pytest

from campaigns import shipped
from projections.database.entry_rows import ENTRY_COLUMNS
from tests.projections.site.conftest import serve, serve_app, visitor  # noqa: F401
from tests.support import Play

ADJUST = 'referee: adjust Bahamut treasury +10 because "a miscount"'


def void(cli, *orders):
    first = cli.json("status")["entries"] + 1
    cli("submit", "-", stdin="\n".join(orders))
    cli("void", "--from", first, "--because", "a slip")


def test_events_and_rolls_are_marked_and_so_is_each_sentence(war):
    war("order", "Bahamut: propose treaty Peace with Souricette: Bahamut spares Souricette")
    war("order", "Souricette: sign Peace")
    void(war, "Bahamut: attack 8 with 14 basic anyway", "Souricette: defend 8")
    war("order", "Bahamut: roll 1d6")
    events = war.json("show", "events")
    assert {event["entry"] for event in events if event["voided"]} == {4, 5}
    assert all(event["summary"].startswith("[voided] ") == event["voided"] for event in events)
    assert {(roll["entry"], roll["voided"]) for roll in war.json("show", "rolls")} == {(5, 1), (7, 0)}
    for command in (["log"], ["replay"], ["show", "events", "--csv"]):
        (attack,) = [line for line in war(*command).stdout.splitlines() if "Bahamut attacks" in line]
        assert "[voided]" in attack
    assert not any(event["voided"] for event in war.json("show", "events", "--at", 5))
    assert any(event["voided"] for event in war.json("show", "events", "--at", 6))


def test_a_voided_adjustment_and_table_dice_rest_on_nobodys_word(war, visitor):  # noqa: F811
    site = visitor(war.folder)
    war("submit", "-", stdin=f"{ADJUST}\nBahamut: attack 8 with 2 basic\nSouricette: defend 8 dice 1 9")
    assert "by hand" in site.get("/verify").text
    war("void", "--from", 2, "--because", "a slip")
    audit = war.json("verify")
    assert [warning["kind"] for warning in audit["warnings"]] == ["void_after_dice"]
    assert audit["table_rolls"] == 0
    for text in (site.get("/verify").text, war("report").stdout, war("report", "--full").stdout):
        assert "by hand" not in text
    assert re.search(r"no longer counts.*miscount", war("report").stdout)
    war("order", ADJUST)
    assert [warning["entry"] for warning in war.json("verify")["warnings"]] == [5, 6]


def test_a_warning_that_outlives_a_void_says_that_its_entry_is_voided(war):
    void(war, 'referee: luck "mine"')
    war("order", 'referee: luck "again"')
    told = war("verify").stdout
    assert "Entry 2: [voided] The referee gave" in told and "Entry 4: The referee gave" in told


def test_the_end_opens_a_voided_seal_as_voided(war):
    void(war, "Bahamut: plan retreat below 37%")
    war("order", "Souricette: plan retreat below 41%")
    receipt = war("order", "referee: end campaign").stdout
    running = war.json("show", "openings")
    assert {(row["entry"], row["voided"]) for row in running} == {(2, 1), (4, 0)}
    for text in (
        receipt,
        war("report", "--full").stdout,
        war("log").stdout,
        war("show", "events", "--csv").stdout,
    ):
        assert re.search(r"voided.*37%", text) and not re.search(r"voided.*41%", text)
    war("rebuild")
    assert war.json("show", "openings") == running


def test_the_feed_marks_each_voided_sentence(war, visitor):  # noqa: F811
    void(war, ADJUST)
    entries = ElementTree.fromstring(visitor(war.folder).get("/feed.atom").content).findall("{*}entry")
    assert entries[1].find("{*}content").text.startswith("[voided] ")
    assert entries[1].find("{*}updated").text == entries[0].find("{*}updated").text


@pytest.mark.parametrize("example", ["first-war", "the-ford", "the-chapel"])
def test_no_other_table_keeps_a_trace_of_a_voided_entry(example):
    def of_the_game(play):
        tables = play.tables()
        return {name: tables[name] for name in tables.keys() - {*ENTRY_COLUMNS, "campaign"}}

    play, script = Play.example(example), (shipped()[example] / "orders.txt").read_text(encoding="utf-8")
    for order in re.findall(r"^\w.*(?:\n +\S.*)*", script, re.M)[:14]:
        before = of_the_game(play)
        play(order)
        if play.state.void_floor < play.state.entry:
            assert play.tables()
            play.ledger.void("a slip")
            assert of_the_game(play) == before, order
            play(order)
    assert play.rows("events", voided=1)


def test_the_site_tells_the_corrected_story_with_what_was_struck_behind_it(war, visitor):  # noqa: F811
    war("submit", "-", stdin="Bahamut: pay Souricette 8\nCondottieri: pay Souricette 7\nreferee: end turn")
    war("reopen", "--because", "a post was missed")  # entry 5
    war("submit", "-", stdin="Bahamut: pay Condottieri 9\nSouricette: pay Bahamut 1")
    war("correct", 6, "--to", "pay Condottieri 3", "--because", "<b>a slip</b>")  # entries 8 to 10
    war("correct", 2, "--to", "pay Souricette 2", "--because", "seen late")
    site = visitor(war.folder)
    page = site.get("/chronicle").text
    story = re.sub(r'<details class="struck.*?</article>\s*</details>', "", page, flags=re.DOTALL)
    assert story.count("Souricette pays Bahamut 1") == 1 and "pays Condottieri 3" in story
    assert "pays Condottieri 9" not in story and "pays Condottieri 9" in page and "<b>a slip" not in page
    for n, told in {
        2: "corrected by entry 11",
        4: "was reopened",
        6: "corrected it",
        7: "given again",
    }.items():
        assert told in site.get(f"/entry/{n}").text
    assert "a slip" in site.get("/rules").text and site.get("/map?at=9").status_code == 200
