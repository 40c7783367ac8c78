"""The ways in which an attacked cell can be defended, and the chances against each (N15–N17)."""

from collections.abc import Iterator
from typing import NamedTuple

from ledger.errors import passes
from ledger.i18n import _
from ledger.options.seat import Seat
from ledger.rules.nations.battle.defence import Defend, free_elsewhere, half_army
from ledger.rules.nations.battle.state import Battle, Role
from ledger.rules.nations.options.chances import chance_of
from ledger.rules.nations.options.pickers import able_on, unit_counters
from ledger.rules.nations.state import World
from ledger.rules.nations.units import Force, by_type


class WayToDefend(NamedTuple):
    order: Defend
    label: str
    how: str  # in another's sentence


def ways_to_defend(state: World, battle: Battle) -> Iterator[WayToDefend]:
    cell, enemies = battle.cell, battle.sides["attacker"].nations
    yield WayToDefend(Defend(cell=cell), _("Defend alone"), _("alone"))
    if neighbours_to_call(state, battle):
        around = Defend(cell=cell, all_around=True)
        yield WayToDefend(around, _("Defend with the neighbours"), _("with its neighbours"))
    loyal = {
        group: count for group, count in half_of_army(state, battle).items() if group.owner not in enemies
    }
    counters = unit_counters(state, battle.sides["defender"].nation, loyal)
    if (units := [counter.make(counter.most) for counter in counters]) and passes(
        half_army, state, battle, units
    ):
        yield WayToDefend(
            Defend(cell=cell, units=units), _("Defend with half the army"), _("with half the army")
        )


def neighbours_to_call(state: World, battle: Battle) -> list[str]:
    nation, around = battle.sides["defender"].nation, state.board.cells[battle.cell].neighbours
    return [] if battle.is_counter_attack else [cell for cell in around if state.holder(cell) == nation]


def half_of_army(state: World, battle: Battle) -> Force:
    """What may come to a second assault: half of each type, the defender's own before hired ones."""
    if battle.assault < 2 or battle.is_counter_attack:
        return {}
    nation = battle.sides["defender"].nation
    elsewhere = able_on(state, battle.cell, free_elsewhere(state, battle))
    left, half = {unit: count // 2 for unit, count in by_type(elsewhere).items()}, Force()
    for group in sorted(elsewhere, key=lambda group: (group.owner != nation, group)):
        if count := min(elsewhere[group], left[group.unit]):
            half[group] = count
            left[group.unit] -= count
    return half


def chances_by_defence(seat: Seat[World], battle: Battle, role: Role) -> list[str]:
    parts = [
        _(
            "{chance} if it is defended {how}",
            chance=chance_of(seat.state, battle, role, seat.actor, way.order),
            how=way.how,
        )
        for way in ways_to_defend(seat.state, battle)
    ]
    if role == "attacker":
        return [_("Chances of taking the cell: {chances}.", chances=_("; ").join(parts))]
    return [_("Chances of holding the cell: {chances}.", chances=_("; ").join(parts))]
