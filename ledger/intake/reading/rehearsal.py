"""Trying orders on a copy of the game, to learn which reading the rules allow. As in a dry run, the dice are
throwaway ones and another's secret stops the trial."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ledger.core.act import Command, DependsOnSecret, DryAct
from ledger.core.dice import SEED_BYTES, die_value
from ledger.core.engine import Game, decide
from ledger.core.model import Json
from ledger.core.packing import pack, unpack
from ledger.errors import Refusal


class Trial(NamedTuple):
    state: Any  # after it
    events: list[Json]
    refusal: Refusal | None = None
    by_chance: bool = False  # what follows depends on dice or on a secret


class _SameDice(DryAct):
    def _seeded_value(self, stream: str, luck: str, n: int, sides: int) -> int:
        return die_value(bytes(SEED_BYTES), "", "", len(self.rolls), sides)


class Rehearsal:
    def __init__(self, game: Game) -> None:
        self.rules, self._entry = game.rules, game.n
        self._packed: tuple[Any, bytes] | None = None

    def attempt(self, state: Any, commands: Sequence[Command]) -> Trial:
        """`state` is left as it is."""
        if self._packed is None or self._packed[0] is not state:
            self._packed = state, pack(state)
        after, by_chance = unpack(self._packed[1]), False
        events: list[Json] = []
        for command in commands:
            self._entry += 1
            after.entry = self._entry
            act = _SameDice(after, command)
            try:
                decide(self.rules, command, act)
            except DependsOnSecret:
                return Trial(state, events + act.events, by_chance=True)
            except Refusal as refusal:
                return Trial(state, [], refusal)
            events += act.events
            by_chance = by_chance or bool(act.rolls)
        return Trial(after, events, by_chance=by_chance)
