"""Which units fall (N7, N8)."""

from collections.abc import Mapping, Sequence

from ledger.core.act import Act
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.names import fold
from ledger.rules.nations.armies import draw, take
from ledger.rules.nations.battle.plans import consult_plan
from ledger.rules.nations.battle.stages import BattleEvent
from ledger.rules.nations.battle.state import OTHER, Battle, Role
from ledger.rules.nations.state import World
from ledger.rules.nations.treaties.debts import charge_for_losses
from ledger.rules.nations.units import (
    Force,
    Front,
    Group,
    Troops,
    UnitCount,
    add,
    by_type,
    troops_of,
    troops_text,
    type_name,
    unit_name,
)


class LossesOwed(BattleEvent):
    TYPE = "losses.owed"
    side: Role
    general: str
    domain: Front
    tally: int

    def apply(self, state: World) -> None:
        state.battles[self.cell].owed = self.side, self.domain

    def tell(self) -> str:
        return _("{general} must pick losses for a tally of {tally}.", general=self.general, tally=self.tally)


class UnitsFell(BattleEvent):
    TYPE = "units.fell"
    side: Role
    nation: str
    domain: Front
    troops: list[Troops]
    hit_points: int
    tally: int  # what stays on it
    attested: bool | None = None  # in a battle fought elsewhere, which has no tally (N47)

    def apply(self, state: World) -> None:
        battle = state.battles[self.cell]
        side = battle.sides[self.side]
        battle.owed, side.tally[self.domain] = None, self.tally
        for part in self.troops:
            add(side.force, part.group, -part.count)
            if not part.levy:
                fallen = state.nations[part.owner].fallen
                fallen[part.unit] = fallen.get(part.unit, 0) + part.count

    def tell(self) -> str:
        owners = {part.owner for part in self.troops}
        nation = owners.pop() if len(owners) == 1 else self.nation
        units = troops_text(self.troops, nation)
        if self.attested:
            return _("{nation} loses {units}.", nation=nation, units=units)
        return _(
            "{nation} loses {units} ({hit_points} hit points; {tally} left on the tally).",
            nation=nation,
            units=units,
            hit_points=self.hit_points,
            tally=self.tally,
        )


def settle(state: World, act: Act, battle: Battle, role: Role, domain: Front, *, may_wait: bool) -> None:
    """Turn a tally into losses, or leave the choice to the general when there is one to make."""
    side = battle.sides[role]
    exposed, tally = exposed_units(state, battle, role, domain), side.tally[domain]
    army = by_type(exposed)
    fallen = state.combat.losses(army, domain, tally)
    if not fallen:
        return
    if fallen != army and len({(group.owner, group.unit) for group in exposed}) > 1:
        if plan := consult_plan(state, act, battle, side.general):
            fallen = state.combat.losses(army, domain, tally, plan.losing)
        elif may_wait:
            act.emit(
                LossesOwed(
                    battle=battle.id,
                    cell=battle.cell,
                    side=role,
                    general=side.general,
                    domain=domain,
                    tally=tally,
                )
            )
            return
    fall(state, act, battle, role, domain, default_losses(exposed, fallen, battle.cell))


def default_losses(exposed: Force, fallen: Mapping[str, int], cell: str) -> Force:
    """Whose units fall, and from where, given how many of each type (N8)."""
    losses: Force = {}
    for unit, count in fallen.items():
        alike = {group: living for group, living in exposed.items() if group.unit == unit}
        take(alike, _in_falling_order(alike, cell), count, losses)
    return losses


def lose_chosen(state: World, act: Act, battle: Battle, wanted: Sequence[UnitCount]) -> None:
    assert battle.owed is not None
    role, domain = battle.owed
    side = battle.sides[role]
    survivors = exposed_units(state, battle, role, domain)
    losses = named_losses(survivors, wanted, side.general, battle.cell, "N7")
    _check_choice(state, side.tally[domain], by_type(losses), by_type(survivors))
    fall(state, act, battle, role, domain, losses)


def named_losses(pool: Force, wanted: Sequence[UnitCount], nation: str, cell: str, rule: str) -> Force:
    """Take units out of the pool. Those whose owner isn't named are the nation's, if it has enough."""
    losses: Force = {}
    for ask in sorted(wanted, key=lambda ask: ask.owner is None):
        alike = {group: count for group, count in pool.items() if type_name(group.unit) == ask.unit}
        groups = _in_falling_order(alike, cell)
        named = [group for group in groups if group.owner == (ask.owner or nation)]
        if ask.owner or sum(pool[group] for group in named) >= ask.count:
            groups = named
        if sum(pool[group] for group in groups) < ask.count:
            draw(pool, [ask], nation, rule)  # which refuses, and says what there is
        take(pool, groups, ask.count, losses)
    return losses


def _check_choice(state: World, tally: int, fallen: Mapping[str, int], survivors: Mapping[str, int]) -> None:
    spent = state.combat.hit_points(fallen)
    if spent > tally:
        raise Refusal(
            _(
                "These losses come to {spent} hit points, more than the tally of {tally}.",
                spent=spent,
                tally=tally,
            )
        )
    weakest = min(survivors, key=lambda unit: (state.types[unit].hit_points, unit), default=None)
    if weakest and state.types[weakest].hit_points <= tally - spent:
        raise Refusal(
            _(
                "These losses come to {spent} of a tally of {tally}. "
                "The {left} left would fell one more {unit} ({hit_points}).",
                spent=spent,
                tally=tally,
                left=tally - spent,
                unit=unit_name(weakest),
                hit_points=state.types[weakest].hit_points,
            )
        )


def exposed_units(state: World, battle: Battle, role: Role, domain: Front) -> Force:
    """Those of a side that can fall: in the domain aimed at or, with no aim, in the enemy's reach."""
    side = battle.sides[role]
    domains = list(state.targets(battle, OTHER[role])) if domain == "all" else [domain]
    return {group: count for group, count in side.force.items() if state.types[group.unit].domain in domains}


def _in_falling_order(alike: Force, cell: str) -> list[Group]:
    """The owner who has most first; then the attacked cell, and the other cells in name order."""
    owned: dict[str, int] = {}
    for group, count in alike.items():
        owned[group.owner] = owned.get(group.owner, 0) + count
    return sorted(alike, key=lambda g: (-owned[g.owner], fold(g.owner), g.stood != cell, fold(g.stood), g))


def fall(
    state: World,
    act: Act,
    battle: Battle,
    role: Role,
    domain: Front,
    losses: Force,
    *,
    attested: bool = False,
) -> None:
    side = battle.sides[role]
    hit_points = state.combat.hit_points(by_type(losses))
    act.emit(
        UnitsFell(
            battle=battle.id,
            cell=battle.cell,
            side=role,
            nation=side.nation,
            domain=domain,
            troops=troops_of(losses),
            hit_points=hit_points,
            tally=0 if attested else side.tally[domain] - hit_points,
            attested=attested or None,
        )
    )
    charge_for_losses(state, act, losses)
