"""When the clock will take each step towards the end of the turn, and the same in words (K2)."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import NamedTuple

from ledger.core import entry, times
from ledger.core.deadlines import ClockPaused, due_by, is_short_notice
from ledger.core.engine import Game
from ledger.core.ruleset import Closing
from ledger.core.zones import zone_rules
from ledger.i18n import _

# Where players answer each other in turn, one who always answers at the last minute could go on for ever.
_GRACES_OF_OVERTIME = 2


class Step(NamedTuple):
    closing: Closing
    at: datetime


@dataclass
class Timetable:
    game: Game  # as the public knows it
    time_of: Callable[[int], datetime]  # when an entry was written

    @cached_property
    def steps(self) -> list[Step]:
        """What an automatic clock does next, unless someone answers first."""
        state = self.game.state
        if not (due_at := state.closes_at):
            return []
        return [Step(closing, self._due_at(closing, due_at)) for closing in self.game.rules.closing(state)]

    def graces(self, player: str | None = None) -> list[Step]:
        """The answers that are waited for beyond the deadline: everyone's, or one player's."""
        due_at = self.game.state.due_at
        return [step for step in self.steps if step.at != due_at and player in (None, step.closing.player)]

    def is_sudden(self, now: datetime, closed_at: datetime | None, first_voided: int) -> bool:
        """K4, after a void: whether a step is due at once, or an earlier deadline is back without notice."""
        closes_at = self.game.state.closes_at
        if closes_at and (closed_at is None or closes_at < closed_at):
            return closes_at <= now or is_short_notice(closes_at, self.time_of(first_voided), now)
        return any(step.at <= now for step in self.steps)

    def in_words(self, player: str | None = None) -> list[str]:
        """The pause or the deadline, and the graces that are running."""
        state, now = self.game.state, entry.now()
        if state.paused_at and not state.ended:
            return [ClockPaused().tell()]
        if not state.deadline:
            return []
        told = (passed_on if state.is_overdue(now) else due_by)(
            state.turn, state.deadline, state.deadline_zone
        )
        return [told, *(self._until(step) for step in self.graces(player) if step.at > times.instant(now))]

    def moment_in_words(self, moment: datetime) -> str:
        state = self.game.state
        zone = state.deadline_zone or (state.schedule.zone if state.schedule else None)
        return times.in_words(
            times.stored(moment.astimezone(zone_rules(zone)) if zone else moment, None), zone
        )

    def _until(self, step: Step) -> str:
        player, cell, time = step.closing.player, step.closing.cell, self.moment_in_words(step.at)
        if cell:
            return _("{player} has until {time} to answer at {cell}.", player=player, time=time, cell=cell)
        return _("{player} has until {time} to answer.", player=player, time=time)

    def _due_at(self, closing: Closing, deadline: datetime) -> datetime:
        state = self.game.state
        grace = timedelta(hours=state.schedule.grace_hours if state.schedule else 0)
        if not (closing.asked_in and grace):
            return deadline
        ends = self._after(closing.asked_in, grace)
        if late_since := state.late_since.get(closing.player):
            ends = min(ends, self._after(late_since, grace * _GRACES_OF_OVERTIME))
        return max(ends, deadline)

    def _after(self, n: int, length: timedelta) -> datetime:
        """So long after an entry, on a clock that stands still in a pause."""
        start = self.time_of(n)
        end = start + length
        for pause in self.game.state.pauses:
            paused, resumed = (max(times.instant(moment), start) for moment in pause)
            if paused < end:
                end += resumed - paused
        return end


def passed_on(turn: int, deadline: str, zone: str | None) -> str:
    return _(
        "The deadline for turn {turn} passed on {deadline}.",
        turn=turn,
        deadline=times.in_words(deadline, zone),
    )
