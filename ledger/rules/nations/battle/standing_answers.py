"""The answer that a nation leaves for the attacks it isn't there to see (N49)."""

from typing import Annotated, Literal

from ledger.core.act import Act
from ledger.core.model import Event, Order
from ledger.core.state import PlayerAbsent
from ledger.i18n import N_, _
from ledger.rules.nations.battle.aftermath import end_battle
from ledger.rules.nations.battle.defence import ALL_AROUND, Defend, engage
from ledger.rules.nations.battle.stages import BattleEvent
from ledger.rules.nations.battle.state import Battle
from ledger.rules.nations.state import World

_SENTENCES = {
    "defend": N_("Standing answer of {nation} to attacks: defend the cell alone."),
    "defend from all": N_("Standing answer of {nation} to attacks: defend from all adjacent cells."),
    "abandon": N_("Standing answer of {nation} to attacks: abandon the cell."),
}


class AnswerLeft(Event):
    TYPE = "answer.left"
    nation: str
    answer: Literal["defend", "defend from all", "abandon"]

    def apply(self, state: World) -> None:
        state.standing_answers[self.nation] = self.answer

    def tell(self) -> str:
        return answer_text(self.nation, self.answer)


class AnswerFollowed(BattleEvent):
    TYPE = "answer.followed"
    nation: str

    def tell(self) -> str:
        return _("The standing answer of {nation} applies at {cell}.", nation=self.nation, cell=self.cell)


def answer_text(nation: str, answer: str) -> str:
    return _(_SENTENCES[answer], nation=nation)


def default_defence(state: World, battle: Battle) -> Defend | None:
    """How `resolve` answers for the defender. None if the cell is abandoned."""
    answer = state.standing_answers.get(battle.sides["defender"].nation)
    if answer == "abandon":
        return None
    all_around = answer == "defend from all" and not battle.is_counter_attack
    return Defend(cell=battle.cell, all_around=all_around or None)


def answer_by_default(state: World, act: Act, battle: Battle) -> None:
    nation = battle.sides["defender"].nation
    if nation in state.standing_answers:
        act.emit(AnswerFollowed(battle=battle.id, cell=battle.cell, nation=nation))
    else:
        act.emit(PlayerAbsent(player=nation))
    if defence := default_defence(state, battle):
        engage(state, act, battle, defence)
    else:
        end_battle(state, act, battle, "abandoned")


class AlwaysDefend(Order):
    VERB = "always defend"
    ENGLISH = ("always defend (alone) [from {all_around}]",)
    FRENCH = (
        "toujours défendre|défend|défends (la case seule) [depuis|de {all_around} (les cases) (voisines)]",
        "défend|défends|défendre toujours [depuis|de {all_around} (les cases) (voisines)]",
    )
    WORDS = (
        "defend default, default defend, +neighbouring=True, +adjacent=True, ~defend",
        "défendre défaut, défendre systématiquement, défense systématique, défense automatique, "
        "défendre automatiquement, défendre office, +voisin=True, +adjacent=True, +alentour=True, ~défendre",
    )
    HELP = N_("Leave a public answer, for attacks that are resolved before you answer them: defend.")
    EXAMPLE = "Brume: always defend from all"
    RULE = "N49"
    all_around: Annotated[bool | None, ALL_AROUND] = None

    def decide(self, state: World, act: Act) -> None:
        act.emit(AnswerLeft(nation=act.actor, answer="defend from all" if self.all_around else "defend"))


class AlwaysAbandon(Order):
    VERB = "always abandon"
    ENGLISH = ("always abandon",)
    FRENCH = ("toujours abandonner|abandonne", "abandonne|abandonner toujours")
    WORDS = (
        "abandon default, default abandon, ~abandon",
        "abandonner défaut, abandonner systématiquement, abandon systématique, abandon automatique, "
        "abandonner automatiquement, abandonner office, ~abandonner",
    )
    HELP = N_("Leave a public answer, for attacks that are resolved before you answer them: abandon.")
    EXAMPLE = "Brume: always abandon"
    RULE = "N49"

    def decide(self, state: World, act: Act) -> None:
        act.emit(AnswerLeft(nation=act.actor, answer="abandon"))
