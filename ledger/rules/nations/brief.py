"""What a nation is told in private: its own means, its plans and its secret agreements."""

from ledger.agreements.secrecy import secret_brief
from ledger.i18n import _
from ledger.names import REFEREE
from ledger.rules.nations.battle.plans import plan_text
from ledger.rules.nations.state import World
from ledger.rules.nations.units import Group, troops_of, troops_text


def brief(state: World, actor: str) -> list[str]:
    readers = list(state.nations) if actor == REFEREE else [actor]
    secrets = [plan_text(name, plan) for name in readers for plan in state.plans.get(name, ())]
    secrets += secret_brief(state, None if actor == REFEREE else actor)
    means = [] if actor == REFEREE else _means(state, actor)
    return [*means, *(secrets or [_("No sealed plan, and no secret agreement.")])]


def _means(state: World, name: str) -> list[str]:
    nation, free = state.nations[name], state.free_units(name)
    lines = [
        _(
            "Treasury {treasury} UM, income {income}, upkeep {upkeep}; population {population}; "
            "happiness {happiness}.",
            treasury=nation.treasury,
            income=nation.income,
            upkeep=state.upkeep(name),
            population=nation.population,
            happiness=nation.happiness,
        )
    ]
    for cell in sorted({group.cell for group in free}):
        units = troops_text(
            troops_of({group: count for group, count in free.items() if group.cell == cell}), name
        )
        lines.append(
            _("Garrison of {cell}: {units}.", cell=cell, units=units)
            if cell
            else _("Reserve: {units}.", units=units)
        )
    if away := {group: count for group, count in state.committed.items() if group.commander == name}:
        lines.append(_("Committed until the turn ends: {units}.", units=troops_text(troops_of(away), name)))
    if fallen := troops_of({Group(name, name, unit): count for unit, count in nation.rebuyable.items()}):
        lines.append(_("May be rebought this turn: {units}.", units=troops_text(fallen)))
    return lines
