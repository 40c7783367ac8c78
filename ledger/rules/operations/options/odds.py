"""The chances in a round of battle, from the troops in view (O3, O18)."""

from collections.abc import Collection
from functools import cache
from typing import NamedTuple

from ledger.rules.operations.battle.rounds import DIE
from ledger.rules.operations.forces import in_units, nearest, tenth
from ledger.rules.operations.reasons import Score, Trial
from ledger.rules.operations.scores import PENALTY, STRATEGIST_BONUS, lead_bonus
from ledger.rules.operations.state import Theatre


class Army(NamedTuple):
    soldiers: int
    hit_points: int
    combat: int
    rerolls: bool


def armies(
    state: Theatre, cell: str, attacker: str, defender: str, tiring: Collection[str] = ()
) -> dict[str, Army]:
    """As they would fight the next round. The troops in `tiring` have no free attack left."""
    battle = state.encounters[cell].battle
    views = {
        side: [view for view in state.in_view(cell) if view.side == side] for side in (attacker, defender)
    }
    soldiers = {side: sum(view.soldiers for view in army) for side, army in views.items()}
    hit_point = battle.hit_point if battle else tenth(max(soldiers.values()))
    points = {side: in_units(number, hit_point) for side, number in soldiers.items()}
    found = {}
    for side, enemy in (attacker, defender), (defender, attacker):
        defends = side == defender
        total = sum(
            view.soldiers * (view.combat.value - PENALTY * (not defends and view.name in tiring))
            for view in views[side]
        )
        combat = nearest(total, soldiers[side]) + lead_bonus(points[side] - points[enemy])
        combat += state.place(cell).defence_combat * defends
        combat += STRATEGIST_BONUS * bool(battle and battle.edge == (side, "combat"))
        rerolls = defends and any(view.consolidated for view in views[side])
        found[side] = Army(soldiers[side], points[side], combat, rerolls)
    return found


@cache
def chance(army: Army, enemy: Army) -> int:
    """To win the opposed test, in per cent. A tie is no win."""
    theirs = _margins(enemy)
    won = sum(
        weight * other for margin, weight in _margins(army) for against, other in theirs if margin > against
    )
    return nearest(100 * won, DIE**4)


def _margins(army: Army) -> list[tuple[int, int]]:
    """Each margin, with how many of all the pairs of a die and its reroll give it."""
    trials = [Trial(score=Score(base=army.combat, terms=[]), die=die) for die in range(1, DIE + 1)]
    rerolled = [army.rerolls and not trial.passed for trial in trials]
    again = sum(rerolled)
    return [
        (trial.margin, DIE * (not failed) + again) for trial, failed in zip(trials, rerolled, strict=True)
    ]
