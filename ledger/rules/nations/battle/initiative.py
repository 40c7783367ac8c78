"""Who strikes first (N5)."""

from ledger.core.act import Act
from ledger.i18n import _
from ledger.rules.nations.battle.combat import SIDES
from ledger.rules.nations.battle.stages import BattleEvent
from ledger.rules.nations.battle.state import Battle, Role
from ledger.rules.nations.state import World


class InitiativeRolled(BattleEvent):
    TYPE = "initiative.rolled"
    generals: list[str]  # the attacker's first, here and below
    dice: list[int]
    scores: list[int]
    first: Role | None = None  # None for a tie

    def apply(self, state: World) -> None:
        if self.first:
            battle = state.battles[self.cell]
            battle.to_strike, battle.strikes_since_initiative = self.first, 0

    def tell(self) -> str:
        attack, defence = (
            f"{score} + {die} = {score + die}" for score, die in zip(self.scores, self.dice, strict=True)
        )
        if self.first is None:
            return _("Initiative, {attack} against {defence}: a tie.", attack=attack, defence=defence)
        first = self.generals[self.first == "defender"]
        return _(
            "Initiative, {attack} against {defence}: {general} strikes first.",
            attack=attack,
            defence=defence,
            general=first,
        )


def stream_of(state: World, battle: Battle) -> str:
    sides = battle.sides
    return f"{state.turn}/{sides['attacker'].nation}/{sides['defender'].nation}/{battle.assault}"


def roll_pair(state: World, act: Act, battle: Battle) -> list[int]:
    """Two dice from the battle's own stream."""
    stream = stream_of(state, battle)
    return [act.roll(stream, SIDES), act.roll(stream, SIDES)]


def roll_initiative(state: World, act: Act, battle: Battle) -> None:
    scores = [state.combat.initiative(side.army) for side in battle.sides.values()]
    generals = [side.general for side in battle.sides.values()]
    first: Role | None = None
    while first is None:
        dice = roll_pair(state, act, battle)
        if lead := scores[0] + dice[0] - scores[1] - dice[1]:
            first = "attacker" if lead > 0 else "defender"
        act.emit(
            InitiativeRolled(
                battle=battle.id, cell=battle.cell, generals=generals, dice=dice, scores=scores, first=first
            )
        )
