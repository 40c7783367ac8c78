"""What a battle's orders and events share: its stages (N14, N17), and the event that names it."""

from ledger.core.model import Event
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.rules.nations.battle.state import Battle
from ledger.rules.nations.state import World


def unanswered(state: World, cell: str) -> Battle:
    battle = state.battle_at(cell)
    if battle.engaged:
        raise Refusal(
            _("The battle at {cell} is engaged: nobody adds units or leaves without a retreat.", cell=cell),
            "N14",
        )
    return battle


def check_defender(battle: Battle, nation: str) -> None:
    defender = battle.sides["defender"].nation
    if nation != defender:
        raise Refusal(
            _("It is for {nation} to answer the attack on {cell}.", nation=defender, cell=battle.cell), "N14"
        )


def check_no_counter_attack(battle: Battle) -> None:
    if battle.is_counter_attack:
        raise Refusal(
            _("This is a counter-attack: only the survivors who took {cell} defend it.", cell=battle.cell),
            "N17",
        )


def engaged(state: World, cell: str) -> Battle:
    battle = state.battle_at(cell)
    if not battle.engaged:
        defender = battle.sides["defender"].nation
        raise Refusal(
            _("The battle at {cell} is not engaged: {nation} must first answer.", cell=cell, nation=defender),
            "N14",
        )
    return battle


class BattleEvent(Event):
    battle: int
    cell: str
