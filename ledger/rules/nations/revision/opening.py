"""A revision may repeat the opening, but not contradict it: no past figure moves (N40)."""

from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from ledger.core.model import Json
from ledger.core.state import CampaignOpened
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.inputs.setup import Heading
from ledger.inputs.sheets.layouts import header_name
from ledger.inputs.sheets.notices import notice, quoted
from ledger.inputs.sheets.tables import DATA
from ledger.rules.nations.founding import Start
from ledger.rules.nations.revision.keys import RevisionFile
from ledger.rules.nations.setup.opening import Setup
from ledger.rules.nations.setup.resolving import read_setup
from ledger.rules.nations.setup.sheet_tables import Tables
from ledger.rules.nations.state import World
from ledger.rules.nations.units import type_name

_OF_THE_OPENING = ("map", "cells", "nations", "opening")


def without_heading(data: Json, opened: CampaignOpened) -> Json:
    """The keys that every game's setup has can only be repeated, but for the clock."""
    for key in sorted(data.keys() & Heading.model_fields.keys() - {"clock"}):
        if data[key] != getattr(opened, key):
            message = _("“{key}” contradicts the opening, which set it for the whole campaign.", key=key)
            raise Refusal(message, "N40", key=[key])
    return {key: value for key, value in data.items() if key not in Heading.model_fields}


def whole_setup(data: Json, folder: Path, opened: CampaignOpened) -> Setup | None:
    """The map, cells and nations that a whole setup gives, with its sheets. None for a few tables."""
    sheets = data.get("opening", {}).keys() - {"turn", "units"}
    if "map" not in data or not (
        sheets or any("metropole" in keys for keys in data.get("nations", {}).values())
    ):
        return None
    # Its unit types may be those of a nation founded since, so the opening's own stand in for them.
    first, units = Setup.model_validate(opened.setup), dict[str, list[Json]]()
    for key, kind in first.units.items():
        units.setdefault(type_name(key), []).append(kind.fields())
    fields = {key: data[key] for key in _OF_THE_OPENING if key in data}
    fields["opening"] = {key: value for key, value in data.get("opening", {}).items() if key != "units"}
    fields["opening"].setdefault("turn", opened.turn)
    resources: Json = {name: {} for name in (*first.resource_income, *data.get("resources", ()))}
    fields |= {"units": units, "resources": resources}
    try:
        return _agreeing(read_setup(fields, folder)[0], first)
    except Refusal:
        with suppress(Refusal):
            return _agreeing(read_setup(fields, folder, _without_armies_and_scales)[0], first)
        raise


def _without_armies_and_scales(tables: Tables) -> None:
    """Some stored openings were made without the scales in headers, or the armies among the nations."""
    for table, rows in tables.items():
        if not rows:
            continue
        written = rows[0].columns
        columns = {
            key: (index, header_name(header))
            for key, (index, header) in written.items()
            if not (table == "nations" and key.startswith(DATA))
        }
        for row in rows:
            row.columns = columns
            if table == "armies":  # a merged count stood in each of its rows
                row.cells = list(map(str, row.cells))
        if left_out := [column[1] for key, column in written.items() if columns.get(key) != column]:
            message = _(
                "the campaign opened without the armies or the scales of {columns}, and this revision "
                "leaves them out too. To put a nation right, use the order “adjust”.",
                columns=quoted(left_out),
            )
            notice(rows[0].grid, message)


def check_opening(file: RevisionFile, whole: Setup | None, state: World, opened: CampaignOpened) -> None:
    if "turn" in file.opening.model_fields_set and file.opening.turn != opened.turn:
        _contradiction("opening", "turn")
    first = Setup.model_validate(opened.setup)
    starts = {start.name: start for start in first.nations}
    for name in (*file.nations, *(start.name for start in (whole.nations if whole else ()))):
        if not state.lexicon("player").knows(name):
            message = _("“{name}” isn't in the campaign. A nation enters with the order “found”.", name=name)
            raise Refusal(message, "N40", key=["nations", name])
    if whole:
        return
    for key in sorted(file.opening.model_fields_set - {"turn", "units"}):
        _contradiction("opening", key)
    for name, keys in file.nations.items():
        start = starts.get(state.canonical("player", name))
        for key, value in (keys.model_extra or {}).items():
            if start is None or value != start.fields().get(key):
                _contradiction("nations", name, key)


def _agreeing(whole: Setup, first: Setup) -> Setup:
    starts = {start.name: start for start in first.nations}
    for start in whole.nations:
        if not (old := starts.get(start.name)):
            continue  # founded since
        for key in ("capital", "treasury", "happiness", "income", "population"):
            # A population that is left out is the sum of the cells' figures, which may be revised.
            follows = (
                key == "population"
                and whole.figures != first.figures
                and start.population == _figures(whole, start)
            )
            if getattr(start, key) != getattr(old, key) and not follows:
                _contradiction("nations", start.name, key)
        for key in ("metropole", "cells"):
            if set(getattr(start, key)) != set(getattr(old, key)):
                _contradiction("nations", start.name, key)
        if start.troops != old.troops:
            _contradiction("nations", start.name, "reserve")
    if whole.occupations != first.occupations:
        _contradiction("nations", "occupies")
    if whole.agreements and whole.fields()["agreements"] != first.fields().get("agreements"):
        _contradiction("opening", "agreements")
    return whole


def _figures(setup: Setup, start: Start) -> int:
    held = {*start.metropole, *start.cells} - setup.occupations.keys()
    held |= {cell for cell, occupier in setup.occupations.items() if occupier == start.name}
    return sum(setup.figures.get(cell, 0) for cell in held)


def _contradiction(*key: str) -> NoReturn:
    message = _(
        "“{key}” contradicts the opening, which a revision can't change. "
        "For a nation's figures, units or cells, use the order “adjust”.",
        key=".".join(key),
    )
    raise Refusal(message, "N40", key=key)
