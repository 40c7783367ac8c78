"""What an action would cost a nation now, what it would bring, and the chance of each outcome."""

from collections.abc import Iterator

from ledger.i18n import _, listing
from ledger.rules.nations.actions.definitions import Action, Effects
from ledger.rules.nations.actions.wording import chances, effects_text, price_text, sentence
from ledger.rules.nations.state import World


def prospect_text(state: World, name: str, cost: int) -> str:
    """Each outcome has a line of its own."""
    action = state.actions[name]
    price = price_text(cost, action.men)
    parts = [_("costs {price}", price=price) if price else _("costs nothing")]
    if action.has_effects:
        parts.append(_("gives: {effects}", effects=_brought(state, action, action)))
    if action.roll:
        parts.append(_("rolls {dice}", dice=action.roll))
    outcomes = [
        "• " + _("{totals}: {effects}", totals=chance, effects=_brought(state, action, outcome))
        for outcome, chance in chances(action)
    ]
    return "\n".join([sentence(_("; ").join(parts)), *outcomes])


def _brought(state: World, action: Action, effects: Effects) -> str:
    is_own = action.target in (None, "own") or action.takes_cell or effects.takes_cell
    return effects_text(effects, lambda name: ", ".join(_worth(state, name, is_own)))


def _worth(state: World, name: str, is_on_own_land: bool) -> Iterator[str]:
    """Of a resource, a holding or a type of unit."""
    holding, unit = state.holding_types.get(name), state.types.get(name)
    if income := holding.income if holding else state.resource_income.get(name):
        text = _("income {amount}", amount=f"{income:+}".replace("-", "−"))
        yield text if holding or is_on_own_land else _("{income} for whoever holds the cell", income=text)
    if holding and holding.defence:
        yield _("defence {amount}", amount=f"+{holding.defence}")
    if upkeep := holding.upkeep if holding else unit and unit.upkeep:
        yield _("upkeep {amount}", amount=upkeep)
    if opened := [key for key, action in state.actions.items() if name in action.requires]:
        yield _("needed for {names}", names=listing(_("“{text}”", text=key) for key in opened))
