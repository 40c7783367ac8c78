"""Which units fall (N7, N8)."""

from collections.abc import Mapping, Sequence

from ledger.core.act import Act
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.names import fold
from ledger.rules.nations.armies import draw, take
from ledger.rules.nations.battle.event import BattleEvent
from ledger.rules.nations.battle.plans import consult_plan
from ledger.rules.nations.state import Battle, Role, World
from ledger.rules.nations.treaties.debts import charge_for_losses
from ledger.rules.nations.units import (
    Domain,
    Force,
    Group,
    Troops,
    UnitCount,
    add,
    by_type,
    troops_of,
    troops_text,
    unit_name,
)


class LossesOwed(BattleEvent):
    TYPE = "losses.owed"
    side: Role
    general: str
    domain: Domain
    tally: int

    def apply(self, state: World) -> None:
        state.battles[self.cell].owed = self.side, self.domain

    def tell(self) -> str:
        return _("{general} must pick losses for a tally of {tally}.", general=self.general, tally=self.tally)


class UnitsFell(BattleEvent):
    TYPE = "units.fell"
    side: Role
    nation: str
    domain: Domain
    troops: list[Troops]
    hit_points: int
    tally: int  # what stays on it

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
        return _(
            "{nation} loses {units} ({hit_points} hit points; {tally} left on the tally).",
            nation=self.nation,
            units=troops_text(self.troops, self.nation),
            hit_points=self.hit_points,
            tally=self.tally,
        )


def settle(state: World, act: Act, battle: Battle, role: Role, domain: Domain, *, may_wait: bool) -> None:
    """Turn a tally into losses, or leave the choice to the general when there is one to make."""
    side = battle.sides[role]
    exposed, tally = _exposed(state, side.force, domain), side.tally[domain]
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
    losses: Force = {}
    for unit, count in fallen.items():
        take(exposed, _in_falling_order(exposed, unit, battle.cell), count, losses)
    _fall(state, act, battle, role, domain, losses)


def lose_chosen(state: World, act: Act, battle: Battle, wanted: Sequence[UnitCount]) -> None:
    assert battle.owed is not None
    role, domain = battle.owed
    side = battle.sides[role]
    survivors, losses = _exposed(state, side.force, domain), Force()
    for ask in sorted(wanted, key=lambda ask: ask.owner is None):
        groups = _in_falling_order(survivors, ask.unit, battle.cell)
        named = [group for group in groups if group.owner == (ask.owner or side.general)]
        if ask.owner or sum(survivors[group] for group in named) >= ask.count:
            groups = named
        if sum(survivors[group] for group in groups) < ask.count:
            draw(survivors, [ask], side.general, "N7")
        take(survivors, groups, ask.count, losses)
    _check_choice(state, side.tally[domain], by_type(losses), by_type(survivors))
    _fall(state, act, battle, role, domain, losses)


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


def _exposed(state: World, force: Force, domain: Domain) -> Force:
    return {group: count for group, count in force.items() if state.types[group.unit].domain == domain}


def _in_falling_order(force: Force, unit: str, cell: str) -> list[Group]:
    """The owner who has most first; then the attacked cell, and the other cells in name order."""
    owned: dict[str, int] = {}
    groups = [group for group in force if group.unit == unit]
    for group in groups:
        owned[group.owner] = owned.get(group.owner, 0) + force[group]
    return sorted(groups, key=lambda g: (-owned[g.owner], fold(g.owner), g.stood != cell, fold(g.stood), g))


def _fall(state: World, act: Act, battle: Battle, role: Role, domain: Domain, losses: Force) -> None:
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
            tally=side.tally[domain] - hit_points,
        )
    )
    charge_for_losses(state, act, losses)
