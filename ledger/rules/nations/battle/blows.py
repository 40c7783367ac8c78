"""Events that the tables read."""

from ledger.rules.nations.battle.event import BattleEvent
from ledger.rules.nations.battle.losses import UnitsFell

__all__ = ["BattleEvent", "UnitsFell"]
