"""The referee gives and takes holdings, as for what was built before the ledger (N43)."""

from typing import Annotated

from ledger.core.act import Act
from ledger.core.amend import french_with_reason
from ledger.core.model import Order
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.language.slots import Name, Player, Text
from ledger.rules.nations.actions.definitions import Holding, holding_text
from ledger.rules.nations.referee import Adjustment, Signed
from ledger.rules.nations.state import World
from ledger.rules.nations.units import CELL

_HOLDING = Name("holding", N_("HOLDING"))


class HoldingAdjusted(Adjustment):
    TYPE = "holding.adjusted"
    holding: str
    cell: str | None = None
    removed: bool

    def apply(self, state: World) -> None:
        state.set_holding(Holding(self.nation, self.holding, self.cell or ""), held=not self.removed)

    def tell(self) -> str:
        return self.words("+−"[self.removed] + holding_text(self.holding, self.cell))


class AdjustHoldings(Order):
    VERB = "adjust holdings"
    ENGLISH = (
        "adjust {nation} holdings|holding {added} [on|at|in {cell}] because {because}",
        "adjust {nation} holdings|holding {removed} [on|at|in|from {cell}] because {because}",
    )
    FRENCH = french_with_reason(
        "ajuste|ajuster {nation} possessions|possession {added} [en|sur {cell}]",
        "ajuste|ajuster {nation} possessions|possession {removed} [en|sur {cell}]",
    )
    HELP = N_("Give a nation a holding with +, or take one away with -.")
    EXAMPLE = 'referee: adjust Avalon holdings +fort on A8 because "left out of the setup"'
    RULE = "N43"
    GIVEN_BY = "referee"
    nation: Player
    added: Annotated[str | None, Signed("+", _HOLDING)] = None
    removed: Annotated[str | None, Signed("-", _HOLDING)] = None
    cell: Annotated[str | None, CELL] = None
    because: Text

    def decide(self, state: World, act: Act) -> None:
        name = state.canonical("holding", self.added or self.removed or "")
        has = Holding(self.nation, name, self.cell or "") in state.holdings
        if has != bool(self.removed):
            message = N_("{nation} has {name} already.") if has else N_("{nation} has no {name}.")
            raise Refusal(_(message, nation=self.nation, name=holding_text(name, self.cell)))
        act.emit(
            HoldingAdjusted(
                nation=self.nation, because=self.because, holding=name, cell=self.cell, removed=has
            )
        )
