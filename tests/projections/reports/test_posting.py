"""Parts, warnings, and the file."""

import re

import pytest

from ledger.errors import Refusal
from projections.database.catching_up import catch_up
from projections.reports.posting import post
from tests.support import Play


def posted(play, full=True, **options):
    catch_up(play.db, play.ledger)
    return post(play.ledger, play.db, full=full, **options)


@pytest.fixture(scope="module")
def played():
    return Play.example("first-war", played=True)


@pytest.mark.parametrize("markup", ["bbcode", "markdown"])
@pytest.mark.parametrize("limit", [160, 500, 2000])
def test_parts_fit_and_lose_no_word(played, markup, limit):
    made = posted(played, turn=1, markup=markup, limit=limit)
    assert max(map(len, made.parts)) <= limit < len(made.text)
    assert "| ---" not in made.text
    for part in made.parts:
        assert all(part.count(f"[{tag}]") == part.count(f"[/{tag}]") for tag in ("b", "u", "list", "code"))
    whole, kept = (
        re.findall(r"\w+", re.sub(r"\[/?\w+\]", " ", t)) for t in (made.text, " ".join(made.parts))
    )
    remaining = iter(kept)
    assert all(word in remaining for word in whole)


def test_a_text_longer_than_a_part_is_cut_and_stays_text():
    play = Play.example("first-war")
    play(f'Bahamut: declare "{"*[x]" * 150} {"word " * 60}"')
    parts = posted(play, markup="markdown", limit=200).parts
    assert max(map(len, parts)) <= 200
    assert sum(part.count("\\[") for part in parts) == 150


def test_a_limit_that_no_hash_fits_is_refused(played):
    with pytest.raises(Refusal, match="allow more"):
        posted(played, turn=1, limit=40)


def test_what_rests_on_the_referees_word(played):
    assert "Dice were rolled at the table" in posted(played, turn=1).text
    assert {each["kind"] for each in posted(played, battle=2).warnings} == {"table_dice"}
    assert "referee's word" not in posted(played, turn=4).text


def test_a_clock_set_back_between_two_turns_is_in_the_later_report(monkeypatch):
    play = Play.example("first-war")
    play("referee: end turn")
    monkeypatch.setattr("ledger.core.entry.now", lambda: "2001-01-01T00:00:00Z")
    play("Bahamut: pay Souricette 1")
    assert [(each["entry"], each["kind"]) for each in posted(play, turn=2).warnings] == [(3, "clock")]


def test_the_command_splits_and_saves(war, tmp_path):
    parts = war.json("report", "--split", "200")["parts"]
    assert len(parts) > 1
    assert all(part in war("report", "--split", "200").stdout for part in parts)
    war("report", "--lang", "fr", "--output", tmp_path / "post.txt")
    assert (tmp_path / "post.txt").read_bytes() == war("report", "--lang", "fr").stdout.encode()
    assert "database" in war("report", "--output", war.folder / "ledger.db", status=1).stderr
