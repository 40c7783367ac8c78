"""Whether an order came after its turn's deadline. It is taken all the same."""

from datetime import datetime

from ledger.core import times
from ledger.core.entry import Entry
from ledger.core.state import GameState
from ledger.names import REFEREE


def is_own_order(entry: Entry) -> bool:
    """Given by a player, and not by the referee in his absence."""
    return entry.actor != REFEREE and not entry.absent


def is_late(state: GameState, entry: Entry) -> bool:
    """`state` is from just before the entry."""
    if not state.deadline or state.paused_in is not None or not is_own_order(entry):
        return False
    zone = state.schedule.zone if state.schedule else None
    return datetime.fromisoformat(entry.at) > times.instant(state.deadline, zone)
