"""Deadlines and the clock's settings. No order reads the time: `ledger.intake.clock` acts on it."""

from typing import Annotated

from pydantic import Field

from ledger import limits
from ledger.core import times
from ledger.core.act import Act
from ledger.core.model import Event, Order
from ledger.core.state import Clock, GameState
from ledger.core.times import Recurrence
from ledger.core.zones import zone_in_words
from ledger.errors import Refusal
from ledger.i18n import N_, _, ngettext
from ledger.language.slots import Choice, Number
from ledger.language.time_slots import Every, When, Zone, moment_and_zone


def due_by(turn: int, deadline: str, zone: str | None = None) -> str:
    return _(
        "Orders for turn {turn} are due by {deadline}.", turn=turn, deadline=times.in_words(deadline, zone)
    )


class DeadlineSet(Event):
    TYPE = "deadline.set"
    turn: int
    deadline: str
    zone: str | None = None

    def apply(self, state: GameState) -> None:
        state.deadline, state.deadline_zone, state.pauses = self.deadline, self.zone, []

    def tell(self) -> str:
        return due_by(self.turn, self.deadline, self.zone)


class Deadline(Order):
    VERB = "deadline"
    ENGLISH = ("deadline {when}", "set (the) deadline (to) {when}")
    FRENCH = ("échéance {when}", "date limite {when}")
    HELP = N_("Announce when this turn's orders are due. Later ones are taken, and marked as late.")
    EXAMPLE = "referee: deadline 2027-01-31 20:00 Europe/Paris"
    GIVEN_BY = "referee"
    when: Annotated[str, When()]

    def decide(self, state: GameState, act: Act) -> None:
        deadline, zone = moment_and_zone(self.when)
        act.emit(DeadlineSet(turn=state.turn, deadline=deadline, zone=zone))


class ClockSet(Event):
    TYPE = "clock.set"
    clock: Clock

    def apply(self, state: GameState) -> None:
        state.schedule = self.clock

    def tell(self) -> str:
        return " ".join(clock_in_words(self.clock))


def clock_in_words(clock: Clock) -> list[str]:
    every = clock.every and Recurrence.read(clock.every).in_words()
    told = [
        _("Orders are due every {when} ({zone}).", when=every, zone=zone_in_words(clock.zone))
        if every
        else _("The referee sets each deadline ({zone}).", zone=zone_in_words(clock.zone))
    ]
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
    ENGLISH = ("clock [every {every}] {zone} [{auto}] [grace {grace_hours} hours|hour|h]",)
    FRENCH = ("horloge [chaque|tous {every}] {zone} [{auto}] [délai (de) {grace_hours} heures|heure|h]",)
    HELP = N_("Set the campaign's clock: its zone, when deadlines recur, and whether they end the turn.")
    EXAMPLE = "referee: clock every sunday 20:00 Europe/Paris"
    GIVEN_BY = "referee"
    every: Annotated[str | None, Every()] = None
    zone: Annotated[str, Zone()]
    auto: Annotated[bool | None, Choice({True: ("auto|automatic", "automatique|auto")})] = None
    grace_hours: Annotated[int | None, Field(ge=0, le=limits.GRACE_HOURS), Number(0, limits.GRACE_HOURS)] = (
        None
    )

    def decide(self, state: GameState, act: Act) -> None:
        check_may_be_automatic(state.clock_may_end_turns or not self.auto)
        act.emit(ClockSet(clock=Clock(**{key: value for key, value in self if value is not None})))


class ClockPaused(Event):
    TYPE = "clock.paused"

    def apply(self, state: GameState) -> None:
        state.paused_in = state.entry

    def tell(self) -> str:
        return _("The clock is paused: no deadline holds until it resumes.")


class ClockResumed(Event):
    TYPE = "clock.resumed"

    def apply(self, state: GameState) -> None:
        assert state.paused_in is not None
        state.pauses, state.paused_in = [*state.pauses, (state.paused_in, state.entry)], None

    def tell(self) -> str:
        return _("The clock runs again.")


class Pause(Order):
    VERB = "pause"
    ENGLISH = ("pause (the) (clock)",)
    FRENCH = ("pause", "suspend|suspends|suspendre (l') (horloge)")
    HELP = N_("Stop the clock, as for a holiday. Orders are still taken.")
    EXAMPLE = "referee: pause"
    GIVEN_BY = "referee"

    def decide(self, state: GameState, act: Act) -> None:
        if state.paused_in:
            raise Refusal(_("The clock is already paused."))
        act.emit(ClockPaused())


class Resume(Order):
    VERB = "resume"
    ENGLISH = ("resume (the) (clock)",)
    FRENCH = ("reprise", "reprend|reprends|reprendre|relance|relancer (l') (horloge)")
    HELP = N_("Start the clock again. A deadline that fell during the pause is put back.")
    EXAMPLE = "referee: resume"
    GIVEN_BY = "referee"

    def decide(self, state: GameState, act: Act) -> None:
        if not state.paused_in:
            raise Refusal(_("The clock is not paused."))
        act.emit(ClockResumed())
