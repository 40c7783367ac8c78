from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime

import pytest

from campaigns import shipped
from commands.service import Service
from ledger import Ledger, Refusal, speaking
from ledger.intake.clock import tick
from tests.support import Play

WAR = shipped()["first-war"]
CLOCK = '[clock]\nzone = "Europe/Paris"\nevery = "sunday 20:00"\nauto = true\ngrace_hours = 24\n'
ATTACK = "Bahamut: attack 8 with 6 elite"


def setup(more=CLOCK, folder=WAR):
    return (folder / "campaign.toml").read_text(encoding="utf-8") + more


class Calendar:
    """The time in UTC, for entries and ticks alike."""

    now = "2027-03-15T10:00:00Z"  # a Monday, 13 days before summer time

    def at(self, moment):
        self.now = f"2027-{moment}:00Z"

    def tick(self, play, moment):
        """The verbs that the clock gave."""
        self.at(moment)
        before = len(play.lines)
        assert tick(play.ledger, datetime.fromisoformat(self.now)).outcome.refusal is None
        return [entry["order"]["verb"] for entry in play.entries[before:]]


@pytest.fixture
def calendar(monkeypatch):
    calendar = Calendar()
    monkeypatch.setattr("ledger.core.entry.now", lambda: calendar.now)
    return calendar


@pytest.fixture
def play(calendar):
    return Play(setup(), WAR)


def test_a_turn_ends_once_at_its_deadline_and_the_hour_holds_across_summer_time(play, calendar):
    assert play.state.deadline == "2027-03-21T20:00+01:00"
    assert calendar.tick(play, "03-21T18:59") == []
    assert calendar.tick(play, "03-21T19:00") == ["end turn", "deadline"]
    assert calendar.tick(play, "03-21T19:00") == []
    assert (play.state.turn, play.state.deadline) == (2, "2027-03-28T20:00+02:00")
    assert calendar.tick(play, "03-28T18:00") == ["end turn", "deadline"]
    assert play.audit().failed == 0


def test_three_weeks_off_end_one_turn(play, calendar):
    assert calendar.tick(play, "04-13T08:00") == ["end turn", "deadline"]
    assert (play.state.turn, play.state.deadline) == (2, "2027-04-18T20:00+02:00")


@pytest.mark.parametrize("standing", [[], ["Souricette: always defend from all"]])
def test_a_defender_has_his_grace_from_the_attack(play, calendar, standing):
    calendar.at("03-21T18:00")
    play(*standing, ATTACK)
    assert calendar.tick(play, "03-22T17:59") == []
    assert calendar.tick(play, "03-22T18:00") == ["resolve", "end turn", "deadline"]


def test_a_defender_who_has_answered_needs_no_grace(play, calendar):
    calendar.at("03-21T18:00")
    play(ATTACK, "Souricette: defend 8 from all")
    assert calendar.tick(play, "03-21T19:00") == ["resolve", "end turn", "deadline"]


def test_n50_the_deadline_opens_sealed_attacks_and_the_grace_runs_from_there(calendar):
    play = Play(setup(CLOCK + "[house_rules]\nsealed_attacks = true\n"), WAR)
    play(ATTACK)
    assert calendar.tick(play, "03-21T19:00") == ["open attacks"]
    assert calendar.tick(play, "03-22T18:59") == []
    assert calendar.tick(play, "03-22T19:00") == ["resolve", "end turn", "deadline"]


def test_without_auto_only_the_deadlines_recur(calendar):
    play = Play(setup('[clock]\nzone = "paris"\nevery = "Mercredi et samedi à 21h"\n'), WAR)
    assert calendar.tick(play, "03-18T10:00") == []
    play("referee: end turn")
    assert calendar.tick(play, "03-18T10:00") == ["deadline"]
    assert play.state.deadline == "2027-03-20T21:00+01:00"


@pytest.mark.parametrize(
    ("clock", "put_back"),
    [("every sunday 20:00 Paris", "2027-04-04T20:00+02:00"), ("Paris", "2027-03-31T21:00+02:00")],
)
def test_a_deadline_that_falls_in_a_pause_is_put_back(play, calendar, clock, put_back):
    calendar.at("03-20T10:00")
    play(f"referee: clock {clock} auto", "referee: pause")
    assert calendar.tick(play, "03-30T10:00") == []
    assert "already paused" in play.refused("referee: pause")
    play("arbitre : reprise")
    assert calendar.tick(play, "03-30T10:00") == ["deadline"]
    assert (play.state.turn, play.state.deadline) == (1, put_back)


@pytest.mark.parametrize(
    ("typed", "deadline", "words"),
    [
        ("2027-01-31 20:00 CET", "2027-01-31T20:00+01:00", "dimanche 31 janvier 2027 à 20 h (CET)"),
        ("2027-07-01 20h30 europe/paris", "2027-07-01T20:30+02:00", "jeudi 1er juillet 2027 à 20 h 30"),
        ("31/01/2027 à 20h heure de Montréal", "2027-01-31T20:00-05:00", "(America/Montreal)"),
        ("2027-03-28 02:30 Paris", "2027-03-28T03:30+02:00", "à 3 h 30"),
        ("2027-01-31 Paris", "2027-01-31T23:59+01:00", "à 23 h 59"),
        ("2027-01-31 20:00 UTC", "2027-01-31T20:00Z", "(UTC)"),
    ],
)
def test_a_deadline_takes_a_zone_and_is_told_in_words(typed, deadline, words):
    play = Play.example("the-ford")
    with speaking("fr"):
        assert words in play(f"arbitre : échéance {typed}").replace("\xa0", " ")
    assert play.state.deadline == deadline


def test_an_unknown_zone_is_named(play):
    assert "Did you mean “Europe/Paris”" in play.refused("referee: deadline 2027-01-31 20:00 Europe/Pari")


@pytest.mark.parametrize(
    ("old", "new", "line", "fault"),
    [
        ("Europe/Paris", "Mars", 2, "no time zone"),
        ("sunday 20:00", "sunday 25:00", 3, "no such time of day"),
        ("sunday 20:00", "sunday evening", 3, "days and the time"),
        ("sunday 20:00", "someday 20:00", 3, "days and the time"),
        ("grace_hours", "grace_hour", 5, "grace_hours"),
    ],
)
def test_a_fault_in_the_clock_has_its_line(old, new, line, fault):
    with pytest.raises(Refusal, match=f"line {setup('').count(chr(10)) + line}: .*{fault}"):
        Play(setup(CLOCK.replace(old, new)), WAR)


def test_in_operations_the_clock_answers_for_each_side_after_its_grace(calendar):
    ford = Play(setup(folder=shipped()["the-ford"]))
    assert calendar.tick(ford, "03-21T19:00") == ["go"]  # Horde has had all week
    assert calendar.tick(ford, "03-22T18:59") == []  # Garde, whom it kept waiting, has a day
    ford("Garde: move Piques to C2")
    assert calendar.tick(ford, "03-22T19:00") == ["pass"]
    ford("Garde: move Piques to D2")
    assert calendar.tick(ford, "03-22T19:01") == ["pass"]
    ford("Garde: move Piques to D1", "Garde: choose attack")
    assert calendar.tick(ford, "03-22T19:02") == ["choose", "resolve", "pass"]
    assert calendar.tick(ford, "04-13T08:00") == ["pass", "pass", "pass", "pass", "deadline"]
    assert (ford.state.turn, ford.state.deadline) == (2, "2027-04-18T20:00+02:00")
    assert {row["name"]: row["silent_turns"] for row in ford.rows("sides")} == {"Garde": 0, "Horde": 1}
    assert ford.audit().failed == 0


def test_a_side_that_comes_back_has_its_grace_again(calendar):
    ford = Play(setup(folder=shipped()["the-ford"]))
    calendar.tick(ford, "03-21T19:00")
    ford("Garde: move nothing", "Horde: play")
    assert calendar.tick(ford, "03-22T18:59") == []
    assert calendar.tick(ford, "03-22T19:00") == ["move"]


def test_a_game_on_a_table_is_never_automatic():
    with pytest.raises(Refusal, match="can't be automatic"):
        Play(setup(folder=shipped()["the-chapel"]))
    assert "can't be automatic" in Play.example("the-chapel").refused("referee: clock Paris auto")


def test_ticks_at_once_end_one_turn_and_leave_one_backup(war):
    war("order", "referee: clock every sunday 20:00 Europe/Paris auto")
    war("order", "referee: deadline 2020-01-05 20:00")

    def one_tick(_number):
        with closing(Ledger.open(war.folder)) as ledger:
            return Service(ledger).tick().backup

    with ThreadPoolExecutor(4) as pool:
        (backup,) = filter(None, pool.map(one_tick, range(4)))
    status = war.json("status")
    assert (status["turn"], status["entries"]) == (2, 5)
    assert datetime.fromisoformat(status["deadline"]) > datetime.now(UTC)
    said = war("tick").stdout
    assert said.startswith("Nothing is due before Sunday") and said.endswith(" at 20:00 (Europe/Paris).\n")
    war("restore", backup, war.folder.parent / "restored")
