"""The game from one player's seat. Options are worked out from this alone."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, TypeVar

from ledger.core.act import Command, DependsOnSecret, DryAct
from ledger.core.engine import decide
from ledger.core.model import Json, Order
from ledger.core.packing import pack, unpack
from ledger.core.ruleset import RuleSet
from ledger.core.seals import Seal
from ledger.core.state import GameState
from ledger.errors import Refusal

_State = TypeVar("_State", bound=GameState, covariant=True)


@dataclass
class Trial:
    refusal: str | None
    after: Any  # the state, as far as the order went
    events: list[Json] = field(default_factory=list)
    rolled: bool = False
    whole: bool = False  # it met no secret


class _BlindAct(DryAct):
    """Stops where it would need a seed, or a seal that he can't read."""

    def open(self, seals: Any) -> None:
        listed: list[Seal] = list(seals)
        if closed := next((seal for seal in listed if seal.preimage is None), None):
            raise DependsOnSecret(closed.owner)
        super().open(listed)

    def _reveal_seed(self) -> None:
        pass


@dataclass
class Seat(Generic[_State]):
    rules: RuleSet
    state: _State  # folded from the published entries and the seals that he may read, with no seed
    actor: str

    def trial(self, order: Order, *, anyway: bool = False) -> Trial:
        """What the order would do, as far as he can know. Each trial copies the state."""
        state = unpack(self._packed)
        state.entry += 1
        command = Command(self.actor, order, anyway)
        act, whole = _BlindAct(state, command), False
        try:
            order.check_from_page(state, self.actor)
            with suppress(DependsOnSecret):
                decide(self.rules, command, act)
                whole = True
        except Refusal as refusal:
            return Trial(str(refusal), self.state)
        return Trial(None, state, act.events, bool(act.rolls), whole)

    def refusal(self, order: Order) -> str | None:
        """Why he can't give it, even with "anyway". It suits a blank's `check`."""
        return self.trial(order, anyway=True).refusal

    def accepts(self, order: Order) -> bool:
        return self.refusal(order) is None

    @cached_property
    def _packed(self) -> bytes:
        return pack(self.state)
