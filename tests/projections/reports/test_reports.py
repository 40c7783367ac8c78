import re

import pytest

from campaigns import shipped
from ledger.i18n import LANGUAGES, speaking
from ledger.public import PublicLedger
from projections.database.catching_up import catch_up
from projections.reports.markup import FORMATS
from projections.reports.reporter import Reporter, reporter_of
from tests.support import Play


def reporter(play):
    catch_up(play.db, play.ledger)
    return reporter_of(play.ledger, play.db)


def report(play, turn=None, battle=None, markup="markdown"):
    writer = reporter(play)
    return FORMATS[markup].write(writer.report(writer.period(turn, battle))).replace("\xa0", " ")


def section(text, heading):
    return text.partition(f"## {heading}\n")[2].partition("\n## ")[0].strip()


@pytest.fixture(scope="module")
def played():
    return Play.example("first-war", played=True)


def test_a_turn_tells_what_happened_with_its_dice(played):
    story = section(report(played, 1), "What happened")
    assert "Bahamut strikes, 124 + 6 = 130 against 70 + 3 = 73: 57 damage" in story
    assert "Dice rolled at the table: 6, 3 (D10)." in story
    assert re.findall(r"\*\*#(\d+) ", story) == [str(n) for n in range(1, 18)]


def test_a_turn_gives_its_changes(played):
    first, second = report(played, 1), report(played, 2)
    assert section(first, "Territory") == "- Cell 8: Souricette → Bahamut (occupying land of Souricette)"
    assert section(first, "Happiness") == "No change."
    assert "Bahamut: +1 UM a turn" in section(first, "Upkeep")
    assert "Bahamut pays 1 UM" in section(first, "Upkeep")
    assert re.findall(r"[+−]\d+(?=[)*])", section(second, "Happiness")) == ["−1", "−5", "+2", "+1", "+1"]
    assert "- Bahamut: 50 → 28 (Lames)" in section(second, "Standing")
    assert "- Bahamut: 28 → 37 (Concorde)" in section(report(played, 3), "Standing")
    assert "| Bahamut | 94 (−10) | 95000 | 99 (−1) | 0 (−1) | 10 | 28 (−22) | 1 |" in second


def test_promises_are_sorted_by_their_last_verdict(played):
    text = report(played, 2)
    assert (
        section(text, "Promises broken")
        == "- Bahamut BREAKS a promise to Condottieri (clause 3 of Lames): 20 UM short."
    )
    assert section(text, "Promises kept").count("keeps a promise") == 5
    assert "is void" in section(report(played, 3), "Other verdicts and disputes")


def test_a_past_turn_shows_what_was_awaited_as_it_ended(played):
    assert "Bahamut: pay Condottieri 20 UM for Lames" in section(report(played, 1), "What is awaited")


def test_the_proofs_are_those_of_the_ledger(played):
    commitments = [event["commitment"] for event in played.events("dice.committed")]
    seeds = [event["seed"] for event in played.events("dice.revealed")]
    hashes = [played.ledger.head(26)[1], played.ledger.head()[1]]
    assert re.findall("[0-9a-f]{64}", report(played, 2)) == [
        commitments[1],
        seeds[1],
        commitments[2],
        *hashes,
    ]


def test_a_battle_keeps_to_its_own_entries(played):
    text = report(played, battle=2)
    assert re.findall(r"\*\*#(\d+) ", text) == ["13", "14", "15", "16"]
    assert "Attacking, units of Condottieri: 4 medium. Losses: 2 medium." in text
    assert "the attack is repelled" in text
    assert "## Territory" not in text


def test_reasons_follow_the_language_asked_for(played):
    with speaking("fr"):
        text = report(played, 2)
    assert "(+2) Bahamut réaménage la case 8 pour 5 UM : bonheur +2." in section(text, "Bonheur")
    assert "| Nom | Trésor |" in text


def test_the_tables_give_the_same_earlier_standings_as_a_replay():
    writer = reporter(Play.example("salt-war", played=True))
    for turn in range(1, writer.db.execute("SELECT turn FROM campaign").fetchone()[0] + 1):
        period = writer.period(turn, None)
        stored = {row["name"]: row for row in writer.standings_before(period)}
        for row in Reporter.standings_before(writer, period):
            assert all(stored[row["name"]].get(name, value) == value for name, value in row.items())


def test_the_turn_just_ended_needs_no_earlier_state(played, monkeypatch):
    reporter(played)
    loaded, load = [], PublicLedger.public_game
    monkeypatch.setattr(
        PublicLedger, "public_game", lambda self, upto: loaded.append(upto) or load(self, upto)
    )
    report(played)
    assert loaded == [30]


def test_the_usual_turn_is_the_open_one_once_something_has_happened(calendar):
    play = Play.example("first-war")
    assert report(play).startswith("# First war: turn 1 so far")
    play("referee: end turn", "referee: deadline 2038-01-31 20:00")
    assert report(play).startswith("# First war: report on turn 1")
    assert "due by Sunday 31 January 2038 at 20:00" in report(play)
    play("Bahamut: pass")
    assert report(play).startswith("# First war: turn 2 so far")


def test_a_turn_with_no_order_yet(played):
    assert section(report(played, 4), "What happened") == "No order has been given yet."


def test_an_open_turn_shows_no_secret():
    play = Play.example("first-war")
    play(
        "Bahamut: propose secret treaty Whisper with Condottieri: peace",
        "Souricette: plan 8 retreat below 37%",
        "Bahamut: attack 8 with 2 elite",
    )
    for text in (report(play), report(play, battle=1)):
        assert "Whisper" not in text
        assert "37%" not in text
        assert play.state.dice.seed.hex() not in text
        assert "Souricette: defend or abandon 8" in section(text, "What is awaited")


def test_a_voided_entry_is_shown_and_changes_nothing():
    play = Play.example("first-war")
    play("Bahamut: attack 8 with 2 elite", "Souricette: abandon 8")
    play.ledger.void("wrong cell", 2)
    text = report(play)
    assert text.count("This entry is void") == 2
    assert "wrong cell" in text
    assert section(text, "Territory") == "No change."


def test_operations_reports_a_day_with_troops_as_they_were_last_seen():
    text = report(Play.example("the-ford", played=True), 1)
    assert text.startswith("# The ford: report on day 1")
    assert "Loups (Horde): 120 soldiers engaged. Dead: 18. Wounded: 17." in section(text, "Battles")
    assert re.findall(r"(\w+) goes hungry", section(text, "Supply")) == ["Guet"]  # the others are hidden
    assert "| Loups (Horde) | D2, when last seen | 85 (−35) |" in text
    assert "C1" not in text  # where Loups went unseen


def test_the_civil_war_reports_rounds_and_the_whole_game():
    play = Play.example("the-chapel", played=True)
    assert "Victory for Relief, by 4 to 1." in section(report(play), "Final score")
    assert "Snipers" not in section(report(play, 1), "Tokens")
    assert report(play, battle=1).count("- **#") == len(play.lines)


@pytest.mark.long_sample
@pytest.mark.parametrize("name", shipped())
def test_every_turn_and_battle_of_every_shipped_campaign(name):
    play = Play.example(name, played=True)
    turns = sorted({entry["turn"] for entry in play.entries})
    battles = [n for n in range(1, 50) if reporter(play).battle_entries(n)]
    assert battles
    for code, markup in zip(LANGUAGES, FORMATS, strict=True):
        with speaking(code):
            texts = [report(play, turn, markup=markup) for turn in turns]
            told = [n for text in texts for n in re.findall(r"(?m)^(?:\[\*\]|- )\W*b?\W*#(\d+) ", text)]
            assert told == [str(entry["n"]) for entry in play.entries]
            texts += [report(play, battle=battle, markup=markup) for battle in battles]
        assert all(play.ledger.head()[1] in text and "None " not in text for text in texts)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--turn 9", "There is no turn 9"),
        ("--battle 9", "There is no battle 9"),
        ("--battle 1 --turn 2", "Battle 1 belongs to turn 1"),
        (f"--battle {10**30}", "limit"),
    ],
)
def test_refusals(war, options, words):
    war("order", "Bahamut: attack 8 with 2 elite")
    assert words in war("report", *options.split(), status=1).stderr


def test_the_command_writes_bbcode_unless_told_otherwise(war):
    assert war("report").stdout.startswith("[b][u]First war")
    assert (
        war.json("report", "--format", "markdown")["text"] + "\n"
        == war("report", "--format", "Markdown").stdout
    )
