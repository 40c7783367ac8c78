"""The referee's orders that have a better form than the plain one."""

from collections import Counter
from collections.abc import Iterable
from functools import partial
from statistics import median

from ledger import limits
from ledger.i18n import _
from ledger.names import check_actor_name
from ledger.options.offers import Chosen, Field, Form, Option, Pick, Quantity, Step, Words
from ledger.rules.nations.founding import METROPOLE_CELLS, Found, check_metropole
from ledger.rules.nations.state import World
from ledger.rules.nations.units import UnitCount, type_name, unit_name


def founding(state: World) -> Form:
    """First the name and the cells, then figures that start as the median of the other nations'."""
    nations, army = [state.nations[name] for name in state.players()], _median_army(state)

    def read_name(name: str) -> str:
        check_actor_name(name, [*state.nations, *state.aliases])
        return name

    def figure(label: str, key: str) -> Quantity:
        return Quantity(label, 0, default=_median(getattr(nation, key) for nation in nations))

    def make(chosen: Chosen) -> Found:
        counts = ((unit, chosen.pop(f"units.{place}", 0)) for place, unit in enumerate(army))
        units = [UnitCount(count=count, unit=unit) for unit, count in counts if count]
        return Found(**chosen, units=units or None)

    free = [cell for cell in state.board.cells if cell not in state.land]
    fields: dict[str, Field | Step] = {
        "name": Words(_("Name"), read=read_name),
        "cells": Pick(
            _("Its métropole"),
            _cells(free),
            many=True,
            check=lambda cells: check_metropole(state.board, cells, _centre(state, cells)),
            hint=_("Pick 7 unowned cells that touch one another.")
            if len(free) >= METROPOLE_CELLS
            else _("Fewer than 7 cells are unowned. Free some first, or revise the world with a larger map."),
        ),
        "capital": partial(_capital, state),
        "treasury": figure(_("Treasury"), "treasury"),
        "population": figure(_("Population"), "population"),
        "income": figure(_("Income"), "income"),
        **{
            f"units.{place}": Quantity(
                _("Units: {unit}", unit=unit_name(unit)), 0, default=count, optional=True
            )
            for place, (unit, count) in enumerate(army.items())
        },
        "because": Words(_("{label} (optional)", label=_("Reason, which everyone will see")), optional=True),
    }
    hint = _("Place it on the map. The figures that are then proposed are the median of the other nations'.")
    return Form(Found, _("Bring in a new player"), fields, hint=hint, make=make)


def _cells(names: Iterable[str]) -> list[Option]:
    return [Option(name, name, spot=name) for name in names]


def _centre(state: World, cells: list[str]) -> str:
    return max(cells, key=lambda cell: len(set(state.board.cells[cell].neighbours) & set(cells)))


def _capital(state: World, chosen: Chosen) -> Pick:
    return Pick(_("Capital"), _cells(chosen["cells"]), _centre(state, chosen["cells"]))


def _median_army(state: World) -> dict[str, int]:
    """The types that are common to all. A nation's own land units count as those of their tier."""
    counts = Counter[tuple[str, str]]()
    for group, count in state.all_units():
        kind = state.types[group.unit]
        if not kind.nation or kind.domain == "land":
            counts[group.owner, kind.tier if kind.nation else type_name(group.unit)] += count
    common = (type_name(key) for key, kind in state.types.items() if not kind.nation)
    return {unit: _median(counts[nation, unit] for nation in state.players()) for unit in common}


def _median(figures: Iterable[int]) -> int:
    return min(max(round(median([*figures] or [0])), 0), limits.NUMBER)


FORMS = {Found.VERB: founding}
