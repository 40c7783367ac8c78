"""How the clock brings a turn to its end."""

from ledger.core.ruleset import Closing
from ledger.rules.nations.battle.attack import SEALED_ATTACK
from ledger.rules.nations.battle.orders import Resolve
from ledger.rules.nations.battle.sealed_attacks import OpenAttacks
from ledger.rules.nations.end_of_turn import EndTurn
from ledger.rules.nations.state import World


def closing(state: World) -> list[Closing]:
    if state.seals.select(SEALED_ATTACK):
        return [Closing(OpenAttacks())]
    # A standing answer is no answer: its giver has the same grace as any other defender.
    battles = [
        Closing(Resolve(cell=cell))
        if battle.engaged
        else Closing(Resolve(cell=cell), battle.declared_in, battle.sides["defender"].nation, cell)
        for cell, battle in state.battles.items()
    ]
    return battles or [Closing(EndTurn())]
