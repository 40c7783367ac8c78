"""What an action brings about (N42)."""

from collections.abc import Iterator, Sequence

from ledger.core.act import Act
from ledger.core.model import always_stored
from ledger.i18n import _
from ledger.rules.nations.accounts import FIGURE_WORDS, Accounted, Change
from ledger.rules.nations.actions.definitions import Effects, Holding, holding_text
from ledger.rules.nations.recruiting import men_from_cells, take_men
from ledger.rules.nations.state import Land, World
from ledger.rules.nations.units import Group, Troops, troops_of, troops_text, type_key


class ActionTookEffect(Accounted):
    TYPE = "action.took_effect"
    nation: str
    action: str
    cell: str | None = None
    text: str | None = None
    treasury: int = always_stored(0)
    population: int = always_stored(0)
    from_cells: dict[str, int] | None = None
    happiness: int = always_stored(0)
    income: int = always_stored(0)
    cell_people: int | None = None  # set if the cell is taken
    resource: str | None = None
    holding: str | None = None
    had: list[str] | None = None  # the resource or holding that was there already
    troops: list[Troops] | None = None

    def changes(self) -> Sequence[Change]:
        return Change(self.nation, "treasury", self.treasury), Change(
            self.nation, "happiness", self.happiness
        )

    def apply(self, state: World) -> None:
        super().apply(state)
        nation, cell = state.nations[self.nation], self.cell or ""
        nation.income += self.income
        take_men(state, self.nation, -self.population, self.from_cells or {})
        if self.cell_people is not None:
            state.hand_over(cell, Land(self.nation), self.cell_people)
        if self.resource and cell:
            state.set_resources(cell, [*state.resources.get(cell, ()), self.resource])
        elif self.resource:
            nation.resources = [*nation.resources, self.resource]
        if self.holding and (holding := Holding(self.nation, self.holding, cell)) not in state.holdings:
            state.set_holding(holding)
        for part in self.troops or ():
            state.station(part.group, part.count)

    def tell(self) -> str:
        name = holding_text(self.action, self.cell)
        return _(
            "Result of “{name}” for {nation}: {effects}", name=name, nation=self.nation, effects=self.result()
        )

    def result(self) -> str:
        parts = list(self.gains())
        if self.text:
            parts.insert(0, _("“{text}”", text=self.text))
        return _("; ").join(parts or [_("nothing")]) + "." * (len(parts) > 1 or not self.text)

    def gains(self) -> Iterator[str]:
        if self.cell_people is not None:
            yield _("cell {cell} is taken", cell=self.cell)
        if self.resource:
            yield _("resource {name}", name=self.resource)
        if self.holding:
            yield _("holding {name}", name=self.holding)
        for name in self.had or ():
            yield _("{name} was there already", name=name)
        if self.troops:
            yield f"+{troops_text(self.troops)}"
        for figure, word in FIGURE_WORDS.items():
            if amount := getattr(self, figure):
                yield f"{_(word)} {amount:+}".replace("-", "−")


def take_effect(state: World, act: Act, action: str, cell: str | None, effects: Effects) -> None:
    """A loss takes no more than there is: the dice may have been rolled, so nothing is refused here."""
    name, nation = act.actor, state.nations[act.actor]
    population = max(effects.population, -nation.population)
    taken = cell if effects.takes_cell and cell not in state.land else None
    resources = state.resources.get(cell, []) if cell else nation.resources
    resource = None if effects.resource in resources else effects.resource
    holding = None if (name, effects.holding, cell or "") in state.holdings else effects.holding
    units = {Group(name, name, type_key(state.types, unit, name)): n for unit, n in effects.units.items()}
    event = ActionTookEffect(
        nation=name,
        action=action,
        cell=cell,
        text=effects.text,
        treasury=max(effects.treasury, -max(nation.treasury, 0)),
        population=population,
        from_cells=men_from_cells(state, name, -population) or None,
        happiness=effects.happiness,
        income=effects.income,
        cell_people=state.figures.get(taken, 0) if taken else None,
        resource=resource,
        holding=holding,
        had=[had for had in (effects.resource, effects.holding) if had and had not in (resource, holding)]
        or None,
        troops=troops_of(units) or None,
    )
    act.emit(event)
