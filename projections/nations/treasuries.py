"""Every nation's figures and army, each with the form that sets it to its right value."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

from ledger import limits
from ledger.core.model import Order
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.i18n.naming import shown
from ledger.options.offers import Chosen, Form, Quantity, Words
from ledger.rules.nations.accounts import FIGURE_WORDS
from ledger.rules.nations.referee import AdjustFigure, AdjustUnits, Figure
from ledger.rules.nations.state import World
from ledger.rules.nations.units import UnitCount, type_name, unit_name
from projections.adjustable import Adjustable

_FIGURES: tuple[Figure, ...] = ("treasury", "income", "population", "happiness")


def figures(state: World) -> Iterator[Adjustable]:
    """An army is all that the nation owns, wherever it is and whoever commands it."""
    armies = {nation: Counter[str]() for nation in state.nations}
    for group, count in state.all_units():
        armies[group.owner][type_name(group.unit)] += count
    for nation in state.players():
        for figure in _FIGURES:
            column, value = _(FIGURE_WORDS[figure]).capitalize(), getattr(state.nations[nation], figure)
            least = 0 if figure == "population" else -limits.NUMBER
            form = _form(AdjustFigure, nation, column, value, least, partial(_figure_fields, figure))
            yield Adjustable(nation, figure, column, value, "", form)
        for unit in dict.fromkeys(map(type_name, state.types)):
            if count := armies[nation][unit]:
                form = _form(AdjustUnits, nation, unit_name(unit, 2), count, 0, partial(_unit_fields, unit))
                yield Adjustable(nation, f"unit {unit}", _("Army"), count, unit_name(unit, count), form)


def _figure_fields(figure: Figure, change: int) -> Chosen:
    return {"figure": figure, "amount": change}


def _unit_fields(unit: str, change: int) -> Chosen:
    return {"added" if change > 0 else "removed": [UnitCount(count=abs(change), unit=unit)]}


def _form(
    order: type[AdjustFigure | AdjustUnits],
    nation: str,
    what: str,
    value: int,
    least: int,
    fields_for: Callable[[int], Chosen],
) -> Form:
    def make(chosen: Chosen) -> Order:
        if chosen["value"] == value:
            raise Refusal(_("That is the present value: type the right one."))
        return order(nation=nation, because=chosen["because"], **fields_for(chosen["value"] - value))

    fields = {
        "value": Quantity(_("The right value"), least, default=value),
        "because": Words(_("Reason, which everyone will see"), long=True),
    }
    hint = _("It is now {value}. The difference is worked out for you.", value=value)
    return Form(order, f"{shown(nation)} · {what}", fields, hint=hint, make=make)
