"""Orders that come after their turn's deadline. Most are taken all the same."""

from datetime import datetime

from ledger.core import entry as entries
from ledger.core.entry import Entry
from ledger.core.model import Order
from ledger.core.state import GameState
from ledger.names import REFEREE


def is_own_order(entry: Entry) -> bool:
    """Given by a player, and not by the referee in the player's absence."""
    return entry.actor != REFEREE and not entry.absent


def is_late(state: GameState, entry: Entry) -> bool:
    """`state` is from just before the entry."""
    due_at = state.due_at if state.deadline and not state.paused_at and is_own_order(entry) else None
    return due_at is not None and datetime.fromisoformat(entry.given_at or entry.at) > due_at


def is_shut_out(order: type[Order], state: GameState) -> bool:
    """K3: whether such an order, given now, would let a player hold the turn open."""
    return order.STARTS_A_GRACE and state.is_closing(entries.now())
