"""Sampled odds, for a fight with too many states: play it many times, with dice from a fixed seed."""

from dataclasses import replace
from math import sqrt
from random import Random

from ledger.errors import Refusal
from ledger.i18n import _
from ledger.rules.nations.battle.state import OTHER, Role
from ledger.rules.nations.odds.duel import Condition, Duel, Endings, Matchup
from ledger.rules.nations.odds.position import Odds

MOST_SAMPLES = 20_000
_LEAST_STEPS = 200_000
_STEPS_PER_STRIKE = 15
_CALM_STRIKES = 20  # without a loss, before a leap is tried
_HITS_PER_LEAP = 30  # enough for their sum to be close to normal
_Z = 1.96  # 95%


def sampled_odds(duel: Duel) -> Odds:
    duel.steps_left = allowed = max(duel.steps_left, _LEAST_STEPS)
    dice, endings, samples = Random(0), Endings(duel.position), 0
    while samples < MOST_SAMPLES and duel.steps_left > 0:
        _SampledBattle(duel, dice, give_up_at=-allowed).play(endings)
        samples += 1
    found = endings.odds()
    error = max(_margin(share, samples) for share in (found.attacker, found.defender, found.stalemate))
    return replace(found, samples=samples, error=error)


def _margin(share: float, samples: int) -> float:
    """The farther end of Wilson's interval, which stays honest when an outcome was never seen."""
    pull = _Z**2 / samples
    centre = (share + pull / 2) / (1 + pull)
    return abs(centre - share) + sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)


class _SampledBattle:
    def __init__(self, duel: Duel, dice: Random, give_up_at: int) -> None:
        self.duel, self.dice, self.give_up_at = duel, dice, give_up_at
        self.sides: dict[Role, Condition] = {role: camp.start for role, camp in duel.camps.items()}

    def play(self, endings: Endings) -> None:
        duel, sides = self.duel, self.sides
        role, strikes, calm = duel.position.to_strike, duel.position.strikes_since_initiative, 0
        matchup = duel.matchup(sides["attacker"].ranks, sides["defender"].ranks)
        while not matchup.verdict and not matchup.fleeing:
            if duel.steps_left < self.give_up_at:
                raise Refusal(_("This battle lasts too long for its odds to be estimated."))
            if role is None or (duel.each_round and strikes >= 2):
                role, strikes = "attacker" if self.dice.random() < matchup.attacker_leads else "defender", 0
            if calm >= _CALM_STRIKES:
                self._leap(matchup)
                calm = 0
            self._strike(role, matchup)
            role, strikes, before = OTHER[role], strikes + 1, matchup
            matchup = duel.matchup(sides["attacker"].ranks, sides["defender"].ranks)
            calm = calm + 1 if matchup is before else 0
        verdict = matchup.verdict
        if verdict is None:
            assert matchup.fleeing is not None
            verdict = OTHER[matchup.fleeing]
            self._strike(verdict, matchup)
        endings.add(verdict, matchup.fleeing, sides["attacker"].ranks, sides["defender"].ranks, 1.0)

    def _strike(self, role: Role, matchup: Matchup) -> None:
        duel, struck = self.duel, OTHER[role]
        duel.steps_left -= _STEPS_PER_STRIKE
        blow = matchup.blows[role]
        if blow and (damage := duel.combat.harm(blow, *self.dice.choice(duel.throws))):
            self.sides[struck] = duel.camps[struck].wounded(
                self.sides[struck], blow.domain, damage, blow.reached
            )

    def _leap(self, matchup: Matchup) -> None:
        """Very tough units trade blows for ages: play at once half the rounds before the next one falls."""
        duel, paces = self.duel, []
        duel.steps_left -= 10 * _STEPS_PER_STRIKE
        for role, blow in matchup.blows.items():
            if blow and (hits := duel.spread(blow).hits):
                struck = self.sides[OTHER[role]]
                kinds = [duel.combat.types[unit] for unit in struck.ranks.army]
                weakest = min(
                    kind.hit_points for kind in kinds if kind.domain in (blow.domain, *blow.reached)
                )
                room = weakest - 1 - struck.tally.get(blow.domain, 0)
                mean = sum(damage * chance for damage, chance in hits)
                variance = max(0.0, sum(damage**2 * chance for damage, chance in hits) - mean**2)
                paces.append((OTHER[role], blow, room, mean, variance))
        rounds = min(int(room / mean / 2) for _role, _blow, room, mean, _variance in paces)
        if any(rounds * (1 - duel.spread(pace[1]).miss) < _HITS_PER_LEAP for pace in paces):
            return
        for role, blow, room, mean, variance in paces:
            damage = round(self.dice.gauss(rounds * mean, sqrt(rounds * variance)))
            self.sides[role] = duel.camps[role].wounded(
                self.sides[role], blow.domain, max(0, min(room, damage)), blow.reached
            )
