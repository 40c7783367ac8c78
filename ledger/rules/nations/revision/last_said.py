"""What the referee's whole files said when they were last taken, to tell what has been edited in them."""

from collections.abc import Iterator
from typing import Any

from ledger.core.state import CampaignOpened
from ledger.inputs.maps.board import Cell
from ledger.rules.nations.revision.edit import BY_KEY, LOOKS, Place, Source
from ledger.rules.nations.setup.opening import Setup
from ledger.rules.nations.state import World


def last_said(source: Source, state: World, opened: CampaignOpened) -> dict[Place, Any]:
    """A place that is absent has never been spoken of, while None is a removal."""
    first = Setup.model_validate(opened.setup)
    added = {
        edit.name: Cell.model_validate(edit.value) for edit in state.edited.values() if edit.table == "cells"
    }
    said: dict[Place, Any] = {}
    if source != "units":
        for name, cell in (first.board.cells | added).items():
            said.update(said_by_cell(name, cell))
        said.update(said_by_keys(first))
    if source != "map":
        said |= {("units", key, None): kind.fields() for key, kind in first.units.items()}
    if source == "setup":
        said.update(_rest_of_opening(first))
        if opened.clock:
            said["clock", "", None] = opened.clock.fields()
    since = state.files_said.get(source, {})
    return {place: value for place, value in (said | since).items() if covers(source, place)}


def covers(source: Source, place: Place) -> bool:
    if source == "map":
        return place[0] in ("sea", "borders", *LOOKS) and not is_by_key(place)
    return source == "setup" or place[0] == "units"


def is_by_key(place: Place) -> bool:
    return place[0] in LOOKS and place[2] == BY_KEY


def said_by_cell(name: str, cell: Cell) -> Iterator[tuple[Place, Any]]:
    yield ("sea", name, None), bool(cell.sea)
    yield from (((table, name, None), getattr(cell, table)) for table in LOOKS)
    for other in cell.neighbours:
        yield ("borders", min(name, other), max(name, other)), True


def said_by_keys(setup: Setup) -> Iterator[tuple[Place, Any]]:
    """Where [cells] overrules the map, each has its own say: giving the map again must undo nothing."""
    for drawn in setup.overruled or ():
        yield drawn.place, drawn.value
        yield (drawn.table, drawn.name, BY_KEY), getattr(setup.board.cells[drawn.name], drawn.table)


def _rest_of_opening(first: Setup) -> Iterator[tuple[Place, Any]]:
    yield from ((("resources", name, None), income) for name, income in first.resource_income.items())
    yield from ((("holdings", name, None), kind.fields()) for name, kind in (first.holdings or {}).items())
    yield from ((("actions", name, None), action.fields()) for name, action in (first.actions or {}).items())
    yield from ((("house_rules", rule, None), value) for rule, value in first.house_rules)
    yield from ((("population", cell, None), figure) for cell, figure in first.figures.items())
    yield from ((("called", start.name, None), start.called) for start in first.nations)
    for cell, resources in first.resources.items():
        yield from ((("deposits", cell, resource), True) for resource in resources)


def merged(said: Any, earlier: list[Any], now: Any) -> Any:
    """The value that there is `now`, changed only where what is `said` repeats nothing `earlier`."""
    if said in earlier:
        return now
    if not (isinstance(said, dict) and isinstance(now, dict)):
        return said
    tables = [table for table in earlier if table]
    values = {key: merged(said.get(key), [t.get(key) for t in tables], now.get(key)) for key in now | said}
    return {key: value for key, value in values.items() if value is not None}
