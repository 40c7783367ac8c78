"""No turn is cut short, held open or ended by surprise, whatever the schedule, pauses, outages and orders."""

import random
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest

from campaigns import shipped
from ledger import Refusal
from ledger.core.entry import read_entry
from ledger.errors import TooLate
from ledger.intake.clock import tick
from tests.support import Play

DAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
ZONES = ["Europe/Paris", "America/Montreal", "Australia/Lord_Howe", "UTC"]
WAITS = [0, 1, 5, 59, 60, 300, 720, 1380, 1440, 2880, 6000, 30_000]  # minutes: the long ones are outages
HOUR, NEVER = timedelta(hours=1), datetime.max.replace(tzinfo=UTC)


class Campaign:
    """Plays at random, and keeps its own account of what the players were promised."""

    def __init__(self, seed, calendar):
        self.random, self.calendar = random.Random(seed), calendar
        self.now, self.is_paused = datetime(2027, 3, 1, tzinfo=UTC), False
        self.running = timedelta()  # time, without the pauses
        self.asked = {}  # when each unanswered attack was made public, in running time
        self.wait()
        folder = shipped()["first-war"]
        rules = f"[house_rules]\nsealed_attacks = {str(seed % 3 == 0).lower()}\n"
        self.play = Play((folder / "campaign.toml").read_text(encoding="utf-8") + rules, folder)
        self.ended = 0
        self.set_clock()

    @property
    def deadline(self):
        deadline = self.play.state.deadline
        return datetime.fromisoformat(deadline) if deadline else NEVER

    @property
    def is_closing(self):
        return self.auto and not self.is_paused and self.deadline <= self.now

    def wait(self):
        length = timedelta(minutes=self.random.choice(WAITS))
        self.now += length
        self.running += length * (not self.is_paused)
        self.calendar.now = f"{self.now:%Y-%m-%dT%H:%M:%SZ}"

    def give(self, order):
        lines = self.play.ledger.order(order).lines
        self.note_attacks(lines)

    def note_attacks(self, lines):
        for event in (event for line in lines for event in read_entry(line).events):
            if event["type"] == "attack.declared":
                self.asked[event["cell"]] = self.running

    def set_clock(self):
        was_closing = self.play.state.is_automatic and self.deadline <= self.now
        self.days = sorted(self.random.sample(range(7), self.random.choice([0, 1, 1, 2, 3, 7])))
        self.zone, self.hour = self.random.choice(ZONES), self.random.randrange(4, 24)
        self.auto, grace = self.random.random() < 0.85, self.random.choice([None, 0, 2, 48])
        self.grace, self.is_new = HOUR * (24 if grace is None else grace), True
        every = f"every {', '.join(DAYS[day] for day in self.days)} {self.hour}:00" * bool(self.days)
        self.give(
            f"referee: clock {every} {self.zone} {'auto' * self.auto} "
            + f"grace {grace} h" * (grace is not None)
        )
        assert was_closing or not self.is_closing

    def set_deadline(self):
        moment = self.now + HOUR * self.random.randint(-50, 150)
        with suppress(Refusal):
            self.give(f"referee: deadline {moment:%Y-%m-%d %H:%M} UTC")
            assert moment > self.now

    def pause_or_resume(self):
        if self.is_paused:
            self.give("referee: resume")
            self.is_paused = False
            assert self.deadline > self.now or self.deadline <= self.paused_at
        else:
            self.give("referee: pause")
            self.is_paused, self.paused_at = True, self.now

    def attack(self):
        is_closing = self.is_closing
        try:
            self.give(f"Bahamut: attack {self.random.choice(['8', 'A', 'C8'])} with 1 basic")
        except Refusal as refusal:
            assert isinstance(refusal, TooLate) == is_closing
        else:
            assert not is_closing

    def answer(self):
        for cell in list(self.play.state.battles)[:1]:
            with suppress(Refusal):
                self.give(f"Souricette: defend {cell}")

    def end_by_hand(self):
        with suppress(Refusal):
            self.give("referee: end turn")

    def tick(self):
        turn, was_closing, had_deadline = self.play.state.turn, self.is_closing, self.deadline != NEVER
        answered = {cell for cell, battle in self.play.state.battles.items() if battle.engaged}
        outcome = tick(self.play.ledger, self.now).outcome
        assert outcome.refusal is None
        for line in outcome.lines:
            order = read_entry(line).order
            assert order["verb"] == "deadline" or was_closing
            if order["verb"] == "resolve" and order["cell"] not in answered:
                assert self.running - self.asked[order["cell"]] >= self.grace
            answered.discard(order.get("cell"))
            self.note_attacks([line])
        state = self.play.state
        assert state.turn in (turn, turn + 1)
        self.ended += state.turn - turn
        if self.is_closing:
            assert state.battles and all(
                self.running - self.asked[cell] < self.grace for cell in state.battles
            )
        elif self.days and not self.is_paused and (state.turn > turn or not had_deadline):
            self.check_new_deadline(may_be_nearer=self.is_new and state.turn == turn)
            self.is_new = False
        assert tick(self.play.ledger, self.now).outcome.records == []

    def check_new_deadline(self, may_be_nearer):
        today = self.now.astimezone(ZoneInfo(self.zone)).replace(hour=self.hour, minute=0)
        times = [at for at in (today + timedelta(days) for days in range(22)) if at.weekday() in self.days]
        gap = min(later - at for at, later in pairwise(times))
        firsts = [
            next(at for at in times if at.astimezone(UTC) - self.now >= gap / share) for share in (2, 3)
        ]
        assert self.deadline in firsts[: 1 + may_be_nearer]


@pytest.mark.parametrize("seed", range(18))
def test_a_random_campaign_keeps_its_times(seed, calendar):
    campaign = Campaign(seed, calendar)
    weights = {
        "wait": 12,
        "tick": 14,
        "attack": 6,
        "answer": 1,
        "end_by_hand": 1,
        "set_deadline": 2,
        "set_clock": 1,
    }
    for steps in range(1000):
        if steps >= 120 and campaign.ended:
            break
        pausing = {"pause_or_resume": 8 if campaign.is_paused else 2}
        (step,) = campaign.random.choices([*weights, *pausing], [*weights.values(), *pausing.values()])
        getattr(campaign, step)()
    assert campaign.ended and campaign.play.audit().failed == 0
