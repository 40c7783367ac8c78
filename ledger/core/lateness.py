"""Orders that come after their turn's deadline. Most are taken all the same."""

from ledger.core import entry as entries
from ledger.core.entry import Entry
from ledger.core.model import Order
from ledger.core.state import GameState, OrderWritten
from ledger.core.times import in_words, instant
from ledger.errors import TooLate
from ledger.i18n import _
from ledger.names import REFEREE


def is_own_order(entry: Entry) -> bool:
    """Given by a player, and not by the referee in the player's absence."""
    return entry.actor != REFEREE and not entry.absent


def written_at(entry: Entry) -> str | None:
    """When the post that it came from was written, if the entry says so."""
    for event in entry.events[:2] if is_own_order(entry) else ():  # a revision of the rules may come first
        if event["type"] == OrderWritten.TYPE:
            return str(event["at"])
    return None


def is_late(state: GameState, entry: Entry) -> bool:
    """`state` is from just before the entry."""
    due_at = state.due_at if state.deadline and not state.paused_at and is_own_order(entry) else None
    return due_at is not None and instant(written_at(entry) or entry.given_at or entry.at) > due_at


def is_in_time(moment: str, state: GameState) -> bool:
    return state.due_at is None or instant(moment) <= state.due_at


def is_shut_out(order: type[Order], state: GameState) -> bool:
    """K3: whether such an order, given now, would let a player hold the turn open."""
    return order.STARTS_A_GRACE and state.is_closing(entries.now())


def check_not_shut_out(order: type[Order], state: GameState) -> None:
    if is_shut_out(order, state):
        raise TooLate(
            _(
                "The deadline passed on {deadline}: no new attack is taken in this turn, "
                "unless the referee lets it in.",
                deadline=in_words(state.deadline or "", state.deadline_zone),
            ),
            "K3",
        )
