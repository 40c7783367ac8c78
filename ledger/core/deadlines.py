"""Deadlines and the clock's settings. No order reads the time: `ledger.intake.clock` acts on it."""

from typing import Annotated

from pydantic import Field

from ledger import limits
from ledger.core import times
from ledger.core.act import Act
from ledger.core.model import Event, Order
from ledger.core.state import Clock, GameState
from ledger.core.times import Recurrence
from ledger.errors import Refusal
from ledger.i18n import N_, _, ngettext
from ledger.language.patterns import Matches, Reader, Slot
from ledger.language.slots import Choice, Moment, Number


class _Zone(Slot):
    _LEAD_IN = ("heure", "de", "d'", "in", "en")

    def match(self, reader: Reader, position: int) -> Matches:
        while reader.key(position) in self._LEAD_IN:
            position += 1
        if position >= len(reader.tokens) or reader.tokens[position].is_punctuation:
            reader.expect(position, N_("a time zone such as Europe/Paris"))
            return
        try:
            yield times.zone_named(reader.tokens[position].text.strip("()")), position + 1
        except Refusal as refusal:
            reader.complain(position + 1, refusal)

    def placeholder(self) -> str:
        return N_("ZONE")


class _When(Moment):
    """A moment with no offset is in the zone that follows it, or else in the campaign's."""

    def match(self, reader: Reader, position: int) -> Matches:
        for moment, end in super().match(reader, position):
            clock = reader.state and reader.state.schedule
            is_bare = len(moment) <= len("2027-01-31T20:00")
            zones = list(_Zone().match(reader, end)) if is_bare and end < len(reader.tokens) else []
            for zone, after in zones or [(clock.zone if clock and is_bare else None, end)]:
                try:
                    yield times.stored(times.instant(moment, zone), zone) if zone else moment, after
                except OverflowError:
                    reader.complain(after, Refusal(_("There is no such date as {date}.", date=moment)))

    def write(self, value: str) -> str:
        moment, zone = _parts(value)
        return f"{moment[:16]} {zone}" if zone else value

    def placeholder(self) -> str:
        return N_("YYYY-MM-DD [HH:MM] [ZONE]")


class _Every(Slot):
    _MOST_WORDS = 20

    def match(self, reader: Reader, position: int) -> Matches:
        for end in range(min(position + self._MOST_WORDS, len(reader.tokens)), position, -1):
            try:
                every = Recurrence.read(reader.span(position, end))
            except Refusal:
                continue
            yield str(every), end
        reader.expect(position, N_("days and a time, such as sunday 20:00"))

    def write(self, value: str) -> str:
        return Recurrence.read(value).in_words()

    def placeholder(self) -> str:
        return N_("DAY HH:MM")


def _parts(when: str) -> tuple[str, str | None]:
    moment, _bracket, zone = when.removesuffix("]").partition("[")
    return moment, zone or None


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
    when: Annotated[str, _When()]

    def decide(self, state: GameState, act: Act) -> None:
        deadline, zone = _parts(self.when)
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
        _("Orders are due every {when} ({zone}).", when=every, zone=clock.zone)
        if every
        else _("The referee sets each deadline ({zone}).", zone=clock.zone)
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
    FRENCH = ("horloge [chaque {every}] {zone} [{auto}] [délai (de) {grace_hours} heures|heure|h]",)
    HELP = N_("Set the campaign's clock: its zone, when deadlines recur, and whether they end the turn.")
    EXAMPLE = "referee: clock every sunday 20:00 Europe/Paris"
    GIVEN_BY = "referee"
    every: Annotated[str | None, _Every()] = None
    zone: Annotated[str, _Zone()]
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
