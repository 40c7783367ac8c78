"""The prices and unit figures that the desk offers to revise (N40)."""

from collections.abc import Iterator, Mapping

from ledger import limits
from ledger.core.model import Model
from ledger.i18n import N_, _
from ledger.i18n.naming import shown
from ledger.inputs.starters import toml_text
from ledger.options.offers import Quantity
from ledger.rules.nations.revision.applying import foreseen
from ledger.rules.nations.revision.edit import Table
from ledger.rules.nations.state import World
from ledger.rules.nations.units import type_name, unit_name
from projections.prices import PriceRow

_LABELS = {
    "cost": N_("Price"),
    "cost_step": N_("Rise at each use"),
    "men": N_("Men"),
    "upkeep": N_("Upkeep"),
    "income": N_("Income"),
    "attack": N_("Attack"),
    "defence": N_("Defence"),
    "initiative": N_("Initiative"),
}
_TABLES: dict[Table, tuple[str, tuple[str, ...]]] = {
    "units": (N_("Unit types"), ("cost", "upkeep", "men", "attack", "defence", "initiative")),
    "actions": (N_("Actions"), ("cost", "cost_step", "men")),
    "holdings": (N_("Holdings"), ("income", "upkeep", "defence")),
    "resources": (N_("Resources"), ("income",)),
}


def rows(state: World) -> Iterator[PriceRow]:
    """As the revisions that are waiting will leave them, since a new one starts from there."""
    future = foreseen(state)
    for table, (title, keys) in _TABLES.items():
        present = _figures(state, table)
        for name, coming in _figures(future, table).items():
            now = present.get(name, coming)
            fields = {key: _field(table, key, now[key], coming[key]) for key in keys}
            group, label, heading = _(title), name, f"[{table}.{toml_text(name)}]"
            if table == "units":
                label, heading = unit_name(name), f"[[units.{toml_text(type_name(name))}]]"
                if nation := future.types[name].nation:
                    label, heading = f"{label} ({shown(nation)})", f"{heading}\nnation = {toml_text(nation)}"
                    group = f"{group} ({shown(nation)})"
            yield PriceRow(group, label, heading, fields)


def _figures(state: World, table: Table) -> dict[str, dict[str, int | None]]:
    if table == "resources":
        return {name: {"income": income} for name, income in state.resource_income.items()}
    kinds: dict[Table, Mapping[str, Model]] = {
        "units": state.types,
        "actions": state.actions,
        "holdings": state.holding_types,
    }
    return {name: dict(kind) for name, kind in kinds[table].items()}


def _field(table: Table, key: str, now: int | None, coming: int | None) -> Quantity:
    least = -limits.NUMBER if key == "income" else 1 if (table, key) == ("units", "defence") else 0
    hint = _("{figure} until the turn ends", figure="—" if now is None else now) if now != coming else ""
    return Quantity(_(_LABELS[key]), least, default=coming, optional=coming is None, hint=hint)
