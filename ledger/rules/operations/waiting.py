"""Who owes which order, from public facts alone."""

from collections.abc import Callable, Iterator

from ledger.core.state import Awaited
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.language.writer import actor_name
from ledger.rules.operations.state import HALVES, Encounter, Theatre


def awaited(state: Theatre) -> list[Awaited]:
    if state.encounters:
        return [owed for encounter in state.encounters.values() for owed in awaited_at(state, encounter)]
    if state.chooser:
        return [Awaited(state.chooser, _("go first or go last"))]
    if state.stealthy is None:
        return [
            Awaited(
                state.active,
                _("play or pass (day {day}, {half})", day=state.turn, half=_(HALVES[state.half])),
            )
        ]
    return [Awaited(state.active, _("move, or move nothing"))]


def awaited_at(state: Theatre, encounter: Encounter) -> Iterator[Awaited]:
    cell, battle = encounter.cell, encounter.battle
    if not encounter.is_open:
        for side in encounter.choosing:
            yield Awaited(side, _("choose attack, wait or flee at {cell}", cell=cell))
    elif leaving := must_leave(state, encounter):
        for side in leaving:
            yield Awaited(side, _("withdraw from {cell}", cell=cell))
    elif battle and battle.deciding:
        yield Awaited(battle.deciding[0], _("stay or withdraw at {cell}", cell=cell))
    elif battle:
        yield Awaited(battle.attacker, _("fight round {round} at {cell}", round=battle.rounds + 1, cell=cell))


def must_leave(state: Theatre, encounter: Encounter) -> list[str]:
    if battle := encounter.battle:
        return [battle.routed] if battle.routed else []
    present = {view.side for view in state.in_view(encounter.cell)}
    return [side for side in encounter.fleeing if side in present]


def out_of_turn(state: Theatre, fault: str) -> Refusal:
    owed = [_("{actor}: {what}", actor=actor_name(owed.actor), what=owed.what) for owed in awaited(state)]
    return Refusal(_("{fault} Awaited: {owed}.", fault=fault, owed=_("; ").join(owed)))


def encounter_for(state: Theatre, cell: str | None, fits: Callable[[Encounter], bool]) -> Encounter:
    """The one at that cell. An order may leave the cell out when only one encounter fits it."""
    if cell:
        if cell not in state.encounters:
            raise out_of_turn(state, _("There is no encounter at {cell}.", cell=cell))
        return state.encounters[cell]
    found = list(filter(fits, state.encounters.values())) or list(state.encounters.values())
    if len(found) != 1:
        raise out_of_turn(state, _("Say at which cell.") if found else _("There is no encounter."))
    return found[0]


def sole_awaited(state: Theatre, cell: str | None) -> str | None:
    """For the referee, who needn't name the absent side when only one is awaited."""
    encounters = [encounter for encounter in state.encounters.values() if cell in (None, encounter.cell)]
    sides = {owed.actor for encounter in encounters for owed in awaited_at(state, encounter)}
    return sides.pop() if len(sides) == 1 else None
