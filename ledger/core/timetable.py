"""When the clock will take each step towards the end of the turn, and the same in words (K2)."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import NamedTuple

from ledger.core import entry, times
from ledger.core.deadlines import ClockPaused, Deadline, due_by, is_short_notice
from ledger.core.engine import Game
from ledger.core.ruleset import Closing
from ledger.core.zones import zone_rules
from ledger.i18n import _, listing
from ledger.names import REFEREE

# Where players answer each other in turn, one who always answers at the last minute could go on for ever.
_GRACES_OF_OVERTIME = 2


class Step(NamedTuple):
    closing: Closing
    at: datetime


@dataclass
class Timetable:
    game: Game  # as the public knows it
    entry_at: Callable[[int], entry.Entry]

    def time_of(self, n: int) -> datetime:
        return times.instant(self.entry_at(n).at)

    def early_step(self) -> Closing | None:
        """What needs no deadline: doing without a vacant seat (K14), or closing when all have passed (K6)."""
        rules, state = self.game.rules, self.game.state
        clock, active = state.schedule, set(state.active_players())
        if not (clock and active and (clock.early or (clock.auto and state.vacant))):
            return None
        steps = rules.closing(state)
        if unattended := next((step for step in steps if step.is_for_vacant_seat), None):
            return unattended
        if not (steps and clock.early and state.referee_ends_turns and active <= self.passed()):
            return None
        # The clock gives what the referee owes, but ends no turn before a ruling.
        may_owe = [] if steps[0].order.VERB == "end turn" else [REFEREE]
        return steps[0] if all(owed.actor in may_owe for owed in rules.owed_now(state)) else None

    def passed(self) -> set[str]:
        """Who has passed since the last other order, or void. The setting of a deadline is none."""
        players = set()
        for n in range(self.game.n, self.game.state.turn_began_in, -1):
            given = self.entry_at(n)
            if given.order["verb"] == "pass":
                players.add(given.absent or given.actor)
            elif given.order["verb"] != Deadline.VERB:
                break
        return players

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
        if self.early_step():
            return True
        if closes_at and (closed_at is None or closes_at < closed_at):
            return closes_at <= now or is_short_notice(closes_at, self.time_of(first_voided), now)
        return any(step.at <= now for step in self.steps)

    def in_words(self, player: str | None = None) -> list[str]:
        """The pause or the deadline, and the graces that are running."""
        state, now = self.game.state, entry.now()
        if state.paused_at and not state.ended:
            return [ClockPaused().tell()]
        if not state.deadline:
            return self._passes_in_words()
        told = (passed_on if state.is_overdue(now) else due_by)(
            state.turn, state.deadline, state.deadline_zone
        )
        return [
            told,
            *(self._until(step) for step in self.graces(player) if step.at > times.instant(now)),
            *self._passes_in_words(),
        ]

    def due_from(self, player: str) -> datetime | None:
        """The end of the grace that they are in, or else the deadline. In the campaign's zone."""
        state, now = self.game.state, times.instant(entry.now())
        if state.ended or state.paused_at or not (state.deadline and state.due_at):
            return None
        graces = (step.at for step in self.graces(player) if step.at > now >= state.due_at)
        return self._in_its_zone(min(graces, default=state.due_at))[0]

    def moment_in_words(self, moment: datetime) -> str:
        moment, zone = self._in_its_zone(moment)
        return times.in_words(times.stored(moment, None), zone)

    def _in_its_zone(self, moment: datetime) -> tuple[datetime, str | None]:
        state = self.game.state
        zone = state.deadline_zone or (state.schedule.zone if state.schedule else None)
        return moment.astimezone(zone_rules(zone)) if zone else moment, zone

    def _passes_in_words(self) -> list[str]:
        state = self.game.state
        if state.ended or not (state.referee_ends_turns and state.schedule and state.schedule.early):
            return []
        told, passed = (
            [_("The turn ends as soon as everyone has passed and nothing is awaited.")],
            self.passed(),
        )
        if passed and (others := [player for player in state.active_players() if player not in passed]):
            told.append(_("Yet to pass: {players}.", players=listing(others)))
        return told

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
        ends = self.after(self.time_of(closing.asked_in), grace)
        if late_since := state.late_since.get(closing.player):
            ends = min(ends, self.after(self.time_of(late_since), grace * _GRACES_OF_OVERTIME))
        return max(ends, deadline)

    def after(self, start: datetime, length: timedelta) -> datetime:
        """So long after a moment, on a clock that stands still in a pause."""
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
