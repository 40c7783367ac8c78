"""Sealed battle plans, and playing a battle out by them (O21, O22)."""

from collections.abc import Iterator
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from ledger.core.act import Act, Ahead
from ledger.core.model import Event, Order
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.language.slots import Choice, Percent
from ledger.rules.operations.battle.orders import ScoreFavoured, SideStayed, VolleyOrdered, has_archers
from ledger.rules.operations.battle.rounds import fight_round
from ledger.rules.operations.battle.withdrawal import WithdrawalBegun, withdraw
from ledger.rules.operations.changes import TroopMoved
from ledger.rules.operations.reasons import WORDS, Scored
from ledger.rules.operations.scores import strength
from ledger.rules.operations.sight import discover
from ledger.rules.operations.slots import SCORED, SHOOTING, MaybeCell
from ledger.rules.operations.state import PLANS, Battle, Encounter, Plan, Stance, Theatre
from ledger.rules.operations.waiting import encounter_for, must_leave, out_of_turn

_HABITS = {
    "attack": ("attack", "attaquer|attaque|d'attaquer|l'attaque"),
    "wait": ("wait", "attendre|attend|attends|d'attendre|attente|l'attente"),
    "flee": ("flee", "fuir|fuit|fuis|de fuir|fuite|la fuite"),
}
_HABIT_TEXTS = {
    "attack": N_("attack at encounters"),
    "wait": N_("wait at encounters"),
    "flee": N_("flee from encounters"),
}
_CHOICE_EN = "[(choose|choosing|always) {stance} (at|on|from encounter|encounters)]"
_CHOICE_FR = "[(choisit|choisir|toujours) {stance} (aux|en (cas de) rencontre|rencontres)]"


class PlanMade(Event):
    TYPE = "plan.made"
    side: str
    plan: Plan

    def apply(self, state: Theatre) -> None:
        state.plans[self.side, self.plan.cell] = self.plan

    def tell(self) -> str:
        return plan_text(self.side, self.plan)


class MakePlan(Order):
    VERB = "plan"
    ENGLISH = (
        "plan (for|at) [{cell}] (:) " + _CHOICE_EN + " (,) [withdraw|retreat below {withdraw_below}] (,) "
        "(withdraw|retreat) [to {toward}] (,) [{shoot}] (,) [favouring|favoring {favour}]",
        "plan (for|at) [{cell}] (:) " + _CHOICE_EN + " (,) withdraw|retreat to {toward} below "
        "{withdraw_below} (,) [{shoot}] (,) [favouring|favoring {favour}]",
    )
    FRENCH = (
        "plan|planifie (pour|en) [{cell}] (:) " + _CHOICE_FR + " (,) [repli|retraite sous {withdraw_below}] "
        "(,) (repli|retraite) [vers {toward}] (,) [{shoot}] (,) [en favorisant {favour}]",
    )
    ASKED_AS = (
        "plan (for|at) [{cell}] [withdraw|retreat below {withdraw_below}] [to {toward}] [{shoot}] "
        "[favouring|favoring {favour}] (,) (and) (choose|choosing|always) {stance} (at|on|from "
        "encounter|encounters) [at {cell}]",
        "plan|planifie (pour|en) [{cell}] [repli|retraite sous {withdraw_below}] [vers {toward}] [{shoot}] "
        "[en favorisant {favour}] (,) (et) (choisit|choisir|toujours) {stance} (aux|en (cas de) "
        "rencontre|rencontres) [en {cell}]",
    )
    WORDS = ("~withdraw, ~retreat, ~fall back", "~replier, ~repli, ~retraite, ~battre retraite")
    HELP = N_(
        "Seal your choice at encounters, and what “resolve” will do for you: up to the next battle on one "
        "cell or, with no cell, everywhere."
    )
    EXAMPLE = "Horde: plan C2 attack withdraw below 60% to D2 with archers favouring morale"
    RULE = "O21"
    SEALED_AS = "plan"
    SPELT_OUT: ClassVar = {
        "cell": (N_("For all battles."), N_("Only for the battle at {value}.")),
        "shoot": (
            N_("The archers don't shoot into the melee."),
            N_("The archers shoot into the melee, and may hit their own side."),
        ),
        "stance": (N_("It makes no choice at encounters."), ""),
    }
    cell: MaybeCell = None
    withdraw_below: Annotated[int | None, Field(ge=0, le=100), Percent(0, 100)] = None
    toward: MaybeCell = None
    shoot: Annotated[bool, SHOOTING] = False
    favour: Annotated[Scored | None, SCORED] = None
    stance: Annotated[Stance | None, Choice(_HABITS)] = None

    def decide(self, state: Theatre, act: Act) -> None:
        for cell in filter(None, (self.cell, self.toward)):
            state.grid.check_passable(cell)
        if self.cell and self.toward and self.toward not in state.grid.neighbours(self.cell):
            raise Refusal(
                _(
                    "{cell} shares no edge with {origin}: a move is one cell.",
                    cell=self.toward,
                    origin=self.cell,
                ),
                "O1",
            )
        act.seal(PLANS, PlanMade(side=act.actor, plan=Plan(**dict(self))), with_order=True)

    def cautions(self, seat: Any) -> Iterator[str]:
        return _answered_at_once(seat.state, seat.actor, self.cell) if self.stance else iter(())

    @classmethod
    def stand_in(cls, state: Theatre, ahead: Ahead) -> Order:
        return cls()


class Always(Order):
    VERB = "always"
    ENGLISH = ("always (choose) (to) {stance} (at|on|from encounter|encounters)",)
    FRENCH = (
        "toujours (choisir) {stance} (aux|en (cas de) rencontre|rencontres)",
        "{stance} toujours (aux|en (cas de) rencontre|rencontres)",
    )
    WORDS = (
        "attack encounter=attack, wait encounter=wait, flee encounter=flee, ~attack=attack, ~wait=wait, "
        "~flee=flee",
        "~toujours, attaquer toujours=attack, fuir toujours=flee, attaquer rencontre=attack, "
        "attendre rencontre=wait, fuir rencontre=flee, ~attaquer=attack, ~attendre=wait, ~fuir=flee",
    )
    HELP = N_("Seal your choice at every encounter, or take it back. The rest of your standing plan stays.")
    EXAMPLE = "Garde: always wait"
    RULE = "O22"
    SEALED_AS = "plan"
    stance: Annotated[
        Stance | Literal["ask"], Choice(_HABITS | {"ask": ("ask|ask me", "demander|me demander")})
    ]

    def decide(self, state: Theatre, act: Act) -> None:
        standing = state.plans.get((act.actor, None), Plan())
        plan = standing.model_copy(update={"stance": None if self.stance == "ask" else self.stance})
        act.seal(PLANS, PlanMade(side=act.actor, plan=plan), with_order=True)

    def cautions(self, seat: Any) -> Iterator[str]:
        return iter(()) if self.stance == "ask" else _answered_at_once(seat.state, seat.actor, None)


class Resolve(Order):
    VERB = "resolve"
    ENGLISH = ("resolve (at) [{cell}]",)
    FRENCH = ("résous|résout|résoudre (en) [{cell}]",)
    HELP = N_(
        "Play out the flights and battles on a cell, by the sides' plans. Without one, "
        "a side stays until routed."
    )
    EXAMPLE = "referee: resolve C2"
    MAY_COME_AGAIN = True
    RULE = "O21"
    GIVEN_BY = "referee"
    cell: MaybeCell = None

    def decide(self, state: Theatre, act: Act) -> None:
        encounter = encounter_for(state, self.cell, lambda encounter: encounter.is_open)
        if not encounter.is_open:
            raise out_of_turn(state, _("The sides must choose first."))
        discover(state, act)
        act.stand_in(state.seals.newest(PLANS, encounter.sides))
        while state.encounters.get(encounter.cell) is encounter:
            if not _go_on(state, act, encounter):
                return


def plan_text(side: str, plan: Plan) -> str:
    parts = [
        *([_(_HABIT_TEXTS[plan.stance])] if plan.stance else []),
        _("withdraw below {percent}%", percent=plan.withdraw_below)
        if plan.withdraw_below
        else _("stay until routed"),
        *([_("leave for {cell}", cell=plan.toward)] if plan.toward else []),
        *([_("shoot into the melee")] if plan.shoot else []),
        *([_("favour {score}", score=_(WORDS[plan.favour]))] if plan.favour else []),
    ]
    if plan.cell:
        return _("Plan of {side} at {cell}: {plan}.", side=side, cell=plan.cell, plan=_("; ").join(parts))
    return _("Standing plan of {side}: {plan}.", side=side, plan=_("; ").join(parts))


def _answered_at_once(state: Theatre, side: str, cell: str | None) -> Iterator[str]:
    for encounter in state.encounters.values():
        if side in encounter.choosing and cell in (None, encounter.cell):
            yield _("This also makes your choice at {cell}, at once.", cell=encounter.cell)


def _plan(state: Theatre, act: Act, side: str, cell: str) -> Plan:
    if ahead := act.stand_in(state.seals.newest(PLANS, [side])):
        favoured = ahead.next(ScoreFavoured)
        return Plan(
            withdraw_below=None if ahead.next(SideStayed) else 100,
            toward=ahead.first(TroopMoved).get("cell"),
            shoot=ahead.next(VolleyOrdered).get("side") == side,
            favour=favoured["favour"] if favoured.get("side") == side else None,
        )
    return state.plan_at(side, cell)


def _go_on(state: Theatre, act: Act, encounter: Encounter) -> bool:
    """Take the next step. False when it needs dice, and the table's are all used."""
    cell, battle = encounter.cell, encounter.battle
    leaving = must_leave(state, encounter)
    if battle and battle.deciding and not leaving:
        side = battle.deciding[0]
        threshold = (_plan(state, act, side, cell).withdraw_below or 0) * battle.engaged[side]
        if 100 * strength(state.truth.at(cell, side)) >= threshold:
            act.emit(SideStayed(battle=battle.id, cell=cell, side=side))
            return True
        leaving = [side]
    if act.out_of_table_dice:
        return False
    if leaving:
        troops = state.lined_up(state.truth.at(cell, leaving[0]), WithdrawalBegun)
        withdraw(state, act, encounter, troops, _way_out(state, act, leaving[0], cell))
    else:
        assert battle is not None
        _follow_plans(state, act, battle)
        fight_round(state, act, battle)
    return True


def _follow_plans(state: Theatre, act: Act, battle: Battle) -> None:
    for side in battle.sides:
        plan = _plan(state, act, side, battle.cell)
        has_strategist = any(troop.strategist is not None for troop in state.truth.at(battle.cell, side))
        if plan.favour and has_strategist and not battle.fought and side not in battle.favour:
            act.emit(ScoreFavoured(battle=battle.id, cell=battle.cell, side=side, favour=plan.favour))
        if plan.shoot and battle.rounds and side not in battle.shooting and has_archers(state, battle, side):
            act.emit(VolleyOrdered(battle=battle.id, cell=battle.cell, side=side))


def _way_out(state: Theatre, act: Act, side: str, cell: str) -> str:
    """The plan's cell; or else one with no enemy in view, and the way it came if it can."""
    toward = _plan(state, act, side, cell).toward
    ways_in = {troop.came_from for troop in state.truth.at(cell, side)}
    if state.hearsay and (ahead := act.ahead()):
        ways_in = {ahead.first(TroopMoved).get("cell")}
    return min(
        state.grid.neighbours(cell),
        key=lambda way: (
            way != toward,
            any(view.side != side for view in state.in_view(way)),
            way not in ways_in,
        ),
    )
