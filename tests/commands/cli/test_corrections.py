"""`correct` and `reopen`, and how the log, the report and the news then tell the story."""

import json
from contextlib import closing

from ledger.campaign import Ledger
from ledger.core.entry import digest
from projections.news import news_between

WHY = ("--because", "a slip")
POST = "https://example.org/p1"


def treasury(war, name):
    return next(row["treasury"] for row in war.json("show", "nations") if row["name"] == name)


def pay(war, *payments):
    for payer, payee, amount in map(str.split, payments):
        war("order", f"{payer}: pay {payee} {amount}")


def test_the_preview_says_what_changes_for_whom_and_what_would_fall(war):
    rich = treasury(war, "Souricette")
    pay(war, "Bahamut Souricette 50", f"Souricette Condottieri {rich + 40}")
    told = war("correct", 2, "--to", "pay Souricette 5", *WHY, "--dry-run").stdout
    assert f"Souricette: treasury 10 → {rich + 5}" in told
    assert "would fall:\n    Entry 3, Souricette: pay Condottieri" in told
    assert "Entry 3" in war("correct", 2, "--to", "pay Souricette 5", *WHY, status=1).stderr
    assert war.json("status")["entries"] == 3
    done = war.json("correct", 2, "--to", "pay Souricette 5", *WHY, "--drop")
    assert [(each["n"], each["corrects"]) for each in done["entries"]] == [(4, None), (5, 2)]
    assert [(each["entry"], each["actor"]) for each in done["dropped"]] == [(3, "Souricette")]


def test_the_story_is_the_corrected_one_with_the_struck_order_behind_it(war):
    pay(war, "Bahamut Souricette 8", "Condottieri Souricette 7")
    war("correct", 2, "--to", "pay Souricette 3", *WHY)
    for told in (
        war("log").stdout,
        war("replay").stdout,
        war("report", "--full", "--format", "markdown").stdout,
    ):
        assert told.count("Condottieri pays Souricette 7") == 1
        assert "a slip" in told and "pay Souricette 8" in told and "Bahamut pays Souricette 3" in told
    assert [each["repeats"] for each in war.json("log")][-3:] == [None, None, 3]


def test_news_tells_the_correction_and_the_drop_but_no_order_twice(war):
    rich = treasury(war, "Souricette")
    pay(war, "Bahamut Souricette 50", f"Souricette Bahamut {rich + 40}")
    war("order", "Bahamut: propose treaty Calm with Condottieri: peace")
    war("correct", 2, "--to", "pay Souricette 5", *WHY, "--drop")
    with closing(Ledger.open(war.folder)) as ledger:
        news = news_between(ledger.public, 4, ledger.head()[0])
    assert "corrects entry 2" in news.told["Bahamut"][0]
    assert any("Your order of entry 3 is dropped" in told for told in news.told["Souricette"])
    assert not news.concerns("Condottieri")


def test_an_edited_post_is_corrected_and_what_it_adds_is_taken(war, tmp_path):
    def read(words, *more, status=0):
        (post := tmp_path / "post.txt").write_text(words, encoding="utf-8")
        return war("read", post, "--as", "Bahamut", "--source", POST, "--record", *more, status=status)

    before = treasury(war, "Bahamut")
    read("We pay Souricette 5 UM. We pay Condottieri 1 UM.")
    edited = 'We pay Souricette 6 UM. We pay Condottieri 1 UM.\ndeclare "Hail"'
    assert "--correct" in read(edited, status=1).stderr
    read(edited, "--correct", "edited")
    read(edited)
    assert treasury(war, "Bahamut") == before - 7
    assert [row["verb"] for row in war.json("show", "entries") if not row["voided"]][2:] == [
        "pay",
        "pay",
        "declare",
    ]
    read("Nothing after all, my lords.", status=1)
    read("Nothing after all, my lords.", "--correct", "edited")
    assert treasury(war, "Bahamut") == before


def test_a_reopened_turn_is_reported_whole_and_the_next_starts_after_it(war):
    war("order", "referee: end turn")
    pay(war, "Bahamut Souricette 9")
    war("reopen", *WHY, status=1)
    war("reopen", *WHY, "--drop")
    pay(war, "Bahamut Souricette 4")
    war("order", "referee: end turn")
    pay(war, "Bahamut Souricette 2")
    first, second = (
        war("report", "--turn", turn, "--full", "--format", "markdown").stdout for turn in (1, 2)
    )
    assert "reopens turn 1" in first and "pay Souricette 9" in first and "pays Souricette 4" in first
    assert "Souricette 9" not in second and "reopen" not in second and "pays Souricette 2" in second
    assert [each["kind"] for each in war.json("verify")["warnings"]] == ["reopened"]


def told_since(war, seen):
    with closing(Ledger.open(war.folder)) as ledger:
        return news_between(ledger.public, seen, ledger.head()[0]).told


def test_an_author_hears_what_their_order_became_however_it_is_corrected(war):
    pay(war, "Bahamut Souricette 8", "Condottieri Souricette 7")
    war("correct", 2, "--to", "pay Souricette 3", *WHY)
    war("correct", 6, *WHY)
    told = told_since(war, 3)
    assert "becomes “Bahamut: pay Souricette 3" in told["Bahamut"][-1]
    assert "struck out. Condottieri: pay Souricette 7" in told["Condottieri"][-1]
    war("order", "referee: end turn")
    war("correct", 5, "--to", "pay Souricette 1", *WHY)
    told = told_since(war, 8)
    assert "corrects entry 5" in told["Bahamut"][0] and "treasury +2" in " ".join(told["Bahamut"])
    assert not told["Condottieri"]


def test_the_report_of_a_reopened_turn_has_the_seed_of_each_of_its_dice(war):
    war("submit", "-", stdin="Bahamut: roll 1d6\nreferee: end turn")
    war("reopen", *WHY)
    war("submit", "-", stdin="Bahamut: roll 2d6\nreferee: end turn")
    events = [event for line in war("export").stdout.splitlines() for event in json.loads(line)["events"]]
    first, _unused, second = (event["seed"] for event in events if event["type"] == "dice.revealed")
    report = war("report", "--turn", 1, "--format", "markdown", "--full").stdout
    for seed in first, second:
        assert seed in report and digest(bytes.fromhex(seed)) in report


def test_the_preview_of_a_reopening_names_the_verdicts_that_it_undoes(war):
    war(
        "order",
        "Bahamut: propose contract Rent with Souricette for 1 turn: Bahamut pays Souricette 5 per turn",
    )
    war("order", "Souricette: sign Rent")
    war("order", "referee: end turn")
    undone = [
        line for line in war("reopen", *WHY, "--dry-run").stdout.splitlines() if line.startswith("    - ")
    ]
    assert any("Bahamut" in line and "Rent" in line for line in undone)
