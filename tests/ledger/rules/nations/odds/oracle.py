"""Odds worked out from the rule text alone, with none of the product's code.

A battle is a Markov chain, one step for each roll. Nothing is merged or solved in closed form.
"""

from collections import defaultdict
from fractions import Fraction
from functools import cache
from math import ceil, lcm
from typing import NamedTuple

from icepool import Die, d10

# name: (tier from the lowest, attack, defence, initiative, domain, other domains in reach)
TYPES = {
    "improvised": (0, 1, 1, 0, "land", ()),
    "militia": (1, 2, 1, 0, "land", ()),
    "basic": (2, 3, 2, 1, "land", ()),
    "medium": (3, 5, 4, 2, "land", ()),
    "elite": (4, 7, 5, 3, "land", ()),
    "galley": (2, 4, 2, 1, "naval", ()),
    "frigate": (3, 6, 2, 2, "naval", ("land",)),
    "kite": (1, 3, 1, 4, "air", ("land", "naval")),
    "archer": (2, 2, 1, 1, "land", ("air",)),
    "fort": (4, 0, 12, 0, "land", ()),
}
DOMAINS = ("land", "naval", "air")
WINNERS = ("attacker", "defender")


class State(NamedTuple):
    next: str  # "roll", "strike", "parting", or how it ended
    armies: tuple
    tallies: tuple = ((0, 0, 0), (0, 0, 0))
    striker: int = 0
    strikes: int = 0


def hit_points(army):
    return sum(3 * TYPES[name][2] * count for name, count in army)


def reaches(striker, enemy):
    return TYPES[enemy][4] in (TYPES[striker][4], *TYPES[striker][5])


@cache
def damage_die(attack, defence, scaled):
    def total(score):
        return score + d10 * (ceil(score / 10) if scaled else 1)

    return (total(attack) - total(defence)).map(lambda lead: max(lead, 0))


@cache
def initiative_die(advantage):
    return (advantage + d10 - d10).reroll([0], depth="inf").map(lambda lead: 0 if lead > 0 else 1)


class Oracle:
    def __init__(
        self,
        attacker,
        defender,
        *,
        scaled=False,
        each_round=False,
        losing=((), ()),
        below=(0, 0),
        combined=False,
        ashore=False,
        fort=0,
    ):
        self.start = State("roll", (tuple(attacker.items()), tuple(defender.items())))
        self.aim = cache(self.aim)
        self.scaled, self.each_round, self.losing, self.below = scaled, each_round, losing, below
        self.combined, self.ashore, self.forts = combined, ashore, (0, fort)

    def chances(self):
        """The three chances, and each side's expected losses, once next to nothing is still fighting."""
        step = cache(lambda state: [(to, float(chance)) for to, chance in self.step(state).items()])
        verdicts = dict.fromkeys((*WINNERS, "stalemate"), 0.0)
        losses = [{name: 0.0 for name, _count in army} for army in self.start.armies]
        fighting = {self.start: 1.0}
        while sum(fighting.values()) > 1e-12:
            reached = defaultdict(float)
            for state, chance in fighting.items():
                for to, share in step(state):
                    reached[to] += chance * share
            fighting = {state: chance for state, chance in reached.items() if state.next not in verdicts}
            for state in reached.keys() - fighting.keys():
                verdicts[state.next] += reached[state]
                for lost, before, after in zip(losses, self.start.armies, state.armies, strict=True):
                    for (name, was), (_name, now) in zip(before, after, strict=True):
                        lost[name] += reached[state] * (was - now)
        return verdicts, dict(zip(WINNERS, losses, strict=True))

    def rational_chances(self):
        """As fractions, by icepool's own solver. For very small fights."""

        def step(packed):
            ways = self.step(State(*packed))
            whole = lcm(*(chance.denominator for chance in ways.values()))
            return Die({tuple(to): int(chance * whole) for to, chance in ways.items()})

        ends = (
            Die([tuple(self.start)]).map(step, star=False, repeat="inf").map(lambda end: end[0], star=False)
        )
        return {verdict: ends.probability(verdict) for verdict in (*WINNERS, "stalemate")}

    def step(self, state):
        if state.next not in ("roll", "strike", "parting"):
            return {state: Fraction(1)}
        if state.next == "roll":
            if ended := self.ended(state):
                return {ended: Fraction(1)}
            one, other = (sum(TYPES[name][3] * count for name, count in army) for army in state.armies)
            die = initiative_die(one - other)
            return {
                state._replace(next="strike", striker=first, strikes=0): die.probability(first)
                for first in die
            }
        target, die = self.aim(state.armies, state.striker)
        ways = defaultdict(Fraction)
        for damage in die:
            ways[self.then(self.hurt(state, *target, damage) if damage else state)] += die.probability(damage)
        return ways

    def aim(self, armies, side):
        """The tally and the types that are struck, and the damage."""
        striker, struck, fort = armies[side], armies[1 - side], self.forts[1 - side]
        if self.combined:
            return self.all_at_once(striker, struck, fort)
        options = []
        for index, domain in enumerate(DOMAINS):
            shooters = [(n, c) for n, c in striker if c and domain in (TYPES[n][4], *TYPES[n][5])]
            attack = sum(TYPES[name][1] * count for name, count in shooters)
            defence = sum(TYPES[name][2] * count for name, count in struck if TYPES[name][4] == domain)
            if shooters and defence:
                die = damage_die(attack, defence + fort, self.scaled)
                options.append((die.max_outcome() > 0, attack - defence, -index, die))
        if not options:
            return None, Die([0])
        best = max(options, key=lambda option: option[:3])
        return (-best[2], [name for name, _count in struck if TYPES[name][4] == DOMAINS[-best[2]]]), best[3]

    def all_at_once(self, striker, struck, fort):
        """N36, unit by unit."""
        ours, theirs = ([name for name, count in army for _ in range(count)] for army in (striker, struck))
        strikers = [one for one in ours if any(reaches(one, enemy) for enemy in theirs)]
        reached = [enemy for enemy in theirs if any(reaches(one, enemy) for one in strikers)]
        if not reached:
            return None, Die([0])
        by_all = [enemy for enemy in reached if all(reaches(one, enemy) for one in strikers)]
        others = [enemy for enemy in reached if enemy not in by_all]
        cap = sum(3 * TYPES[enemy][2] for enemy in by_all) + sum(
            TYPES[one][1] for one in strikers if any(reaches(one, enemy) for enemy in others)
        )
        attack, defence = sum(TYPES[one][1] for one in strikers), sum(TYPES[enemy][2] for enemy in reached)
        return (0, reached), damage_die(attack, defence + fort, self.scaled).map(
            lambda damage: min(damage, cap)
        )

    def hurt(self, state, domain, exposed, damage):
        struck = 1 - state.striker
        army, tallies = dict(state.armies[struck]), list(state.tallies[struck])
        tallies[domain] += damage
        for name in [*self.losing[struck], *sorted(army, key=lambda name: (*TYPES[name][:2], name))]:
            while army.get(name) and name in exposed and 3 * TYPES[name][2] <= tallies[domain]:
                army[name] -= 1
                tallies[domain] -= 3 * TYPES[name][2]
        armies, both = list(state.armies), list(state.tallies)
        armies[struck], both[struck] = tuple(army.items()), tuple(tallies)
        return state._replace(armies=tuple(armies), tallies=tuple(both))

    def then(self, state):
        struck = 1 - state.striker
        if state.next == "parting":
            return State(WINNERS[state.striker], state.armies)
        if ended := self.ended(state):
            return ended
        if 100 * hit_points(state.armies[struck]) < self.below[struck] * hit_points(
            self.start.armies[struck]
        ):
            return state._replace(next="parting")
        if self.each_round and state.strikes == 1:
            return state._replace(next="roll", striker=0, strikes=0)
        return state._replace(striker=struck, strikes=int(self.each_round))

    def ended(self, state):
        for side, army in enumerate(state.armies):
            if not any(count and not (self.ashore and TYPES[name][4] == "naval") for name, count in army):
                return State(WINNERS[1 - side], state.armies)
        if all(self.aim(state.armies, side)[1].max_outcome() == 0 for side in (0, 1)):
            return State("stalemate", state.armies)
        return None
