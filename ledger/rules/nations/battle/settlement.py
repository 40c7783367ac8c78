"""A battle that was fought elsewhere, and whose result the referee attests (N47)."""

from typing import Annotated

from ledger.core.act import Act
from ledger.core.amend import french_with_reason
from ledger.core.model import Order
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.language.slots import PLAYER, Choice, Text
from ledger.rules.nations.battle.aftermath import end_battle
from ledger.rules.nations.battle.coasts import can_hold
from ledger.rules.nations.battle.losses import fall, named_losses
from ledger.rules.nations.battle.stages import BattleEvent, engaged
from ledger.rules.nations.battle.state import Battle, Role
from ledger.rules.nations.state import World
from ledger.rules.nations.units import UNITS, CellName, UnitCount

_WINNER = Choice(
    {
        "attacker": ("attacker|attackers|attack", "l'attaquant|attaquant|l'attaque|les attaquants"),
        "defender": ("defender|defenders|defence", "le défenseur|défenseur|la défense|les défenseurs"),
    }
)


class BattleSettled(BattleEvent):
    TYPE = "battle.settled"
    winner: Role
    because: str

    def tell(self) -> str:
        return _(
            "The battle of {cell} was fought elsewhere, and the referee attests its result: “{because}”",
            cell=self.cell,
            because=self.because,
        )


def _patterns(start: str, attacker: str, defender: str) -> list[str]:
    """The winner is a side or one of its nations, and the two sides' losses come in either order."""
    losses = f"(,|;) [{attacker} {{attacker_loses}}]", f"(,|;) [{defender} {{defender_loses}}]"
    return [
        f"{start} {winner} {first} {second} (,|;)"
        for first, second in (losses, losses[::-1])
        for winner in ("{winner}", "{nation}")
    ]


class Settle(Order):
    VERB = "settle"
    ENGLISH = tuple(
        f"{pattern} because {{because}}"
        for pattern in _patterns(
            "settle {cell} (,) won by (the)", "(the) attacker loses", "(the) defender loses"
        )
    )
    FRENCH = french_with_reason(
        *_patterns(
            "conclut|conclure|règle|régler ((la) bataille) (en|de|d'|sur) (la) (case) {cell} (,) "
            "gagnée|gagné|remportée par",
            "[l'] attaquant perd",
            "[le] défenseur perd",
        )
    )
    HELP = N_("Give the result of an engaged battle that was fought elsewhere. It is marked as attested.")
    EXAMPLE = (
        "referee: settle B8 won by attacker attacker loses 2 basic defender loses 3 medium "
        'because "played on Saturday"'
    )
    RULE = "N47"
    GIVEN_BY = "referee"
    cell: CellName
    winner: Annotated[Role | None, _WINNER] = None
    nation: Annotated[str | None, PLAYER] = None  # the winner, if a nation is named instead of a side
    attacker_loses: Annotated[list[UnitCount] | None, UNITS] = None
    defender_loses: Annotated[list[UnitCount] | None, UNITS] = None
    because: Text

    def decide(self, state: World, act: Act) -> None:
        battle = engaged(state, self.cell)
        winner = self.winner or self._side_of_nation(battle)
        act.emit(BattleSettled(battle=battle.id, cell=self.cell, winner=winner, because=self.because))
        for role, wanted in zip(battle.sides, (self.attacker_loses, self.defender_loses), strict=True):
            if wanted:
                side = battle.sides[role]
                losses = named_losses(dict(side.force), wanted, side.nation, self.cell, "N47")
                fall(state, act, battle, role, "all", losses, attested=True)
        if winner == "attacker" and not can_hold(state, self.cell, battle.sides[winner].force):
            raise Refusal(
                _("After these losses, the attacker has no unit left that can take {cell}.", cell=self.cell)
            )
        end_battle(state, act, battle, "conquered" if winner == "attacker" else "repelled")

    def _side_of_nation(self, battle: Battle) -> Role:
        for role, side in battle.sides.items():
            if self.nation in (side.general, *side.nations):
                return role
        raise Refusal(_("{nation} doesn't fight at {cell}.", nation=self.nation, cell=self.cell))
