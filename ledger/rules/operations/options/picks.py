"""Cells and troops, as options that can be tapped on the map."""

from collections.abc import Iterable

from ledger.i18n import N_, _, listing, ngettext
from ledger.options.offers import Option, Pick
from ledger.rules.operations.forces import Troop, assets_text
from ledger.rules.operations.kinds import kind_name
from ledger.rules.operations.state import Theatre, View

_GROUND = {"open": N_("open ground"), "urban": N_("town")}


def troop_spot(name: str) -> str:
    """A cell's spot is its name."""
    return f"troop {name}"


def troop_note(troop: Troop | View) -> str:
    return ngettext(
        "{count} soldier at {cell}", "{count} soldiers at {cell}", troop.soldiers, cell=troop.cell
    )


def pick_troop(label: str, troops: Iterable[Troop], *, many: bool = False) -> Pick:
    options = [Option(troop.name, troop.name, troop_note(troop), troop_spot(troop.name)) for troop in troops]
    return Pick(label, options, many=many)


def pick_cell(state: Theatre, side: str, label: str, cells: Iterable[str]) -> Pick:
    sighted = {seen.view.cell for seen in state.seen.values() if seen.view.side != side}
    return Pick(
        label, [Option(cell, cell, _cell_note(state, side, cell, cell in sighted), cell) for cell in cells]
    )


def enemies_seen(state: Theatre, side: str, cell: str, *, hidden: bool = False) -> str:
    return listing(
        f"{seen.view.name} ({seen.view.soldiers})"
        for seen in state.seen.values()
        if seen.view.cell == cell and seen.view.side != side and seen.view.soldiers and seen.hidden == hidden
    )


def _cell_note(state: Theatre, side: str, cell: str, has_enemies: bool) -> str:
    notes = [_(_GROUND[state.grid.terrain(cell)])]
    if place := state.setup.sites.get(cell):
        notes.append(kind_name(place))
    if lying := state.truth.piles.get(cell):
        notes.append(assets_text(lying))
    if has_enemies and (enemies := enemies_seen(state, side, cell)):
        notes.append(_("enemy in view: {troops}", troops=enemies))
    if has_enemies and (enemies := enemies_seen(state, side, cell, hidden=True)):
        notes.append(_("last seen there: {troops}", troops=enemies))
    return " · ".join(notes)
