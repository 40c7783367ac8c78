"""The chances of a battle, if the referee resolved it now."""

from collections.abc import Mapping

from ledger.rules.nations.battle.combat import Combat
from ledger.rules.nations.house_rules import HouseRules
from ledger.rules.nations.odds.duel import Duel, OverBudget
from ledger.rules.nations.odds.exact import exact_odds
from ledger.rules.nations.odds.position import Contender, Odds, Position
from ledger.rules.nations.odds.sampling import sampled_odds
from ledger.rules.nations.units import UnitType

__all__ = ["Contender", "Position", "odds"]  # docs/reference/odds.md shows them here

# Counted in steps, not seconds, so that a question gets the same answer on every machine.
BUDGET = 16_000_000


def odds(
    position: Position, types: Mapping[str, UnitType], house_rules: HouseRules, budget: int = BUDGET
) -> Odds:
    """Exact if that takes at most `budget` steps; otherwise a seeded sample, for half as many."""
    needs_boots = house_rules.coasts and not position.at_sea
    combat = Combat(types, house_rules.scaled_die, house_rules.combined_arms, needs_boots, position.die)
    try:
        return exact_odds(Duel(position, combat, house_rules.initiative_each_round, budget))
    except OverBudget:
        pass
    return sampled_odds(Duel(position, combat, house_rules.initiative_each_round, budget // 2))
