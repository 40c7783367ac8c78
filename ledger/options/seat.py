"""The game from one player's seat. Options are worked out from this alone."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from ledger.core.act import Command
from ledger.core.model import Order
from ledger.core.ruleset import RuleSet
from ledger.core.state import GameState
from ledger.core.trial import Trial, try_orders
from ledger.errors import Refusal
from ledger.names import REFEREE

_State = TypeVar("_State", bound=GameState, covariant=True)


@dataclass
class Seat(Generic[_State]):
    rules: RuleSet
    state: _State  # folded from the published entries and the seals that the player may read, with no seed
    actor: str
    wants_menu: bool = True  # False lets a game skip offers that are about no decision

    def trial(self, order: Order, *, anyway: bool = False) -> Trial:
        """What the order would do, as far as the player can know. Each trial copies the state."""
        try:
            order.check_from_page(self.state, self.actor)
        except Refusal as refusal:
            return Trial(self.state, refusal=refusal)
        command = Command(self.actor, order, anyway)
        if self.actor in self.state.vacant:  # only the referee sits there
            command = command._replace(actor=REFEREE, absent=self.actor)
        trial = try_orders(self.rules, self.state, [command])
        return Trial(self.state, refusal=trial.refusal) if trial.refusal else trial

    def refusal(self, order: Order) -> str | None:
        """Why the player can't give it, even with "anyway". It suits a form's `check`."""
        refusal = self.trial(order, anyway=True).refusal
        return str(refusal) if refusal else None

    def accepts(self, order: Order) -> bool:
        return self.refusal(order) is None
