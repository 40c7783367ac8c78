"""What the clock has due: the referee's orders that a deadline calls for. Time arrives as input."""

from datetime import datetime
from typing import NamedTuple

from ledger.campaign import Ledger
from ledger.core import times
from ledger.core.act import Command
from ledger.core.deadlines import Deadline, next_deadline, put_back
from ledger.core.engine import Game
from ledger.core.timetable import Timetable
from ledger.errors import Refusal, Unavailable
from ledger.intake.message import Outcome
from ledger.intake.waiting_posts import wait_for_posts
from ledger.names import REFEREE


class Due(NamedTuple):
    command: Command | None = None
    next_at: datetime | None = None  # with no command: when something may next be due


class Tick(NamedTuple):
    outcome: Outcome  # with a refusal, if the rules stopped the clock
    next_at: datetime | None


def tick(ledger: Ledger, now: datetime) -> Tick:
    """Each order is chosen on the state that it is decided on, so ticks may repeat and overlap."""

    def next_step(game: Game) -> Due:
        timetable = ledger.timetable(game)
        wait = wait_for_posts(ledger.store, timetable, now)
        return Due(next_at=wait.until) if wait else due(timetable, now)

    done = Outcome()
    while (pending := next_step(ledger.public_game())).command:
        try:
            done.records += ledger.give(lambda game: next_step(game).command).all_records
        except Unavailable:
            raise
        except Refusal as refusal:
            done.refusal = refusal
            break
    return Tick(done, pending.next_at)


def due(timetable: Timetable, now: datetime) -> Due:
    state, clock = timetable.game.state, timetable.game.state.schedule
    if state.ended or state.paused_at:
        return Due()
    if step := timetable.early_step():
        return Due(Command(REFEREE, step.order, absent=step.absent))
    if (due_at := state.due_at) is None:
        moment = clock and next_deadline(clock, now, is_new=state.schedule_is_new)
        return _setting(moment, clock.zone) if clock and moment else Due()
    for paused, resumed in state.pauses:  # whose end, in an older entry, recorded no new deadline
        if due_at <= times.instant(resumed) and (moved := put_back(state, paused, resumed)):
            return _setting(*moved)
    if now < due_at:
        return _setting(due_at, state.deadline_zone) if state.deadline_put_back else Due(next_at=due_at)
    for closing, at in timetable.steps:
        if at <= now:
            return Due(Command(REFEREE, closing.order, absent=closing.absent))
    return Due(next_at=min((step.at for step in timetable.steps), default=None))


def _setting(deadline: datetime, zone: str | None) -> Due:
    return Due(Command(REFEREE, Deadline(when=times.stored(deadline, zone))))
