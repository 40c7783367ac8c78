"""Reading and writing what a revision may touch, and telling what is in use."""

from collections.abc import Iterator
from typing import Any

from ledger.core.copying import copied
from ledger.core.model import Model
from ledger.core.state import Clock
from ledger.i18n import _
from ledger.inputs.maps.board import Cell
from ledger.rules.nations.actions.definitions import Action, HoldingType
from ledger.rules.nations.revision.edit import Edit, Place
from ledger.rules.nations.state import World
from ledger.rules.nations.units import LEVY, UnitType, type_key, type_name

MODELS: dict[str, type[Model]] = {"units": UnitType, "holdings": HoldingType, "actions": Action}


def _by_name(state: World, table: str) -> dict[str, Any]:
    tables: dict[str, dict[str, Any]] = {
        "units": state.types,
        "holdings": state.holding_types,
        "actions": state.actions,
        "resources": state.resource_income,
        "population": state.figures,
        "called": state.called,
        "house_rules": state.amendments,
    }
    return tables[table]


def value_at(state: World, place: Place) -> Any:
    """As an edit would give it. A house rule has the value that it will have next turn."""
    table, name, item = place
    match table:
        case "house_rules":
            return state.amendments.get(name, dict(state.house_rules)[name])
        case "clock":
            return state.schedule and state.schedule.fields()
        case "cells":
            return state.board.cells[name].fields() if name in state.board.cells else None
        case "sea":
            return bool(state.board.cells[name].sea)
        case "label" | "landscape":
            return getattr(state.board.cells[name], table)
        case "deposits":
            return item in state.resources.get(name, ()) or None
        case "borders":
            return item in state.board.cells[name].neighbours or None
        case "aliases":
            return state.aliases.get(item or "") == name or None
    value = _by_name(state, table).get(name)
    return value.fields() if isinstance(value, Model) else value


def put(state: World, edit: Edit) -> None:
    name, item = edit.name, edit.item or ""
    value: Any = edit.value
    if edit.table == "sea":
        state.board = state.board.with_changes({name: {"sea": value or None}})
    elif edit.table == "clock":
        clock = Clock.model_validate(value)
        state.set_schedule(clock, drops_deadline=state.would_close_at_once(clock))
    elif edit.table == "cells":
        _add_cell(state, name, Cell.model_validate(value))
    elif edit.table == "borders":
        for cell, other in ((name, item), (item, name)):
            others = set(state.board.cells[cell].neighbours) - {other}
            neighbours = sorted(others | {other} if value else others)
            state.board = state.board.with_changes({cell: {"neighbours": neighbours}})
    elif edit.table == "deposits":
        kept = [had for had in state.resources.get(name, ()) if had != item]
        state.set_resources(name, [*kept, item] if value else kept)
    elif edit.table == "aliases":
        state.aliases[item] = name
    elif value is None:
        _by_name(state, edit.table).pop(name, None)
    else:
        model = MODELS.get(edit.table)
        _by_name(state, edit.table)[name] = model.model_validate(value) if model else value
    state.note_types()
    state.forget_names()


def _add_cell(state: World, name: str, cell: Cell) -> None:
    cells = state.board.cells | {name: cell}
    for other in cell.neighbours:
        neighbours = sorted([*cells[other].neighbours, name])
        cells[other] = cells[other].model_copy(update={"neighbours": neighbours})
    state.board = state.board.model_copy(update={"cells": cells})
    if cell.population is not None:
        state.figures[name] = cell.population


def newcomers(state: World, edit: Edit) -> int:
    """A cell's figure comes out of its holder's undivided people. These are the people that it lacks."""
    if (
        edit.table != "population"
        or not isinstance(edit.value, int)
        or not (holder := state.holder(edit.name))
    ):
        return 0
    return max(edit.value - state.figures.get(edit.name, 0) - state.undivided_population(holder), 0)


def foreseen(state: World) -> World:
    """A copy, as the revisions that are waiting will leave it."""
    future: World = copied(state)
    for edit in state.pending_edits.values():
        put(future, edit)
    return future


def use_of(state: World, edit: Edit) -> str | None:
    """What needs the thing that an edit removes, in words."""
    return next(_uses(state, edit), None) if edit.value is None else None


def _uses(state: World, edit: Edit) -> Iterator[str]:
    name, nations, actions = edit.name, list[str](), list[str]()
    effects = [(key, part) for key, action in state.actions.items() for part in (action, *action.outcomes)]
    if edit.table == "units":
        if name == LEVY:
            yield _("an empty cell's defence needs it")
        nations = [group.owner for group, _count in state.all_units() if group.unit == name]
        nations += [n.name for n in state.nations.values() if n.fallen.get(name) or n.rebuyable.get(name)]
        others = {key: kind for key, kind in state.types.items() if key != name}
        if type_key(others, type_name(name), None) not in others:
            actions = [key for key, part in effects if type_name(name) in part.units]
    elif edit.table == "holdings":
        yield from (_("it is on {cell}", cell=h.cell) for h in state.holdings if h.name == name and h.cell)
        nations = [holding.nation for holding in state.holdings if holding.name == name]
        actions = [key for key, part in effects if part.holding == name]
    elif edit.table == "resources":
        yield from (_("it is on {cell}", cell=cell) for cell, had in state.resources.items() if name in had)
        nations = [nation.name for nation in state.nations.values() if name in nation.resources]
        actions = [key for key, part in effects if part.resource == name]
        required_by = (type_name(key) for key, kind in state.types.items() if name in kind.requires)
        yield from (_("the type {unit} requires it", unit=unit) for unit in required_by)
    if edit.table in ("holdings", "resources"):
        actions += [key for key, action in state.actions.items() if name in action.requires]
    yield from (_("{nation} has some", nation=nation) for nation in nations)
    yield from (_("the action “{name}” names it", name=action) for action in actions)
