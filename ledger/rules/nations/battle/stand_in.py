"""For the audit: a plan that gives the published choice, while the real one is sealed (N12)."""

from collections import Counter

from ledger.core.act import Ahead
from ledger.core.model import Json
from ledger.rules.nations.battle.state import OTHER, Battle, Plan
from ledger.rules.nations.state import World
from ledger.rules.nations.units import type_name


def plan_as_published(
    state: World, battle: Battle, general: str, ahead: Ahead, *, has_one: bool
) -> Plan | None:
    """`has_one` says that the general is known to have a plan for this battle."""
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
    reached = state.combat.targets(battle.sides[OTHER[fell["side"]]].army, side.army)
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
