"""K9: the adjustments that lead from one state to another, if only money, men, units and holdings differ."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from ledger.core.model import Order
from ledger.rules.nations.actions.holdings import AdjustHoldings
from ledger.rules.nations.referee import AdjustFigure, AdjustUnits, Figure
from ledger.rules.nations.state import World
from ledger.rules.nations.units import Group, UnitCount, type_name

_FIGURES: tuple[Figure, ...] = ("treasury", "population", "happiness", "income")
_ADJUSTABLE = ("nations", "holdings", "figures")
_BOOKKEEPING = ("entry", "now", "dice", "adjusted", "changed_cells", "changed_armies", "_lexicons")


def difference(was: World, should_be: World, now: World, because: str) -> list[Order] | None:
    if _the_rest(was) != _the_rest(should_be):
        return None
    orders: list[Order] = []
    units = Counter[Group]()
    for name, old in was.nations.items():
        new = should_be.nations[name]
        for figure in _FIGURES:
            if amount := getattr(new, figure) - getattr(old, figure):
                orders.append(AdjustFigure(nation=name, figure=figure, amount=amount, because=because))
        units.update(new.army)
        units.subtract(old.army)
    if any(count and (group.loan or group.owner != group.commander) for group, count in units.items()):
        return None
    return [*orders, *_units(units, now, because), *_holdings(was, should_be, because)]


def _the_rest(state: World) -> object:
    """All that no adjustment can change."""
    blank = dict.fromkeys(_FIGURES, 0)
    nations = [
        vars(replace(nation, army={}, rebuyable={}, uses={}, uses_this_turn={})) | blank
        for nation in state.nations.values()
    ]
    return nations, {
        key: value for key, value in vars(state).items() if key not in _ADJUSTABLE + _BOOKKEEPING
    }


def _units(units: Counter[Group], now: World, because: str) -> Iterator[Order]:
    """Where they stood then, if that is still possible."""
    for group, count in sorted(units.items(), key=lambda pair: pair[1]):
        nation, lot = group.owner, [UnitCount(count=abs(count) or 1, unit=type_name(group.unit))]
        if count < 0:
            cell = group.cell if now.nations[nation].army.get(group, 0) >= -count else ""
            yield AdjustUnits(nation=nation, removed=lot, cell=cell or None, because=because)
        elif count:
            cell = group.cell if now.holder(group.cell) == nation else ""
            yield AdjustUnits(nation=nation, added=lot, cell=cell or None, because=because)


def _holdings(was: World, should_be: World, because: str) -> Iterator[Order]:
    for nation, name, cell in (each for each in was.holdings if each not in should_be.holdings):
        yield AdjustHoldings(nation=nation, removed=name, cell=cell or None, because=because)
    for nation, name, cell in (each for each in should_be.holdings if each not in was.holdings):
        yield AdjustHoldings(nation=nation, added=name, cell=cell or None, because=because)
