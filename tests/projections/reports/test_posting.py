"""The short form, parts, and the file."""

import re

import pytest

from campaigns import shipped
from ledger.errors import Refusal
from ledger.i18n import speaking
from projections.database.catching_up import catch_up
from projections.reports.posting import post
from tests.support import Play


def posted(play, **options):
    catch_up(play.db, play.ledger)
    return post(play.ledger, play.db, **options)


@pytest.fixture(scope="module")
def played():
    return Play.example("first-war", played=True)


def test_the_short_form_gives_each_player_a_line(played):
    text = posted(played, turn=1, short=True, markup="markdown").text
    assert (
        "declares war on Souricette; takes 8 from Souricette (units lost: 0 against 13). Treasury 104" in text
    )
    assert "**Souricette** repels Bahamut at A (units lost: 0 against 2)." in text
    assert "BREAKS a promise to Condottieri (Lames)" in posted(played, turn=2, short=True).text
    assert played.ledger.head()[1] in text


@pytest.mark.long_sample
@pytest.mark.parametrize("name", shipped())
def test_the_short_form_is_about_a_quarter_and_repeats_no_line(name):
    play, words = Play.example(name, played=True), {False: 0, True: 0}
    with speaking("fr"):
        for turn in {entry["turn"] for entry in play.entries}:
            for short in words:
                text = posted(play, turn=turn, short=short, markup="markdown").text
                words[short] += len(text.split())
            lines = [line for line in text.splitlines() if line]
            assert len(lines) == len(set(lines))
    assert words[True] < 0.3 * words[False]


def test_the_same_deed_twice_is_counted():
    play = Play.example("first-war")
    play("Bahamut: pay Souricette 1", "Bahamut: pay Souricette 1")
    assert "pays Souricette 1 UM (×2)" in posted(play, short=True).text


def test_the_short_form_shows_no_secret():
    play = Play.example("first-war")
    play("Bahamut: propose secret treaty Whisper with Condottieri: peace", "Bahamut: attack 8 with 2 elite")
    text = posted(play, short=True).text
    assert "Whisper" not in text
    assert "attacks Souricette at 8" in text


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
    parts = war.json("report", "--split", "600")["parts"]
    assert len(parts) > 1
    assert all(part in war("report", "--split", "600").stdout for part in parts)
    war("report", "--lang", "fr", "--output", tmp_path / "post.txt")
    assert (tmp_path / "post.txt").read_bytes() == war("report", "--lang", "fr").stdout.encode()
    assert "database" in war("report", "--output", war.folder / "ledger.db", status=1).stderr
