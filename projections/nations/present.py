"""The rows that show the present. They come from the state alone, so no order needs code here."""

from collections import Counter
from collections.abc import Iterator, Mapping

from ledger.agreements.terms import Agreement
from ledger.rules.nations.state import World
from ledger.rules.nations.treaties.money_clauses import money_promises
from ledger.rules.nations.units import type_name
from projections.database.tables import Row

UNOWNED = None, None, False  # the `holders` of such a cell


def _charges(state: World) -> Iterator[tuple[str, str, str | None, int, int]]:
    """Every line of upkeep: its nation, kind, name, number and price. The prices are the ledger's own."""
    price = state.house_rules.occupation_cost
    for name, nation in state.nations.items():
        if nation.occupied:
            yield name, "occupation", None, len(nation.occupied), price
    units: dict[tuple[str, str], int] = {}
    for group, count in state.all_units() if state.units_have_upkeep else ():
        units[group.owner, group.unit] = units.get((group.owner, group.unit), 0) + count
    for (owner, unit), count in units.items():
        if price := state.types[unit].upkeep:
            yield owner, "unit", type_name(unit), count, price
    prices = {name: kind.upkeep for name, kind in state.holding_types.items() if kind.upkeep}
    for owner, name, count in state.holdings.counts(prices):
        if owner:
            yield owner, "holding", name, count, prices[name]


def upkeeps(state: World) -> dict[str, int]:
    totals = dict.fromkeys(state.nations, 0)
    for nation, _kind, _name, number, price in _charges(state):
        totals[nation] += number * price
    return totals


def figures(state: World) -> dict[str, dict[str, int]]:
    upkeep = upkeeps(state)
    return {
        name: {
            "treasury": nation.treasury,
            "population": nation.population,
            "happiness": nation.happiness,
            "upkeep": upkeep[name],
            "cells": len(nation.held),
            "standing": state.agreements.figure(name).standing,
        }
        for name, nation in state.nations.items()
    }


def holders(state: World, cell: str) -> tuple[str | None, str | None, bool]:
    land = state.land.get(cell)
    return (land.owner, land.occupier, land.metropole) if land else UNOWNED


def nations(state: World, silent_since: Mapping[str, int]) -> Iterator[Row]:
    """The rows of `nations`. A nation is silent since the turn after its last order."""
    for name, values in figures(state).items():
        nation, partners = state.nations[name], state.agreements.figure(name).partners
        fate = state.shown_as.get(name, name), nation.left_turn, name in state.winners
        since = silent_since.get(name, state.turn)
        silent = max(0, state.turn - since) if nation.left_turn is None and name not in state.vacant else 0
        yield name, *values.values(), partners, nation.income, nation.capital, *fate, silent, since


def _territory(state: World) -> Iterator[Row]:
    for name, cell in state.board.cells.items():
        resources = ", ".join(state.resources.get(name, ())) or None
        yield name, *holders(state, name), cell.label, state.figures.get(name), resources


def _armies(state: World) -> Iterator[Row]:
    counts: dict[tuple[str, str, str, str], list[int]] = {}
    free = [units for name in state.nations for units in state.free_units(name).items()]
    for column, units in enumerate((state.all_units(), free)):
        for group, count in units:
            key = group.owner, group.commander, type_name(group.unit), group.cell
            counts.setdefault(key, [0, 0])[column] += count
    return ((*key[:3], key[3] or None, *both) for key, both in sorted(counts.items()))


def _unit_types(state: World) -> Iterator[Row]:
    for key, kind in state.types.items():
        scores = kind.attack, kind.defence, kind.initiative, kind.hit_points
        reach, requires = (", ".join(names) or None for names in (kind.reach, kind.requires))
        prices = kind.cost, kind.upkeep, kind.men
        yield type_name(key), kind.nation, kind.tier, *scores, kind.domain, reach, *prices, requires


def _resources(state: World) -> Iterator[Row]:
    for cell, names in state.resources.items():
        yield from ((cell, name, state.holder(cell), state.resource_income[name]) for name in names)
    for holder, nation in state.nations.items():
        yield from ((None, name, holder, state.resource_income[name]) for name in nation.resources)


def _holdings(state: World) -> Iterator[Row]:
    for nation, name, cell in state.holdings:
        kind = state.holding_types[name]
        yield nation or None, name, cell or None, kind.built, kind.income, kind.upkeep, kind.defence


def _upkeep_items(state: World) -> Iterator[Row]:
    return ((*about, number, price, number * price) for *about, number, price in sorted(_charges(state)))


ROWS = {"armies": _armies, "unit_types": _unit_types, "upkeep_items": _upkeep_items}
MAP_ROWS = {"territory": _territory, "resources": _resources, "holdings": _holdings}  # as long as the map


def basis_of_map_rows(state: World) -> object:
    """All that `MAP_ROWS` read, besides what `changed_cells` follows."""
    on_no_cell = [[*nation.resources] for nation in state.nations.values()]
    return state.board, {**state.figures}, {**state.holding_types}, {**state.resource_income}, on_no_cell


def debts(state: World, agreement: Agreement) -> Iterator[Row]:
    """What `status` asks for: each instalment in arrears, and the next one to fall due."""
    for promise, clause in money_promises(agreement):
        unpaid: Counter[int] = Counter()
        for due, amount in clause.unpaid(agreement, promise, state.turn):
            unpaid[due] += amount
        coming = None if state.ended else min((due for due in unpaid if due >= state.turn), default=None)
        for due, amount in unpaid.items():
            if due == coming or (due < state.turn and promise.status == "broken"):
                parties = promise.debtor, promise.beneficiary
                yield *parties, agreement.name, amount, due, due < state.turn, promise.number
