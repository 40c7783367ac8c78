"""Exact odds: the chance of each pair of conditions flows on to the pairs that a hit leads to.

A hit always leaves less to destroy, so pairs are taken from the healthiest down, each once.
Misses and passes stay within a pair, and their endless series is summed in closed form.
"""

from collections import defaultdict
from heapq import heappop, heappush

from ledger.rules.nations.battle.combat import Blow
from ledger.rules.nations.battle.state import OTHER, Role
from ledger.rules.nations.odds.duel import Condition, Duel, Endings, Matchup, OverBudget
from ledger.rules.nations.odds.position import Odds

# What comes next. A side that leads strikes first in a round, which only initiative_each_round tells apart.
_ATTACKER, _DEFENDER, _ATTACKER_LEADS, _DEFENDER_LEADS, _INITIATIVE = _PHASES = range(5)
_STEPS_PER_PAIR = 80

_Chances = list[float]  # by phase
_Moves = list[tuple[Condition, float]]


def exact_odds(duel: Duel) -> Odds:
    return _Flow(duel).run()


class _Flow:
    def __init__(self, duel: Duel) -> None:
        self.duel = duel
        self.endings = Endings(duel.position)
        # The pairs that wait, found from either side.
        self.facing: defaultdict[Condition, dict[Condition, _Chances]] = defaultdict(dict)
        self.queue: list[tuple[int, int, Condition, Condition]] = []
        self.pairs_seen = 0
        self.known_moves: dict[tuple[Condition, Blow], _Moves] = {}

    def run(self) -> Odds:
        duel = self.duel
        self._enqueue(duel.camps["attacker"].start, duel.camps["defender"].start)[self._first_phase()] = 1.0
        while self.queue:
            if duel.steps_left < 0:
                raise OverBudget
            _left, _seen, attacker, defender = heappop(self.queue)
            chances = self.facing[attacker].pop(defender)
            del self.facing[defender][attacker]
            matchup = duel.matchup(attacker.ranks, defender.ranks)
            if matchup.verdict:
                self.endings.add(
                    matchup.verdict, matchup.fleeing, attacker.ranks, defender.ranks, sum(chances)
                )
            elif matchup.fleeing:
                self._retreat(matchup.fleeing, attacker, defender, matchup, sum(chances))
            else:
                self._exchange(attacker, defender, matchup, chances)
        return self.endings.odds()

    def _first_phase(self) -> int:
        position = self.duel.position
        strikes = position.strikes_since_initiative if self.duel.each_round else 1
        if position.to_strike is None or strikes >= 2:
            return _INITIATIVE
        if position.to_strike == "attacker":
            return _ATTACKER if strikes else _ATTACKER_LEADS
        return _DEFENDER if strikes else _DEFENDER_LEADS

    def _exchange(
        self, attacker: Condition, defender: Condition, matchup: Matchup, chances: _Chances
    ) -> None:
        """Work out how often each side strikes from this pair, and pass that on to where its hits lead."""
        blows, lead = matchup.blows, matchup.attacker_leads
        attacker_misses, defender_misses = (self.duel.spread(blow).miss for blow in blows.values())
        both_miss = attacker_misses * defender_misses
        attacks, defends, attacker_leads, defender_leads, rolls = chances
        if self.duel.each_round:
            rolls += attacks * attacker_misses + defends * defender_misses
            rolls = (rolls + (attacker_leads + defender_leads) * both_miss) / (1 - both_miss)
            attacker_leads += rolls * lead
            defender_leads += rolls * (1 - lead)
            # Each side's strikes that the other answers, then those that close a round.
            attacker_strikes = attacker_leads, attacks + defender_leads * defender_misses
            defender_strikes = defender_leads, defends + attacker_leads * attacker_misses
        else:
            attacks, defends = attacks + rolls * lead, defends + rolls * (1 - lead)
            attacks = (attacks + defends * defender_misses) / (1 - both_miss)
            attacker_strikes, defender_strikes = (attacks, 0.0), (defends + attacks * attacker_misses, 0.0)

        if any(attacker_strikes):
            (answered, closing), waiting = attacker_strikes, self.facing[attacker].get
            for struck, chance in self._moves("defender", defender, blows["attacker"]):
                onward = waiting(struck) or self._enqueue(attacker, struck)
                onward[_DEFENDER] += answered * chance
                if closing:
                    onward[_INITIATIVE] += closing * chance
        if any(defender_strikes):
            (answered, closing), waiting = defender_strikes, self.facing[defender].get
            for struck, chance in self._moves("attacker", attacker, blows["defender"]):
                onward = waiting(struck) or self._enqueue(struck, defender)
                onward[_ATTACKER] += answered * chance
                if closing:
                    onward[_INITIATIVE] += closing * chance

    def _retreat(
        self, role: Role, attacker: Condition, defender: Condition, matchup: Matchup, reached: float
    ) -> None:
        """The parting strike (N11)."""
        blow, fleeing = matchup.blows[OTHER[role]], attacker if role == "attacker" else defender
        for struck, chance in [(fleeing, self.duel.spread(blow).miss), *self._moves(role, fleeing, blow)]:
            ends = (struck, defender) if role == "attacker" else (attacker, struck)
            self.endings.add(OTHER[role], role, ends[0].ranks, ends[1].ranks, reached * chance)
            self.duel.steps_left -= 2

    def _moves(self, role: Role, struck: Condition, blow: Blow | None) -> _Moves:
        """The conditions that a blow can leave a side in, misses aside."""
        if blow is None:
            return []
        if (moves := self.known_moves.get((struck, blow))) is None:
            merged: dict[Condition, float] = {}
            wounded, hits = self.duel.camps[role].wounded, self.duel.spread(blow).hits
            for damage, chance in hits:
                after = wounded(struck, blow.domain, damage, blow.reached)
                merged[after] = merged.get(after, 0.0) + chance
            moves = self.known_moves[struck, blow] = list(merged.items())
            self.duel.steps_left -= 4 * len(hits)
        self.duel.steps_left -= len(moves)
        return moves

    def _enqueue(self, attacker: Condition, defender: Condition) -> _Chances:
        self.duel.steps_left -= _STEPS_PER_PAIR
        self.pairs_seen += 1
        heappush(self.queue, (-attacker.left - defender.left, self.pairs_seen, attacker, defender))
        chances = self.facing[attacker][defender] = self.facing[defender][attacker] = [0.0] * len(_PHASES)
        return chances
