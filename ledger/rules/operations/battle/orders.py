"""Fighting a battle round by round (O15–O17)."""

from typing import Annotated, ClassVar

from ledger.core.act import Act
from ledger.core.model import Order
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.names import REFEREE
from ledger.rules.operations.battle.battles import BattleEvent
from ledger.rules.operations.battle.rounds import fight_round
from ledger.rules.operations.battle.withdrawal import may_leave
from ledger.rules.operations.reasons import WORDS, Scored
from ledger.rules.operations.sight import read_truth
from ledger.rules.operations.slots import SCORED, SHOOTING, MaybeCell
from ledger.rules.operations.state import Battle, Encounter, Theatre
from ledger.rules.operations.waiting import encounter_for, out_of_turn, sole_awaited


class SideStayed(BattleEvent):
    TYPE = "side.stayed"
    side: str

    def apply(self, state: Theatre) -> None:
        battle = state.battle_at(self.cell)
        battle.deciding = [side for side in battle.deciding if side != self.side]

    def tell(self) -> str:
        return _("{side} stays in the battle at {cell}.", side=self.side, cell=self.cell)


class VolleyOrdered(BattleEvent):
    TYPE = "volley.ordered"
    side: str

    def apply(self, state: Theatre) -> None:
        state.battle_at(self.cell).shooting.append(self.side)

    def tell(self) -> str:
        return _("The archers of {side} will shoot in the next round.", side=self.side)


class ScoreFavoured(BattleEvent):
    TYPE = "score.favoured"
    side: str
    favour: Scored

    def apply(self, state: Theatre) -> None:
        state.battle_at(self.cell).favour[self.side] = self.favour

    def tell(self) -> str:
        return _(
            "The strategist of {side} will raise {score} if he prevails.",
            side=self.side,
            score=_(WORDS[self.favour]),
        )


class _InBattle(Order):
    RULE = "O16"
    cell: MaybeCell = None

    def battle(self, state: Theatre, side: str) -> Battle:
        def fits(encounter: Encounter) -> bool:
            return encounter.battle is not None and side in (REFEREE, *encounter.battle.sides)

        encounter = encounter_for(state, self.cell, fits)
        if encounter.battle is None:
            raise out_of_turn(state, _("There is no battle at {cell}.", cell=encounter.cell))
        if not fits(encounter):
            raise Refusal(_("{side} is not in the battle at {cell}.", side=side, cell=encounter.cell))
        return encounter.battle

    def awaited_from(self, state: Theatre) -> str | None:
        return sole_awaited(state, self.cell)


class Fight(_InBattle):
    VERB = "fight"
    ENGLISH = ("fight (at|on) [{cell}] [{shoot}]",)
    FRENCH = ("combat|combats [en|à|sur ((la) case) {cell}] [{shoot}]", "combat|combats {cell} [{shoot}]")
    ASKED_AS = (
        "fight (the) round (#) [at|on {cell}] [{shoot}]",
        "livrer|livre (le) round (#) [en|à|sur ((la) case) {cell}] [{shoot}]",
    )
    HELP = N_(
        "Fight the next round. If the last choice to stay or withdraw is yours, this says that you stay."
    )
    EXAMPLE = "Horde: fight C2"
    GIVEN_BY = "anyone"
    SPELT_OUT: ClassVar = {
        "shoot": (
            N_("The archers don't shoot into the melee."),
            N_("The archers shoot into the melee, and may hit their own side."),
        ),
    }
    shoot: Annotated[bool, SHOOTING] = False

    def decide(self, state: Theatre, act: Act) -> None:
        battle = self.battle(state, act.actor)
        if battle.routed or battle.deciding not in ([], [act.actor]):
            raise out_of_turn(state, _("The next round can't begin yet."))
        if battle.deciding:
            act.emit(SideStayed(battle=battle.id, cell=battle.cell, side=act.actor))
        if self.shoot:
            _order_volley(state, act, battle)
        read_truth(state, act)
        fight_round(state, act, battle)


class Stay(_InBattle):
    VERB = "stay"
    ENGLISH = ("stay [at|on|in {cell}] [{shoot}]", "stay {cell} [{shoot}]")
    FRENCH = ("reste [en|à|sur ((la) case) {cell}] [{shoot}]", "reste {cell} [{shoot}]")
    WORDS = ("hold, stand ground, stand firm, remain", "tenir, maintenir")
    HELP = N_("After a round, stay in the battle. The loser chooses first.")
    EXAMPLE = "Garde: stay at C2"
    SPELT_OUT: ClassVar = {
        "shoot": (
            N_("The archers don't shoot into the melee."),
            N_("The archers shoot into the melee, and may hit their own side."),
        ),
    }
    shoot: Annotated[bool, SHOOTING] = False

    def decide(self, state: Theatre, act: Act) -> None:
        side = act.actor
        owing = [e.cell for e in state.encounters.values() if e.battle and may_leave(state, e, side)]
        battle = state.battle_at(owing[0]) if len(owing) == 1 and not self.cell else self.battle(state, side)
        if battle.routed == side:
            raise Refusal(_("{side} is routed, and must withdraw.", side=side), "O19")
        if battle.cell not in owing:
            raise out_of_turn(
                state, _("{side} has no choice to make at {cell}.", side=side, cell=battle.cell)
            )
        act.emit(SideStayed(battle=battle.id, cell=battle.cell, side=side))
        if self.shoot:
            _order_volley(state, act, battle)


class Shoot(_InBattle):
    VERB = "shoot"
    ENGLISH = ("shoot [at|into {cell}]", "shoot {cell}")
    FRENCH = ("tire [en|à|sur ((la) case) {cell}]", "tire {cell}")
    HELP = N_("Have your archers shoot into the melee in the next round. A failure hits your own side.")
    EXAMPLE = "Garde: shoot at C2"
    RULE = "O17"

    def decide(self, state: Theatre, act: Act) -> None:
        _order_volley(state, act, self.battle(state, act.actor))


class Favour(_InBattle):
    VERB = "favour"
    ENGLISH = ("favour|favor {favour} [at {cell}]",)
    FRENCH = ("favorise {favour} [en|à ((la) case) {cell}]",)
    HELP = N_(
        "Before the first round, say which score your strategist raises by winning. It is combat otherwise."
    )
    EXAMPLE = "Garde: favour morale at C2"
    RULE = "O15"
    favour: Annotated[Scored, SCORED]

    def decide(self, state: Theatre, act: Act) -> None:
        side = act.actor
        battle = self.battle(state, side)
        if not state.has_strategist(side, battle.cell):
            raise Refusal(_("{side} has no strategist at {cell}.", side=side, cell=battle.cell))
        if battle.fought:
            raise Refusal(_("The strategists have had their say: it comes before the first round."))
        act.emit(ScoreFavoured(battle=battle.id, cell=battle.cell, side=side, favour=self.favour))


def has_archers(state: Theatre, battle: Battle, side: str) -> bool:
    return any(view.side == side and view.archers for view in state.in_view(battle.cell))


def _order_volley(state: Theatre, act: Act, battle: Battle) -> None:
    if not has_archers(state, battle, act.actor):
        raise Refusal(_("{side} has no archers at {cell}.", side=act.actor, cell=battle.cell), "O17")
    act.emit(VolleyOrdered(battle=battle.id, cell=battle.cell, side=act.actor))
