"""Events that move money or happiness say by how much, so that every figure can explain itself."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from ledger.core.model import Event
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.rules.nations.state import World

FIGURE_WORDS = {
    "treasury": N_("treasury"),
    "population": N_("population"),
    "happiness": N_("happiness"),
    "income": N_("income"),
}


class Change(NamedTuple):
    nation: str
    figure: Literal["treasury", "happiness"]
    amount: int


class Accounted(Event):
    def changes(self) -> Sequence[Change]:
        raise NotImplementedError

    def apply(self, state: World) -> None:
        for name, figure, amount in self.changes():
            nation = state.nations[name]
            setattr(nation, figure, getattr(nation, figure) + amount)


def check_funds(state: World, nation: str, cost: int) -> None:
    """No order of a player takes a treasury below zero (N22)."""
    treasury = state.nations[nation].treasury
    if cost > treasury:
        raise Refusal(
            _(
                "{nation} has {treasury} UM, and this takes {cost}.",
                nation=nation,
                treasury=treasury,
                cost=cost,
            ),
            "N22",
        )
