"""Retreat, by order or by plan, and its parting strike (N11, N12)."""

from ledger.core.act import Act
from ledger.i18n import _
from ledger.rules.nations.battle.plans import consult_plan
from ledger.rules.nations.battle.stages import BattleEvent
from ledger.rules.nations.battle.state import OTHER, Battle, Role
from ledger.rules.nations.battle.strike import strike
from ledger.rules.nations.state import World


class RetreatOrdered(BattleEvent):
    TYPE = "retreat.ordered"
    side: Role
    general: str

    def apply(self, state: World) -> None:
        state.battles[self.cell].retreating = self.side

    def tell(self) -> str:
        return _("{general} retreats from {cell}.", general=self.general, cell=self.cell)


def retreat(state: World, act: Act, battle: Battle, role: Role, *, may_wait: bool) -> None:
    general = battle.sides[role].general
    act.emit(RetreatOrdered(battle=battle.id, cell=battle.cell, side=role, general=general))
    strike(state, act, battle, OTHER[role], may_wait=may_wait)


def plans_retreat(state: World, act: Act, battle: Battle, role: Role) -> bool:
    side, combat = battle.sides[role], state.combat
    if combat.hit_points(side.army) == side.starting_hit_points:
        return False
    plan = consult_plan(state, act, battle, side.general)
    return plan is not None and combat.must_retreat(side.army, side.starting_hit_points, plan.retreat_below)
