"""Calling an attack off before it is answered (N45)."""

from ledger.core.act import Act
from ledger.core.model import Event, Order
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.names import REFEREE
from ledger.rules.nations.battle.aftermath import end_battle
from ledger.rules.nations.battle.attack import SEALED_ATTACK, attacks_are_sealed
from ledger.rules.nations.battle.sealed_attacks import withdraw_sealed
from ledger.rules.nations.battle.stages import BattleEvent
from ledger.rules.nations.battle.state import Battle
from ledger.rules.nations.state import World
from ledger.rules.nations.units import CellName

_BY_ITS_GIVER = N_("{nation} cancels the attack on {cell}. Its units stay committed until the turn ends.")


class AttackCancelled(BattleEvent):
    TYPE = "attack.cancelled"
    nation: str
    by_referee: bool

    def apply(self, state: World) -> None:
        """The assaults that came after it move up: the next one may be a first assault again (N16)."""
        cancelled = state.battles[self.cell]
        state.assaults[_enemies(cancelled)] -= 1
        for battle in state.battles.values():
            is_later = _enemies(battle) == _enemies(cancelled) and battle.assault > cancelled.assault
            if is_later and not battle.engaged:
                battle.assault -= 1

    def tell(self) -> str:
        sentence = (
            N_("The referee cancels the attack of {nation} on {cell}. Its units are free again.")
            if self.by_referee
            else _BY_ITS_GIVER
        )
        return _(sentence, nation=self.nation, cell=self.cell)


class WaitingAttackCancelled(Event):
    TYPE = "waiting_attack.cancelled"
    nation: str
    cell: str

    def apply(self, state: World) -> None:
        state.waiting_attacks = [
            attack
            for attack in state.waiting_attacks
            if (attack.nation, attack.cell) != (self.nation, self.cell)
        ]

    def tell(self) -> str:
        return _(_BY_ITS_GIVER, nation=self.nation, cell=self.cell)


def _enemies(battle: Battle) -> tuple[str, str]:
    return battle.sides["attacker"].nation, battle.sides["defender"].nation


class CancelAttack(Order):
    VERB = "cancel attack"
    ENGLISH = ("cancel (the|my) attack (on|at|of) (cell) {cell}",)
    FRENCH = ("annule|annuler [l'] (mon|son|notre) attaque [sur|de|d'|en|contre] (la) (case) {cell}",)
    WORDS = ("call off attack, cancel assault", "annuler assaut, annuler offensive, renoncer attaque")
    IMPLIED = ("cell",)
    HELP = N_(
        "Call off an attack that nobody has joined or answered. Its units stay committed, "
        "unless the referee cancels it."
    )
    EXAMPLE = "Avalon: cancel attack B8"
    RULE = "N45"
    GIVEN_BY = "anyone"
    SEALED_AS, SEALED_ALONE = SEALED_ATTACK, True  # when it takes a sealed attack back, it looks like one
    cell: CellName

    @classmethod
    def may_be_sealed(cls, state: World) -> bool:
        return attacks_are_sealed(state)

    def decide(self, state: World, act: Act) -> None:
        by_referee = act.actor == REFEREE
        if attacks_are_sealed(state) and not by_referee:
            withdraw_sealed(state, act, self.cell)
            return
        if any((attack.nation, attack.cell) == (act.actor, self.cell) for attack in state.waiting_attacks):
            act.emit(WaitingAttackCancelled(nation=act.actor, cell=self.cell))
            return
        battle = state.battle_at(self.cell)
        if battle.engaged:
            raise Refusal(
                _("The attack on {cell} has been answered: it is too late to cancel.", cell=self.cell)
            )
        attacker, defender = _enemies(battle)
        if not by_referee and act.actor != attacker:
            raise Refusal(
                _(
                    "Only {nation} or the referee cancels the attack on {cell}.",
                    nation=attacker,
                    cell=self.cell,
                )
            )
        allies = {nation for side in battle.sides.values() for nation in side.nations} - {attacker, defender}
        if allies and not by_referee:
            raise Refusal(
                _(
                    "{nation} has joined the battle at {cell}: only the referee can cancel it now.",
                    nation=min(allies),
                    cell=self.cell,
                )
            )
        act.emit(AttackCancelled(battle=battle.id, cell=self.cell, nation=attacker, by_referee=by_referee))
        end_battle(state, act, battle, "cancelled", frees_attackers=by_referee)
