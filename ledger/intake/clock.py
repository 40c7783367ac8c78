"""What the clock has due: the referee's orders that a deadline calls for. Time arrives as input."""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import NamedTuple

from ledger.campaign import Ledger
from ledger.core import times
from ledger.core.act import Command
from ledger.core.deadlines import Deadline
from ledger.core.engine import Game
from ledger.core.entry import read_entry
from ledger.core.model import Order
from ledger.core.state import GameState
from ledger.core.zones import zone_rules
from ledger.errors import Refusal, Unavailable
from ledger.intake.submission import Outcome
from ledger.names import REFEREE

TimeOf = Callable[[int], datetime]  # when an entry was written


class Due(NamedTuple):
    order: Order | None = None
    next_at: datetime | None = None  # with no order: when something may next be due
    absent: str | None = None  # the player for whom the order is given


class Tick(NamedTuple):
    outcome: Outcome  # with a refusal, if the rules stopped the clock
    ended_turn: int | None
    next_at: datetime | None


def tick(ledger: Ledger, now: datetime) -> Tick:
    """Each order is chosen on the state that it is decided on, so ticks may repeat and overlap."""

    def due_in(game: Game) -> Due:
        return due(game, now, lambda n: times.instant(read_entry(ledger.store.newest(n).line).at))

    def command(game: Game) -> Command | None:
        order, _next_at, absent = due_in(game)
        return Command(REFEREE, order, absent=absent) if order else None

    done, ended_turn = Outcome(), None
    while (pending := due_in(ledger.public_game())).order:
        try:
            records = ledger.give(command).records
        except Unavailable:
            raise
        except Refusal as refusal:
            done.refusal = refusal
            break
        done.records += records
        for record in records:
            if (turn := read_entry(record.line).turn) < ledger.public_game(record.n).state.turn:
                ended_turn = turn
    return Tick(done, ended_turn, pending.next_at)


def due(game: Game, now: datetime, time_of: TimeOf) -> Due:
    state, clock = game.state, game.state.schedule
    if state.ended or state.paused_in:
        return Due()
    if state.deadline is None:
        return _next_deadline(state, now)
    deadline = times.instant(state.deadline, clock.zone if clock else None)
    pauses = [(time_of(paused), time_of(resumed)) for paused, resumed in state.pauses]
    for paused, resumed in pauses:
        if paused < deadline <= resumed:
            return _next_deadline(state, now, or_else=deadline + (resumed - paused))
    if now < deadline:
        return Due(next_at=deadline)
    if not (clock and clock.auto):
        return Due()
    graces = []
    for order, asked_in, absent in game.rules.closing(state):
        ends = time_of(asked_in) + timedelta(hours=clock.grace_hours) if asked_in else now
        if ends <= now or not clock.grace_hours:
            return Due(order, absent=absent)
        graces.append(ends)
    return Due(next_at=min(graces, default=None))


def _next_deadline(state: GameState, now: datetime, or_else: datetime | None = None) -> Due:
    if state.schedule and state.schedule.every:
        zone: str | None = state.schedule.zone
        moment = times.Recurrence.read(state.schedule.every).first_after(now, state.schedule.zone)
    elif or_else:
        zone = state.deadline_zone
        moment = or_else.astimezone(zone_rules(zone)) if zone else or_else
    else:
        return Due()
    return Due(Deadline(when=times.stored(moment, zone)))
