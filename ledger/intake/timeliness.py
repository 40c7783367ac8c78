"""What the time of day has to say about an order (K2 to K4). No decision reads it, so intake does."""

from collections.abc import Iterator

from ledger.core import entry, times
from ledger.core.act import Command
from ledger.core.deadlines import GRACE_HOURS, Deadline, Resume, SetClock, due_by
from ledger.core.lateness import check_not_shut_out, is_in_time
from ledger.core.state import Clock, GameState
from ledger.errors import NeedsAnyway
from ledger.i18n import _
from ledger.names import REFEREE


def admitted(command: Command, state: GameState, allow_late: bool, written_at: str | None = None) -> Command:
    """The order as it is to be recorded, unless it is refused."""
    order = command.order
    if command.actor != REFEREE:
        if written_at and state.is_overdue(entry.now()) and is_in_time(written_at, state):
            return command._replace(written_at=written_at)
        if not allow_late:
            check_not_shut_out(type(order), state)
    elif isinstance(order, Deadline) and not command.anyway:
        _check_ahead(order, state)
    elif isinstance(order, SetClock) and order.grace_hours is None:
        # Written into the order, since a stored one that lacks it has no grace.
        hours = max(GRACE_HOURS, _running_grace(state))
        return command._replace(order=order.model_copy(update={"grace_hours": hours}))
    return command


def consequences(
    command: Command, state: GameState, turn: int, deadline: str | None, clock: Clock | None
) -> Iterator[str]:
    """What the referee's order did to the deadline that its turn had, where no event tells it."""
    if state.turn != turn or state.ended:
        return
    if state.deadline != deadline and not isinstance(command.order, Deadline):
        if state.deadline:
            yield (
                _("The pause puts the deadline back.")
                + " "
                + due_by(turn, state.deadline, state.deadline_zone)
            )
        else:
            yield _("This turn's deadline had passed, so it is dropped: the turn doesn't end now.")
    elif (isinstance(command.order, Resume | Deadline) or state.schedule != clock) and state.is_closing(
        state.now
    ):
        yield _("The deadline has passed, so the clock will end the turn as soon as nobody is in a grace.")


def _running_grace(state: GameState) -> int:
    """The hours that now keep the turn open, which only the referee's own figure may cut."""
    is_late = state.is_automatic and state.due_at and state.due_at <= times.instant(entry.now())
    return state.schedule.grace_hours if state.schedule and is_late else 0


def _check_ahead(order: Deadline, state: GameState) -> None:
    moment, zone = order.moment_and_zone
    if times.instant(moment, state.schedule.zone if state.schedule else None) <= times.instant(entry.now()):
        warning = _("{deadline} has already passed.", deadline=times.in_words(moment, zone))
        message = _("{text} Check the date. If it is meant, end the order with “anyway”.", text=warning)
        raise NeedsAnyway(message, "K4", warning)
