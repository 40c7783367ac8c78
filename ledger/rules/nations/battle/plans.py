"""Sealed battle plans (N12)."""

from collections import Counter
from typing import Annotated, ClassVar

from pydantic import Field

from ledger.core.act import Act, Ahead
from ledger.core.model import Event, Json, Order
from ledger.core.seals import SecretSealed
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.language.slots import Listed, Percent
from ledger.rules.nations.battle.state import OTHER, Battle, Plan
from ledger.rules.nations.state import World
from ledger.rules.nations.units import CELL, UNIT, type_name, unit_name

BATTLE_PLAN = "battle plan"
STANDING_PLAN = "standing plan"


class PlanMade(Event):
    TYPE = "plan.made"
    nation: str
    plan: Plan

    def apply(self, state: World) -> None:
        others = [plan for plan in state.plans.get(self.nation, ()) if plan.cell != self.plan.cell]
        state.plans[self.nation] = [*others, self.plan]

    def tell(self) -> str:
        return plan_text(self.nation, self.plan)


class MakePlan(Order):
    VERB = "plan"
    ENGLISH = (
        "plan (for|at) [{cell}] [losing {losing}] (,) [retreat below {retreat_below}] ((,) losing {losing})",
    )
    FRENCH = (
        "plan|planifie|planifier (pour|en) ((la) case) [{cell}] (en) [perdant|perd|perdre|pertes {losing}] "
        "(,|et) [retraite (en|au) [sous|à|dessous] (de) {retreat_below}]",
    )
    WORDS = (
        "lose first, sacrifice first, order losses, ~lose, ~retreat, ~withdraw, ~fall back",
        "perdre abord, perdre premier, perdre priorité, sacrifier abord, sacrifier premier, sacrifier "
        "priorité, ordre pertes, ~retraite, ~battre retraite, ~replier, ~repli, ~retirer, ~fuir",
    )
    IMPLIED = ("cell",)
    HELP = N_("Seal an order of losses and a point of retreat, for one battle or, with no cell, for all.")
    EXAMPLE = "Avalon: plan B8 losing militia, basic retreat below 40%"
    RULE = "N12"
    SEALED_AS, SEALED_ALONE = "plan", True
    SPELT_OUT: ClassVar = {
        "cell": (N_("For all battles."), N_("Only for the battle at {value}.")),
        "losing": (
            N_("The weakest units are lost first."),
            N_("Lost first, in this order: {value}. The others are lost last."),
        ),
        "retreat_below": (
            N_("No retreat: the fight goes on to the end."),
            N_("Retreat below {value} of the hit points at the start."),
        ),
    }
    cell: Annotated[str | None, CELL] = None
    losing: Annotated[list[str] | None, Listed(UNIT, N_("TYPES"), ranked=True)] = None
    retreat_below: Annotated[int | None, Field(ge=0, le=100), Percent(0, 100)] = None

    def decide(self, state: World, act: Act) -> None:
        battle = state.battles.get(self.cell or "")
        check_battlefield(state, self.cell)
        if self.cell is None:
            act.open(state.seals.select(STANDING_PLAN, act.actor))
        plan = Plan(
            cell=self.cell,
            battle=battle.id if battle else None,
            losing=self.losing or [],
            retreat_below=self.retreat_below,
        )
        topic = BATTLE_PLAN if self.cell else STANDING_PLAN
        act.seal(topic, PlanMade(nation=act.actor, plan=plan), with_order=True)

    @classmethod
    def stand_in(cls, state: World, ahead: Ahead) -> Order:
        if ahead.first(SecretSealed)["topic"] == STANDING_PLAN:
            return cls()
        return cls(cell=next(cell for cell, land in state.land.items() if not land.metropole))


def check_battlefield(state: World, cell: str | None) -> None:
    if cell and (cell not in state.land or state.land[cell].metropole):
        raise Refusal(_("There can be no battle at {cell}.", cell=cell))


def consult_plan(state: World, act: Act, battle: Battle, general: str) -> Plan | None:
    """The plan that a general follows in this battle. Whether they have one for it is itself a secret."""
    ahead = act.stand_in(state.seals.select(BATTLE_PLAN, general))
    plan = plan_for(state, battle, general)
    if ahead is None and plan and plan.cell:
        return plan
    standing = state.seals.select(STANDING_PLAN, general)
    ahead = act.stand_in(standing) or ahead
    return plan_as_published(state, battle, general, ahead, has_one=bool(standing)) if ahead else plan


def plan_for(state: World, battle: Battle, general: str) -> Plan | None:
    """Reads secrets without saying so: for a general's own eyes, or after `consult_plan`."""
    plans = state.plans.get(general, [])
    for plan in plans:
        if plan.cell == battle.cell and plan.battle in (None, battle.id):
            return plan
    return next((plan for plan in plans if plan.cell is None), None)


def plan_text(nation: str, plan: Plan) -> str:
    losses = ", ".join(unit_name(unit, 2) for unit in plan.losing)
    parts = [
        _("lose first {types}", types=losses) if losses else _("default losses"),
        _("retreat below {percent}%", percent=plan.retreat_below) if plan.retreat_below else _("no retreat"),
    ]
    if plan.cell:
        return _(
            "Plan of {nation} at {cell}: {plan}.", nation=nation, cell=plan.cell, plan=_("; ").join(parts)
        )
    return _("Standing plan of {nation}: {plan}.", nation=nation, plan=_("; ").join(parts))


def plan_as_published(
    state: World, battle: Battle, general: str, ahead: Ahead, *, has_one: bool
) -> Plan | None:
    """For the audit: a plan that fits the next event. With `has_one`, the general is known to have one."""
    event = ahead.events[0] if ahead.events else {}
    kind = event.get("type")
    if kind == "losses.owed" and not has_one:
        return None
    retreats = kind == "retreat.ordered" and event["general"] == general
    losing = _order_of_losses(state, battle, event) if kind == "units.fell" else []
    return Plan(losing=losing, retreat_below=100 if retreats else None)


def _order_of_losses(state: World, battle: Battle, fell: Json) -> list[str]:
    """One that fells these units, if any does: a type that loses the right number now may as well go next."""
    side, domain = battle.sides[fell["side"]], fell["domain"]
    reached = state.targets(battle, OTHER[fell["side"]])
    exposed = {unit: count for unit, count in side.army.items() if state.types[unit].domain in reached}
    fallen = Counter[str]()
    for part in fell["troops"]:
        fallen[part["unit"]] += part["count"]
    losing: list[str] = []

    def may_go_next(name: str) -> bool:
        tried = state.combat.losses(exposed, domain, side.tally[domain], [*losing, name])
        return all(tried.get(unit, 0) == fallen[unit] for unit in exposed if type_name(unit) == name)

    names = sorted(set(map(type_name, fallen)))
    while name := next(filter(may_go_next, names), None):
        losing.append(name)
        names.remove(name)
    return losing
