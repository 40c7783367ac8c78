"""K4: a running desk or site ends no turn by surprise."""

from contextlib import closing

import pytest

from commands.news.outbox import Channel, Outbox
from commands.service import Service
from commands.ticking import RunningClock, ticking
from ledger import Ledger, Refusal

ATTACK = "Bahamut: attack 8 with 6 elite"


@pytest.fixture
def war(calendar, war):
    war("submit", "-", stdin="referee: clock every sunday 20:00 UTC auto\nreferee: deadline 2027-03-21 20:00")
    return war


@pytest.fixture
def service(war):
    with closing(Ledger.open(war.folder)) as ledger:
        yield Service(ledger)


def test_a_desk_that_starts_late_takes_the_posts_and_then_asks(war, calendar, open_desk):
    calendar.at("03-22T08:00")
    desk = open_desk()
    page = desk.get("./")
    assert "the desk was not running" in page and "passed on Sunday 21 March" in page and "due by" not in page
    desk.paste("We attack cell 8 with six elites.", "Bahamut")
    assert "no new attack" in desk.record()
    assert "It is recorded, as entry" in desk.record(allow_late="yes")
    desk.order("Souricette: defend 8")
    assert war.json("status")["turn"] == 1
    assert "backed up" in desk.send("tick")
    assert war.json("status")["turn"] == 2 and 'id="hold"' not in desk.html


def test_a_new_deadline_answers_the_question(war, calendar, open_desk):
    calendar.at("03-22T08:00")
    desk = open_desk()
    desk.get("clock")
    assert "ends by itself" in desk.send("deadline", when="2027-03-23T20:00", zone="UTC")
    desk.send("confirm")
    assert 'id="hold"' not in desk.html and war.json("status")["clock_waits"] is None


def test_a_deadline_that_ends_nothing_says_so(war, open_desk):
    war("order", "referee: clock UTC")
    desk = open_desk()
    assert "doesn't end the turn" in desk.get("clock")
    assert "doesn't end the turn" in desk.send("deadline", when="2027-03-23T20:00", zone="UTC")


@pytest.mark.parametrize(
    ("on_a_desk", "awake_at", "turn"), [(True, "21T19:59", 2), (True, "21T12:00", 1), (False, "21T12:00", 2)]
)
def test_a_desk_that_slept_over_the_deadline_asks_too(service, calendar, on_a_desk, awake_at, turn):
    calendar.at(f"03-{awake_at}")
    clock = RunningClock(service, on_a_desk)
    calendar.at("03-21T20:00")
    clock.tick()
    assert service.public_game().state.turn == turn


def test_the_clock_does_not_undo_a_void(war, service, calendar):
    war("order", "referee: deadline 2027-03-28 20:00")
    calendar.at("03-22T08:00")
    assert "would close the turn" in war("void", "--because", "a slip").stderr
    with pytest.raises(Refusal, match="campaign tick"):
        RunningClock(service, on_a_desk=False).tick()
    assert war.json("status")["turn"] == 1
    war("tick")
    assert war.json("status")["turn"] == 2


def test_a_restored_campaign_waits_with_its_news_until_it_is_started(war, service, calendar, tmp_path):
    seen = service.ledger.head()
    war("order", ATTACK)
    Outbox(service.ledger).add("unused://", "Souricette", Channel("Test", "text", 2000), seen)
    war("backup", tmp_path / "war.backup")
    head, restored = service.ledger.head(), type(war)(tmp_path / "restored")
    calendar.at("04-20T08:00")
    told = war("restore", tmp_path / "war.backup", restored.folder, "--links-from", war.folder).stderr
    assert "wait to be started" in told
    with closing(Ledger.open(restored.folder)) as ledger:
        before, troubles = Outbox(ledger).addresses(), []
        with ticking(Service(ledger, troubles.append)):
            pass
        assert (ledger.head(), Outbox(ledger).addresses()) == (head, before)
        Outbox(ledger).remove(*before)
    assert restored.json("status")["clock_waits"] == "restored"
    restored("tick")
    status = restored.json("status")
    assert (status["turn"], status["clock_waits"]) == (2, None)


def test_the_command_line_says_how_to_let_an_attack_in(war, calendar):
    calendar.at("03-21T20:00")
    assert "--allow-late" in war("order", ATTACK, status=1).stderr
    war("submit", "-", "--allow-late", stdin=ATTACK)


@pytest.mark.parametrize("undone", ["deadline 2027-03-28 20:00", "pause", "clock UTC"])
@pytest.mark.parametrize(
    ("given", "voided", "waits"),
    [("16T10:00", "21T19:55", True), ("16T10:00", "20T19:00", False), ("21T15:00", "21T15:05", False)],
)
def test_a_void_brings_back_no_deadline_without_notice(war, service, calendar, undone, given, voided, waits):
    calendar.at(f"03-{given}")
    war("order", f"referee: {undone}")
    calendar.at(f"03-{voided}")
    assert ("would close the turn" in war("void", "--because", "a slip").stderr) == waits
    calendar.at("03-21T20:00")
    assert bool(service.hold()) == waits
    war("order", "referee: deadline 2027-03-21 22:00")
    assert service.hold() is None
