from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime

import pytest

from campaigns import shipped
from commands.service import Service
from ledger import Ledger, Refusal, speaking
from ledger.core.act import Command
from ledger.core.deadlines import SetClock
from ledger.core.entry import Record
from ledger.intake.message import Terms
from ledger.intake.seats import seat_of
from ledger.options.offering import offers
from ledger.rules.nations.battle.attack import Attack
from tests.support import Play

WAR = shipped()["first-war"]
CLOCK = '[clock]\nzone = "Europe/Paris"\nevery = "sunday 20:00"\nauto = true\ngrace_hours = 24\n'
ATTACK = "Bahamut: attack 8 with 6 elite"


def setup(more=CLOCK, folder=WAR):
    return (folder / "campaign.toml").read_text(encoding="utf-8") + more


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
def test_a_deadline_takes_a_zone_and_is_told_in_words(typed, deadline, words, calendar):
    calendar.at("01-01T00:00")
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
    war("order", "referee: deadline 2020-01-05 20:00 anyway")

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


def test_k1_a_turn_that_is_ended_just_before_a_deadline_gets_the_next(play, calendar):
    calendar.at("03-21T18:30")
    play("referee: end turn")
    assert calendar.tick(play, "03-21T18:30") == ["deadline"]
    assert calendar.tick(play, "03-21T19:00") == []
    assert play.state.deadline == "2027-03-28T20:00+02:00"


@pytest.mark.parametrize(
    ("every", "opened", "deadline"),
    [
        ("sunday 20:00", "03-18T07:00", "03-21"),
        ("sunday 20:00", "03-18T07:01", "03-28"),
        ("monday and saturday 20:00", "03-19T19:00", "03-20"),
        ("monday and saturday 20:00", "03-19T19:01", "03-22"),
        ("day 20:00", "03-19T07:01", "03-20"),
    ],
)
def test_k1_the_first_turn_has_half_the_shortest_gap(calendar, every, opened, deadline):
    calendar.at(opened)
    assert Play(setup(CLOCK.replace("sunday 20:00", every)), WAR).state.deadline[5:10] == deadline


@pytest.mark.parametrize(("given", "deadline"), [("03-15T09:00", "03-15"), ("03-15T12:01", "03-16")])
def test_a_clock_set_in_a_running_turn_gives_it_a_third_of_the_gap(calendar, given, deadline):
    calendar.at(given)
    play = Play.example("first-war")
    play("referee: clock every day 20:00 UTC auto")
    calendar.tick(play, given)
    assert play.state.deadline[5:10] == deadline


def test_k2_the_grace_is_a_day_unless_it_is_given(calendar):
    play = Play(setup(CLOCK.replace("grace_hours = 24\n", "")), WAR)
    assert play.state.schedule.grace_hours == 24
    for words, hours in (("grace 0 hours", 0), ("", 24)):
        play(f"referee: clock Paris auto {words}")
        assert play.state.schedule.grace_hours == hours
    assert play.audit().failed == 0


def test_k2_setting_the_clock_again_cuts_no_running_grace_unasked(calendar):
    play = Play(setup(CLOCK.replace("= 24", "= 72")), WAR)
    calendar.at("03-21T18:00")
    play(ATTACK)
    calendar.at("03-23T10:00")
    play("referee: clock every saturday 20:00 Paris auto")
    assert calendar.tick(play, "03-24T17:59") == []
    (warning,) = play.ledger.order("referee: clock Paris auto grace 2 hours").warnings
    assert "the clock will end the turn" in warning.text
    assert calendar.tick(play, "03-24T17:59") == ["resolve", "end turn"]


def test_a_stored_clock_order_without_a_grace_keeps_its_meaning(play):
    game = play.ledger.game()
    line, _act = game.take(Command("referee", SetClock(zone="UTC", auto=True)))
    play.ledger.store.append([Record(game.n, line)])
    assert (play.state.schedule.grace_hours, play.audit().failed) == (0, 0)


def test_k2_the_grace_stands_still_in_a_pause(play, calendar):
    calendar.at("03-21T18:00")
    play(ATTACK)
    for moment, order in (("21T20:00", "pause"), ("23T20:00", "resume"), ("23T21:00", "pause")):
        calendar.at(f"03-{moment}")
        play(f"referee: {order}")
    calendar.at("03-25T10:00")
    play("referee: resume")
    assert play.ledger.timetable(play.ledger.public_game()).in_words() == [
        "The deadline for turn 1 passed on Sunday 21 March 2027 at 20:00 (Europe/Paris).",
        "Souricette has until Friday 26 March 2027 at 08:00 (Europe/Paris) to answer at 8.",
    ]
    assert calendar.tick(play, "03-26T06:59") == []
    assert calendar.tick(play, "03-26T07:00") == ["resolve", "end turn", "deadline"]


@pytest.mark.parametrize(
    ("paused", "resumed", "deadline"),
    [
        ("03-16T10:00", "03-21T18:55", "03-28"),
        ("03-16T10:00", "03-20T19:00", "03-21"),
        ("03-21T10:00", "03-21T11:00", "03-21"),
        ("03-20T10:00", "03-28T17:55", "04-04"),
    ],
)
def test_a_pause_leaves_no_deadline_without_notice(play, calendar, paused, resumed, deadline):
    calendar.at(paused)
    play("referee: pause")
    calendar.at(resumed)
    warnings = play.ledger.order("referee: resume").warnings
    assert play.state.deadline[5:10] == deadline
    assert len(warnings) == (deadline != "03-21")
    play(ATTACK)
    assert play.rows("late_orders") == []


def test_a_deadline_that_is_set_in_a_pause_stays(play, calendar):
    play("referee: pause")
    calendar.at("03-25T10:00")
    play("referee: deadline 2027-03-25 14:00", "referee: resume")
    assert play.state.deadline == "2027-03-25T14:00+01:00"


@pytest.mark.parametrize("rules", ["", "[house_rules]\nsealed_attacks = true\n"])
def test_k3_no_attack_holds_a_turn_open(calendar, rules):
    play = Play(setup(CLOCK + rules), WAR)
    calendar.at("03-21T19:00")
    assert "no new attack" in play.refused(ATTACK, "K3")
    play.refused(f"{ATTACK} anyway", "K3")
    assert not any(
        getattr(each, "phrase", None) is Attack for each in offers(seat_of(play.ledger, "Bahamut"))
    )
    play("Bahamut: pay Souricette 1")
    play.ledger.submit(ATTACK, Terms(allow_late=True))
    assert play.audit().failed == 0


def test_k3_without_auto_a_late_attack_is_taken(calendar):
    play = Play(setup(CLOCK.replace("true", "false")), WAR)
    calendar.at("03-22T10:00")
    play(ATTACK)
    assert len(play.rows("late_orders")) == 1


def test_a_side_that_always_answers_at_the_last_minute_cannot_hold_a_day_open(calendar):
    ford = Play(setup(folder=shipped()["the-ford"]))
    calendar.tick(ford, "03-21T19:00")
    for moment in ("03-22T18:00", "03-23T17:00", "03-24T16:00"):
        calendar.tick(ford, moment)
        ford("Garde: move nothing")
        calendar.tick(ford, moment)
    assert calendar.tick(ford, "03-24T17:59") == []
    assert calendar.tick(ford, "03-25T18:00")[-1] == "deadline"


def test_k4_a_deadline_in_the_past_needs_anyway(play, calendar):
    assert "already passed" in play.refused("referee: deadline 2026-03-21 20:00", "K4")
    (warning,) = play.ledger.order("referee: deadline 2026-03-21 20:00 anyway").warnings
    assert "the clock will end the turn" in warning.text


@pytest.mark.parametrize(("every", "verbs"), [("", []), ("every sunday 20:00", ["deadline"])])
@pytest.mark.parametrize("before", [[], ["referee: pause"]])
def test_k4_turning_auto_on_drops_a_deadline_that_has_passed(calendar, every, verbs, before):
    play = Play(setup(CLOCK.replace("true", "false")), WAR)
    calendar.at("03-28T17:55")
    play("Bahamut: pass", *before)
    (warning,) = play.ledger.order(f"referee: clock {every} Paris auto").warnings
    assert "is dropped" in warning.text and play.state.deadline is None
    if before:
        play("referee: resume")
    assert calendar.tick(play, "03-28T17:55") == verbs
    assert calendar.tick(play, "03-28T18:00") == []


def test_k4_so_does_a_revision(war, calendar, tmp_path):
    war("order", "referee: deadline 2027-03-16 20:00")
    calendar.at("03-17T10:00")
    (tmp_path / "clock.toml").write_text('[clock]\nzone = "Paris"\nauto = true')
    assert "is dropped" in war("revise", tmp_path / "clock.toml", "--because", "easier", "--yes").output
    assert war.json("tick")["entries"] == []


def test_the_next_tick_makes_the_backup_that_a_killed_one_owed(war, calendar):
    war("submit", "-", stdin="referee: clock every sunday 20:00 Paris auto\nreferee: end turn")
    backup = war.json("tick")["backup"]
    assert "turn-1-" in backup and war.json("tick")["backup"] is None
    war("restore", backup, war.folder.parent / "restored")


def test_a_deadline_that_has_passed_is_told_as_past(war, calendar):
    war("order", "referee: deadline 2027-03-16 20:00")
    for moment, words in (("03-16T19:59", "are due by Tuesday"), ("03-16T20:00", "passed on Tuesday")):
        calendar.at(moment)
        assert words in war("status").stdout and words in war("report").stdout
