"""Deadlines and the clock's settings. No order reads the time: `ledger.intake.clock` acts on it."""

from datetime import datetime, timedelta
from typing import Annotated

from pydantic import Field

from ledger import limits
from ledger.core import times
from ledger.core.act import Act
from ledger.core.model import Event, Order
from ledger.core.state import Clock, GameState
from ledger.core.times import Length, read_every
from ledger.core.zones import zone_in_words, zone_rules
from ledger.errors import Refusal
from ledger.i18n import N_, _, ngettext
from ledger.language.slots import Choice, Number
from ledger.language.time_slots import Every, When, Zone, moment_and_zone

GRACE_HOURS = 24  # K2: unless the setup or the order says otherwise
_ENOUGH_NOTICE = timedelta(hours=24)


def next_deadline(clock: Clock, now: datetime, *, is_new: bool = False) -> datetime | None:
    """K1: the first that recurs at least half the shortest gap away, or a turn's whole length.

    A third is enough when the referee has just set the clock, in a turn that was already under way.
    """
    if not clock.every:
        return None
    if isinstance(every := read_every(clock.every), Length):
        return every.after(now, clock.zone)
    notice = every.shortest_gap / (3 if is_new else 2)
    return every.first_after(now + notice - timedelta.resolution, clock.zone)


def is_short_notice(due_at: datetime, since: datetime, now: datetime) -> bool:
    """For a deadline that hasn't held `since` then: under a day is left, and under half of what was."""
    return due_at - now < min((due_at - since) / 2, _ENOUGH_NOTICE)


def due_by(turn: int, deadline: str, zone: str | None = None) -> str:
    return _(
        "Orders for turn {turn} are due by {deadline}.", turn=turn, deadline=times.in_words(deadline, zone)
    )


def at_the_deadline(state: GameState) -> str:
    if state.is_automatic:
        return _("At the deadline, battles are resolved and the turn ends by itself.")
    return _("The deadline doesn't end the turn: later orders are still taken, and marked as late.")


class DeadlineSet(Event):
    TYPE = "deadline.set"
    turn: int
    deadline: str
    zone: str | None = None

    def apply(self, state: GameState) -> None:
        state.set_deadline(self.deadline, self.zone)

    def tell(self) -> str:
        return due_by(self.turn, self.deadline, self.zone)


class Deadline(Order):
    VERB = "deadline"
    ENGLISH = ("deadline {when}", "set (the) deadline (to) {when}")
    FRENCH = ("échéance {when}", "date limite {when}")
    HELP = N_("Announce when this turn's orders are due. Later ones are taken, and marked as late.")
    EXAMPLE = "referee: deadline 2038-01-31 20:00 Europe/Paris"
    GIVEN_BY = "referee"
    when: Annotated[str, When()]

    @property
    def moment_and_zone(self) -> tuple[str, str | None]:
        return moment_and_zone(self.when)

    def decide(self, state: GameState, act: Act) -> None:
        deadline, zone = self.moment_and_zone
        act.emit(DeadlineSet(turn=state.turn, deadline=deadline, zone=zone))


class ClockSet(Event):
    TYPE = "clock.set"
    clock: Clock
    drops_deadline: bool | None = None

    def apply(self, state: GameState) -> None:
        state.set_schedule(self.clock, drops_deadline=bool(self.drops_deadline))

    def tell(self) -> str:
        return " ".join(clock_in_words(self.clock))


def clock_in_words(clock: Clock) -> list[str]:
    every, zone = clock.every and read_every(clock.every), zone_in_words(clock.zone)
    if isinstance(every, Length):
        told = [_("Each turn lasts {length} ({zone}).", length=every.in_words(), zone=zone)]
    elif every:
        told = [_("Orders are due every {when} ({zone}).", when=every.in_words(), zone=zone)]
    else:
        told = [_("The referee sets each deadline ({zone}).", zone=zone)]
    if clock.early:
        told.append(_("The turn ends as soon as everyone has passed and nothing is awaited."))
    if clock.auto:
        told.append(_("At the deadline, battles are resolved and the turn ends by itself."))
    if clock.auto and clock.grace_hours:
        told.append(
            ngettext(
                "A defender has at least {count} hour to answer.",
                "A defender has at least {count} hours to answer.",
                clock.grace_hours,
            )
        )
    return told


def check_may_be_automatic(is_possible: bool) -> None:
    if not is_possible:
        raise Refusal(_("In this game the players end each turn, so the clock can't be automatic."))


class SetClock(Order):
    VERB = "clock"
    ENGLISH = (
        "clock [every {every}] {zone} ({early}) [{auto}] [{early}] "
        "[grace {grace_hours} hours|hour|h] ({early})",
    )
    FRENCH = (
        "horloge [chaque|tous|toutes {every}] {zone} ({early}) [{auto}] [{early}] "
        "[délai (de) {grace_hours} heures|heure|h] ({early})",
    )
    HELP = N_(
        "Set the campaign's clock: its zone, when deadlines recur or how long a turn lasts, "
        "whether they end the turn, and whether it ends early once all have passed."
    )
    EXAMPLE = "referee: clock every sunday 20:00 Europe/Paris"
    GIVEN_BY = "referee"
    every: Annotated[str | None, Every()] = None
    zone: Annotated[str, Zone()]
    auto: Annotated[bool | None, Choice({True: ("auto|automatic", "automatique|auto")})] = None
    early: Annotated[bool | None, Choice({True: ("early", "fin anticipée|anticipée|anticipé")})] = None
    grace_hours: Annotated[int | None, Field(ge=0, le=limits.GRACE_HOURS), Number(0, limits.GRACE_HOURS)] = (
        None
    )

    def decide(self, state: GameState, act: Act) -> None:
        check_may_be_automatic(state.clock_may_end_turns or not (self.auto or self.early))
        clock = Clock(**{key: value for key, value in self if value is not None})
        drops = state.would_close_at_once(clock) and not _was_left_out(act, ClockSet, "drops_deadline")
        act.emit(ClockSet(clock=clock, drops_deadline=drops or None))


class ClockPaused(Event):
    TYPE = "clock.paused"

    def apply(self, state: GameState) -> None:
        state.paused_at = state.now

    def tell(self) -> str:
        return _("The clock is paused: no deadline holds until it resumes.")


class ClockResumed(Event):
    TYPE = "clock.resumed"
    deadline: str | None = None  # if the pause puts it back
    zone: str | None = None

    def apply(self, state: GameState) -> None:
        assert state.paused_at is not None
        if self.deadline:
            state.set_deadline(self.deadline, self.zone)
            state.deadline_put_back = True
        state.pauses, state.paused_at = [*state.pauses, (state.paused_at, state.now)], None

    def tell(self) -> str:
        return _("The clock runs again.")


def put_back(state: GameState, paused_at: str, resumed_at: str) -> tuple[datetime, str | None] | None:
    """The new deadline and its zone, if the old one fell in a pause, or lost most of its notice to it."""
    due_at, clock, now = state.due_at, state.schedule, times.instant(resumed_at)
    paused = times.instant(max(paused_at, state.deadline_set_at))
    if due_at is None or due_at <= paused or not is_short_notice(due_at, paused, now):
        return None
    if clock and clock.every and due_at - now >= read_every(clock.every).shortest_gap / 2:
        return None
    moment = (clock and next_deadline(clock, now)) or due_at + (now - paused)
    zone = clock.zone if clock and clock.every else state.deadline_zone
    return moment.astimezone(zone_rules(zone)) if zone else moment, zone


def _was_left_out(act: Act, event: type[Event], field: str) -> bool:
    """Whether this is the audit of an entry that records no such outcome, as older ones never do."""
    return (ahead := act.ahead()) is not None and field not in ahead.next(event)


class Pause(Order):
    VERB = "pause"
    ENGLISH = ("pause (the) (clock)",)
    FRENCH = ("pause", "suspend|suspends|suspendre (l') (horloge)")
    HELP = N_("Stop the clock, as for a holiday. Orders are still taken.")
    EXAMPLE = "referee: pause"
    MAY_COME_AGAIN = True
    GIVEN_BY = "referee"

    def decide(self, state: GameState, act: Act) -> None:
        if state.paused_at:
            raise Refusal(_("The clock is already paused."))
        act.emit(ClockPaused())


class Resume(Order):
    VERB = "resume"
    ENGLISH = ("resume (the) (clock)",)
    FRENCH = ("reprise", "reprend|reprends|reprendre|relance|relancer (l') (horloge)")
    HELP = N_("Start the clock again. A deadline that fell during the pause is put back.")
    EXAMPLE = "referee: resume"
    MAY_COME_AGAIN = True
    GIVEN_BY = "referee"

    def decide(self, state: GameState, act: Act) -> None:
        if not state.paused_at:
            raise Refusal(_("The clock is not paused."))
        moved = put_back(state, state.paused_at, state.now)
        if moved and not _was_left_out(act, ClockResumed, "deadline"):
            act.emit(ClockResumed(deadline=times.stored(moved[0], None), zone=moved[1]))
        else:
            act.emit(ClockResumed())
