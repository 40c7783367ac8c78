"""The end of a battle: who goes where, and who has the cell (N11, N13, N16, N18)."""

from typing import Literal

from ledger.agreements.verdicts import answer_call
from ledger.core.act import Act
from ledger.core.model import Event
from ledger.i18n import N_, _
from ledger.rules.nations.armies import withdraw_garrisons
from ledger.rules.nations.battle.coasts import can_hold
from ledger.rules.nations.battle.stages import BattleEvent
from ledger.rules.nations.battle.state import Battle, Role
from ledger.rules.nations.conquest import capture
from ledger.rules.nations.state import World
from ledger.rules.nations.treaties.loans import at_home
from ledger.rules.nations.units import Force, Troops, add, troops_of

Outcome = Literal["abandoned", "conquered", "repelled", "stalemate", "cancelled"]

_SENTENCES = {
    "abandoned": N_("{defender} abandons {cell} to {attacker} without a fight."),
    "conquered": N_("{attacker} wins the battle of {cell} against {defender}."),
    "repelled": N_("{defender} repels {attacker} at {cell}."),
    "stalemate": N_("Neither {attacker} nor {defender} can do any damage at {cell}: a stalemate."),
    "cancelled": N_("{attacker} will not fight {defender} at {cell}: the attack is off."),
}


class BattleEnded(Event):
    TYPE = "battle.ended"
    DECISIVE = True
    battle: int
    cell: str
    attacker: str
    defender: str
    outcome: Outcome
    committed: list[Troops]  # survivors who are away until the turn ends
    returned: list[Troops]  # survivors who are free again, and where

    def apply(self, state: World) -> None:
        battle = state.battles.pop(self.cell)
        for ally in () if battle.engaged else battle.allies_come:
            state.witness("answered", ally, self.defender)
        if self.outcome in ("abandoned", "conquered"):
            for group in [group for group in state.committed if group.stood == self.cell]:
                add(state.committed, group._replace(stood=""), state.committed.pop(group))
        for part in self.committed:
            add(state.committed, part.group, part.count)
        for part in self.returned:
            state.station(part.group, part.count)

    def is_news_to(self, player: str) -> bool:
        return any(
            player in (part.group.owner, part.group.commander) for part in (*self.committed, *self.returned)
        )

    def tell(self) -> str:
        return _(_SENTENCES[self.outcome], attacker=self.attacker, defender=self.defender, cell=self.cell)


class ShipsLeftAlone(BattleEvent):
    TYPE = "ships.left_alone"
    nation: str

    def tell(self) -> str:
        return _(
            "{nation} has only ships at {cell}, and ships neither take nor hold land.",
            nation=self.nation,
            cell=self.cell,
        )


def end_beaten(state: World, act: Act, battle: Battle, loser: Role) -> None:
    side = battle.sides[loser]
    if side.force and not battle.retreating:
        act.emit(ShipsLeftAlone(battle=battle.id, cell=battle.cell, nation=side.nation))
    end_battle(state, act, battle, "repelled" if loser == "attacker" else "conquered")


def end_battle(
    state: World, act: Act, battle: Battle, outcome: Outcome, *, frees_attackers: bool = False
) -> None:
    attackers, defenders = battle.sides["attacker"], battle.sides["defender"]
    taken = outcome in ("abandoned", "conquered")
    committed: Force = {}
    returned: Force = {}
    for side in (attackers, defenders):
        for group, count in side.force.items():
            holds_cell = taken == (side is attackers)
            is_committed = not frees_attackers if side is attackers else battle.is_counter_attack
            place = group._replace(stood=battle.cell if is_committed and holds_cell else "")
            if group.loan and group.loan not in state.loans:
                place = at_home(group)
            if not group.levy:
                add(committed if is_committed else returned, place, count)
    act.emit(
        BattleEnded(
            battle=battle.id,
            cell=battle.cell,
            attacker=attackers.nation,
            defender=defenders.nation,
            outcome=outcome,
            committed=troops_of(committed),
            returned=troops_of(returned),
        )
    )
    for ally in () if battle.engaged else battle.allies_come:
        answer_call(state, act, state.agreements.open_promises("defend", ally, defenders.nation), came=True)
    if taken:
        capture(state, act, battle.cell, attackers.nation)
    for cell in sorted(
        {group.cell for group in returned if group.cell and state.holder(group.cell) != group.commander}
    ):
        withdraw_garrisons(state, act, cell)


def end_deserted_attacks(state: World, act: Act) -> None:
    """An attack whose units have all gone home before engagement, ships aside, is over (N26, N37)."""
    for battle in list(state.battles.values()):
        if not battle.engaged and not can_hold(state, battle.cell, battle.sides["attacker"].force):
            end_beaten(state, act, battle, "attacker")
