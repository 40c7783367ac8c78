"""A battle as states and moves, which the exact calculation and the sample both walk.

Every figure comes from `Combat`, and the order of things is that of `Fight.resolve`.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import NamedTuple

from ledger.rules.nations.battle.combat import Blow, Combat
from ledger.rules.nations.battle.state import OTHER, Role
from ledger.rules.nations.odds.position import Contender, Odds, Position, Verdict
from ledger.rules.nations.units import Domain, Front

# What new things cost, in steps. A step is about the time it takes to follow one move that is known.
_STEPS_PER_TYPE = 15
_STEPS_PER_THROW = 5


class OverBudget(Exception):
    pass


@dataclass(eq=False, slots=True)
class Ranks:
    """A side's living units. Equal ranks are one object."""

    army: dict[str, int]
    hit_points: dict[Domain, int]  # in the domains that have units
    flees: bool


@dataclass(eq=False, slots=True)
class Condition:
    """A side's ranks and its tallies. Equal conditions are one object."""

    ranks: Ranks
    tally: dict[Front, int]
    left: int  # hit points less tallies: every hit lowers it
    # By front, what each new tally there leads to, with the domains reached when a blow has no aim.
    # Conditions that differ only in that tally share it.
    after: dict[Front, dict[tuple[int, tuple[Domain, ...]], "Condition"]]


class Matchup(NamedTuple):
    """All that depends on the two sides' ranks alone."""

    verdict: Verdict | None
    fleeing: Role | None
    blows: dict[Role, Blow | None]  # None for a pass
    attacker_leads: float  # the chance that the attacker wins an initiative roll


class Spread(NamedTuple):
    """What a blow can do."""

    miss: float
    hits: list[tuple[int, float]]  # each damage, and its chance


class Duel:
    def __init__(self, position: Position, combat: Combat, each_round: bool, budget: int) -> None:
        self.position, self.combat, self.each_round = position, combat, each_round
        self.steps_left = budget
        self.throws = _throws(combat.sides)
        self.camps = {role: SideConditions(self, side) for role, side in position.sides.items()}
        for role, side in position.sides.items():
            reached = tuple(combat.targets(position.sides[OTHER[role]].units, side.units))
            self.camps[role].take_tallies(side.tally, reached if combat.combined_arms else ())
        self._matchups: dict[tuple[Ranks, Ranks], Matchup] = {}
        self._spreads: dict[Blow | None, Spread] = {None: Spread(1.0, [])}
        self._steps_per_matchup = _STEPS_PER_TYPE * (
            10 + len(position.attacker.units) + len(position.defender.units)
        )

    def matchup(self, attackers: Ranks, defenders: Ranks) -> Matchup:
        if (known := self._matchups.get((attackers, defenders))) is None:
            self.steps_left -= self._steps_per_matchup
            known = self._matchups[attackers, defenders] = self._new_matchup(attackers, defenders)
        return known

    def spread(self, blow: Blow | None) -> Spread:
        if blow and blow not in self._spreads:
            self.steps_left -= _STEPS_PER_THROW * len(self.throws)
            ways = Counter(self.combat.harm(blow, *dice) for dice in self.throws)
            miss = ways.pop(0, 0) / len(self.throws)
            self._spreads[blow] = Spread(miss, [(damage, n / len(self.throws)) for damage, n in ways.items()])
        return self._spreads[blow]

    def _new_matchup(self, attackers: Ranks, defenders: Ranks) -> Matchup:
        combat, one, other = self.combat, attackers.army, defenders.army
        position = self.position
        if combat.is_beaten(one) or position.retreating == "attacker":
            return Matchup("defender", position.retreating, {}, 0.0)
        if combat.is_beaten(other) or position.retreating or position.abandoned:
            return Matchup("attacker", position.retreating, {}, 0.0)
        blows: dict[Role, Blow | None] = {
            "attacker": self._blow(one, other, position.fortification),
            "defender": self._blow(other, one, 0),
        }
        if all(map(combat.is_harmless, blows.values())):
            return Matchup("stalemate", None, {}, 0.0)
        # Both can be below their thresholds only in a battle that was fought by hand so far.
        first = self.position.owing or "attacker"
        flees = {"attacker": attackers.flees, "defender": defenders.flees}
        advantage = combat.initiative(one) - combat.initiative(other)
        return Matchup(
            None,
            next((role for role in (first, OTHER[first]) if flees[role]), None),
            blows,
            _chance_to_lead(max(-combat.sides, min(combat.sides, advantage)), combat.sides),
        )

    def _blow(self, striker: dict[str, int], struck: dict[str, int], cover: int) -> Blow | None:
        """Without a cap that no dice reach, so that more blows are alike."""
        combat = self.combat
        blow = combat.blow(striker, struck, cover)
        if blow is None or blow.most is None:
            return blow
        worst = combat.damage(blow.attack, blow.defence, combat.sides, 1)
        return blow._replace(most=None) if blow.most >= worst else blow


class SideConditions:
    """The conditions that one side can be in."""

    def __init__(self, duel: Duel, side: Contender) -> None:
        self._duel, self._side, self._combat = duel, side, duel.combat
        self._starting_hit_points = side.starting_hit_points or duel.combat.hit_points(side.units)
        self._steps_per_state = _STEPS_PER_TYPE * (2 + len(side.units))
        self._ranks: dict[tuple[int, ...], Ranks] = {}
        self._conditions: dict[tuple[object, ...], Condition] = {}
        self._after: dict[tuple[object, ...], dict[tuple[int, tuple[Domain, ...]], Condition]] = {}
        self.start = self._condition(self._ranks_of(dict(side.units)), {})

    def take_tallies(self, tallies: Mapping[Front, int], reached: tuple[Domain, ...]) -> None:
        """Start from what the side has suffered already, losses owed included."""
        for front, tally in tallies.items():
            if front in self.start.after:
                self.start = self.wounded(self.start, front, tally, reached)

    def wounded(
        self, before: Condition, domain: Front, damage: int, reached: tuple[Domain, ...] = ()
    ) -> Condition:
        ranks, after = before.ranks, before.after[domain]
        whole = (
            sum(map(ranks.hit_points.__getitem__, reached)) if domain == "all" else ranks.hit_points[domain]
        )
        total = min(before.tally.get(domain, 0) + damage, whole)
        if (known := after.get((total, reached))) is None:
            self._duel.steps_left -= self._steps_per_state
            combat, exposed = self._combat, ranks.army
            if domain == "all":
                exposed = {unit: n for unit, n in exposed.items() if combat.types[unit].domain in reached}
            if fallen := combat.losses(exposed, domain, total, self._side.losing):
                ranks = self._ranks_of({unit: n - fallen.get(unit, 0) for unit, n in ranks.army.items()})
            known = after[total, reached] = self._condition(
                ranks, before.tally | {domain: total - combat.hit_points(fallen)}
            )
        return known

    def _ranks_of(self, army: dict[str, int]) -> Ranks:
        key = tuple(army.get(unit, 0) for unit in self._side.units)
        if key not in self._ranks:
            self._duel.steps_left -= self._steps_per_state
            combat, living = self._combat, {unit: count for unit, count in army.items() if count}
            hit_points: dict[Domain, int] = {}
            for unit, count in living.items():
                kind = combat.types[unit]
                hit_points[kind.domain] = hit_points.get(kind.domain, 0) + count * kind.hit_points
            flees = combat.must_retreat(living, self._starting_hit_points, self._side.retreat_below)
            self._ranks[key] = Ranks(living, hit_points, flees)
        return self._ranks[key]

    def _condition(self, ranks: Ranks, tally: dict[Front, int]) -> Condition:
        fronts: Iterable[Front] = ["all"] if self._combat.combined_arms else ranks.hit_points
        tally = {front: tally.get(front, 0) for front in fronts}
        key = (ranks, *tally.values())
        if key not in self._conditions:
            self._duel.steps_left -= self._steps_per_state
            after = {
                domain: self._after.setdefault((ranks, *(tally | {domain: None}).values()), {})
                for domain in tally
            }
            left = sum(ranks.hit_points.values()) - sum(tally.values())
            self._conditions[key] = Condition(ranks, tally, left, after)
        return self._conditions[key]


class Endings:
    """The ways a battle ends, each with a weight: a chance, or a count of samples."""

    def __init__(self, position: Position) -> None:
        self._position = position
        self._weights: dict[tuple[Verdict, Role | None, Ranks, Ranks], float] = {}

    def add(
        self, verdict: Verdict, fled: Role | None, attackers: Ranks, defenders: Ranks, weight: float
    ) -> None:
        key = verdict, fled, attackers, defenders
        self._weights[key] = self._weights.get(key, 0.0) + weight

    def odds(self) -> Odds:
        sides = self._position.sides
        verdicts = dict.fromkeys(("attacker", "defender", "stalemate"), 0.0)
        retreats = dict.fromkeys(sides, 0.0)
        losses = {role: dict.fromkeys(side.units, 0.0) for role, side in sides.items()}
        total = 0.0
        for (verdict, fled, *survivors), weight in self._weights.items():
            total += weight
            verdicts[verdict] += weight
            if fled:
                retreats[fled] += weight
            for (role, side), ranks in zip(sides.items(), survivors, strict=True):
                for unit, count in side.units.items():
                    losses[role][unit] += weight * (count - ranks.army.get(unit, 0))
        # Dividing also makes a certainty exactly 1, whatever the rounding on the way.
        return Odds(
            verdicts["attacker"] / total,
            verdicts["defender"] / total,
            verdicts["stalemate"] / total,
            {role: weight / total for role, weight in retreats.items()},
            {role: {unit: n / total for unit, n in lost.items()} for role, lost in losses.items()},
        )


def _throws(sides: int) -> list[tuple[int, ...]]:
    return list(product(range(1, sides + 1), repeat=2))


@cache
def _chance_to_lead(advantage: int, sides: int) -> float:
    """A tie is rolled again, so it doesn't count (N5)."""
    leads = [lead > 0 for own, other in _throws(sides) if (lead := advantage + own - other)]
    return sum(leads) / len(leads)
