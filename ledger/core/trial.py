"""Trying orders on a copy of a state. The dice are throwaway ones, and the same in every trial."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from ledger.core.act import Command, DependsOnSecret, DryAct
from ledger.core.copying import copied
from ledger.core.dice import SEED_BYTES
from ledger.core.engine import decide
from ledger.core.model import Json
from ledger.core.ruleset import RuleSet
from ledger.errors import Refusal


@dataclass
class Trial:
    state: Any  # as far as the orders went. After a refusal or a secret, it may be half changed
    acts: list[DryAct] = field(default_factory=list)
    refusal: Refusal | None = None
    waits_for: str | None = None  # the player at whose secret it stopped

    @property
    def events(self) -> list[Json]:
        return [] if self.refusal else [event for act in self.acts for event in act.events]

    @property
    def rolled(self) -> bool:
        return not self.refusal and any(act.rolls for act in self.acts)

    @property
    def by_chance(self) -> bool:
        """What follows depends on dice or on a secret."""
        return self.rolled or self.waits_for is not None


def try_orders(rules: RuleSet, state: Any, commands: Iterable[Command | Callable[[Any], Command]]) -> Trial:
    """`state` is left as it is. A function makes its command once its turn has come."""
    trial = Trial(state := copied(state))
    try:
        for command in commands:
            command = command if isinstance(command, Command) else command(state)
            state.entry += 1
            trial.acts.append(act := DryAct(state, command, bytes(SEED_BYTES)))
            decide(rules, command, act)
    except DependsOnSecret as secret:
        trial.waits_for = secret.owner
    except Refusal as refusal:
        trial.refusal = refusal
    return trial
