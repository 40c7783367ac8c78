"""The unit types of a campaign already under way, from its sheets."""

from ledger.i18n import _
from ledger.inputs.sheets.tables import Row
from ledger.names import fold, near
from ledger.rules.nations.setup.keys import UnitKeys
from ledger.rules.nations.setup.resolver import Resolver
from ledger.rules.nations.setup.sheet_units import UnitRow, unit_rows
from ledger.rules.nations.units import type_key

_MISSPELT = 0.8  # this close to a known resource, a new one is taken for a slip


def declare_units(resolver: Resolver, rows: list[Row] | None) -> bool:
    """The sheet's types, which the setup's own tables complete. True if a bad row may hide one."""
    tables = list(resolver.file.unit_rows())
    for unit in sorted(unit_rows(rows or (), resolver.nations.find), key=lambda unit: bool(unit.keys.nation)):
        keys = unit.keys
        for table in [table for table in tables if _describes(resolver, table, unit)]:
            keys = keys.model_copy(update=table[1].model_dump(exclude_none=True))
            tables.remove(table)
        _declare(resolver, unit.name, keys, unit.row)
    resolver.declare(tables)
    return rows is None or not all(row.is_sound for row in rows)


def _describes(resolver: Resolver, table: tuple[str, UnitKeys], unit: UnitRow) -> bool:
    name, nation = table[0], table[1].nation
    is_theirs = nation is None or (
        resolver.nations.knows(nation) and resolver.nations.find(nation) == unit.keys.nation
    )
    return is_theirs and fold(name) == fold(unit.name)


def _declare(resolver: Resolver, name: str, keys: UnitKeys, row: Row) -> None:
    for resource in keys.requires or ():
        with row.checking("requires"):
            if near(resource, resolver.resources.spellings, _MISSPELT):
                resolver.resources.find(resource)
            resolver.add_resource(resource)
    units, types = resolver.units, resolver.types
    is_known = units.knows(name) and types[type_key(types, units.find(name), None)].nation is None
    for key in () if is_known else ("tier", "attack", "defence"):
        if getattr(keys, key) is None:
            row.refuse(key, _missing(key, row), "N1")
    if keys.reach and not (keys.domain or is_known):
        keys = keys.model_copy(update={"reach": [domain for domain in keys.reach if domain != "land"]})
    if row.is_sound:
        with row.checking("name"):
            resolver.declare([(name, keys)])


def _missing(key: str, row: Row) -> str:
    if key in row.columns:
        return _("A value is missing here.")
    return {
        "tier": _("A new unit type needs a column “Type”: elite, medium, basic, militia or improvised."),
        "attack": _("A new unit type needs a column “Attack”."),
        "defence": _("A new unit type needs a column “Defence”."),
    }[key]
