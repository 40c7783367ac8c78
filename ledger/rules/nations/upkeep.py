"""Income, upkeep and growth, as a turn ends (N19, N22, N39, N43)."""

from collections.abc import Sequence

from ledger.core.act import Act
from ledger.core.model import Event
from ledger.i18n import _, listing
from ledger.rules.nations.accounts import Accounted, Change
from ledger.rules.nations.actions.definitions import holding_text
from ledger.rules.nations.state import World
from ledger.rules.nations.units import people_text


class IncomeCollected(Accounted):
    TYPE = "income.collected"
    nation: str
    own: int
    resources: int
    holdings: int | None = None
    scaled_by: int | None = None  # the UM that happiness adds or takes away

    @property
    def amount(self) -> int:
        return self.own + self.resources + (self.holdings or 0) + (self.scaled_by or 0)

    def changes(self) -> Sequence[Change]:
        return [Change(self.nation, "treasury", self.amount)]

    def tell(self) -> str:
        if self.resources:
            text = _(
                "{nation} collects {own} UM of income, and {resources} from resources.",
                nation=self.nation,
                own=self.own,
                resources=self.resources,
            )
        else:
            text = _("{nation} collects {own} UM of income.", nation=self.nation, own=self.own)
        if self.holdings:
            text = _("{text} Its holdings bring {amount} UM.", text=text, amount=self.holdings)
        if self.scaled_by:
            text = _("{text} Happiness changes that by {amount} UM.", text=text, amount=f"{self.scaled_by:+}")
        return text


class UpkeepPaid(Accounted):
    """For occupied cells, for holdings, or else for units."""

    TYPE = "upkeep.paid"
    nation: str
    amount: int
    cells: list[str] | None = None
    holdings: list[tuple[str, str]] | None = None  # each one's name and cell

    def changes(self) -> Sequence[Change]:
        return [Change(self.nation, "treasury", -self.amount)]

    def tell(self) -> str:
        if self.cells:
            return _(
                "{nation} pays {amount} UM to occupy {cells}.",
                nation=self.nation,
                amount=self.amount,
                cells=", ".join(self.cells),
            )
        if self.holdings:
            return _(
                "{nation} pays {amount} UM of upkeep for {holdings}.",
                nation=self.nation,
                amount=self.amount,
                holdings=listing(holding_text(*holding) for holding in self.holdings),
            )
        return _("{nation} pays {amount} UM of upkeep for its units.", nation=self.nation, amount=self.amount)


class PopulationGrew(Event):
    TYPE = "population.grew"
    nation: str
    people: int

    def apply(self, state: World) -> None:
        state.nations[self.nation].population += self.people

    def tell(self) -> str:
        return _("{nation} grows by {people}.", nation=self.nation, people=people_text(self.people))


def income_of(state: World, name: str) -> IncomeCollected:
    """What the nation would collect if the turn ended now."""
    nation = state.nations[name]
    resources = sum(state.resource_income[resource] for resource in state.resources_held(name))
    holdings = sum(state.holding_types[holding.name].income for holding in state.holdings_of(name))
    scaled = total = nation.income + resources + holdings
    if state.house_rules.happiness_scales_income:
        scaled = max(total * max(nation.happiness, 0) // 100, 0)
    return IncomeCollected(
        nation=name,
        own=nation.income,
        resources=resources,
        holdings=holdings or None,
        scaled_by=scaled - total or None,
    )


def collect_income(state: World, act: Act) -> None:
    for name in state.players():
        if (income := income_of(state, name)).own or income.resources or income.holdings:
            act.emit(income)


def pay_upkeep(state: World, act: Act) -> None:
    for name, nation in state.nations.items():
        if amount := state.house_rules.occupation_cost * len(nation.occupied):
            act.emit(UpkeepPaid(nation=name, amount=amount, cells=sorted(nation.occupied)))
        if amount := state.unit_upkeep(name):
            act.emit(UpkeepPaid(nation=name, amount=amount))
        if kept := [held for held in state.holdings_of(name) if state.holding_types[held.name].upkeep]:
            amount = sum(state.holding_types[held.name].upkeep for held in kept)
            act.emit(UpkeepPaid(nation=name, amount=amount, holdings=[held[1:] for held in kept]))


def grow(state: World, act: Act) -> None:
    """The newborn join the undivided population."""
    for name, nation in state.nations.items():
        if people := nation.population * state.house_rules.growth_percent // 100:
            act.emit(PopulationGrew(nation=name, people=people))
