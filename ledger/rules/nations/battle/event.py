"""What every event of a battle says: which battle, and where."""

from ledger.core.model import Event


class BattleEvent(Event):
    battle: int
    cell: str
