"""Unit types from a sheet, for an opening or a revision (N1, N38)."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from ledger.errors import Refusal
from ledger.i18n import _
from ledger.inputs.sheets.tables import Row, grouped
from ledger.inputs.sheets.values import PEOPLE, flag, listed, one_of
from ledger.names import check_name, fold
from ledger.rules.nations.setup.keys import UnitKeys
from ledger.rules.nations.setup.sheet_tables import resources_in, without_unit
from ledger.rules.nations.units import DOMAINS, FRENCH_TIERS, HIT_POINTS_PER_DEFENCE, TIERS, Domain

_TIERS = {tier: "|".join(FRENCH_TIERS[tier]) for tier in reversed(TIERS)}
_DOMAINS: dict[Domain, str] = {
    "land": "terre|terrestre|sol|ground",
    "naval": "mer|navale|navaux|maritime|marine|marin|eau|sea|navy",
    "air": "air|aérien|aérienne|aéronavale|aéronaval|volant|volante|ciel|flying",
}
_EVERYBODY = ("tous", "toutes", "commun", "commune", "all", "any", "common", "everyone")
_RANGES = {
    **dict.fromkeys(("distance", "a distance", "ranged", "tir", "tous", "tout", "all"), True),
    **dict.fromkeys(("melee", "corps a corps", "cac", "contact", "aucune", "none"), False),
}


class UnitRow(NamedTuple):
    name: str
    keys: UnitKeys  # only the cells that are filled in
    row: Row


def unit_rows(rows: Sequence[Row], find_nation: Callable[[str], str]) -> list[UnitRow]:
    """A type may come again, as in a sheet that also lists garrisons, if nothing in it differs."""
    units: dict[tuple[str, str | None], UnitRow] = {}
    for row in grouped(rows, "nation") if _is_grouped(rows) else rows:
        name = row.read("name", lambda text: check_name(" ".join(text.split())))
        keys = _keys(row, find_nation)
        if name and row.is_sound:
            first = units.setdefault((fold(name), keys.nation), UnitRow(name, keys, row))
            if first.keys.fields() | keys.fields() != first.keys.fields():
                message = _(
                    "“{name}” is already in row {row}, with other figures.", name=name, row=first.row.number
                )
                row.refuse("name", message)
    return list(units.values())


def _is_grouped(rows: Sequence[Row]) -> bool:
    """A type with no nation is everyone's, unless each nation is written once, above its types."""
    named = [fold(row["nation"]) for row in rows if row["nation"]]
    heads = sum(bool(row["nation"]) and not below["nation"] for row, below in pairwise(rows))
    return heads > 1 and bool(rows[0]["nation"]) and len(set(named)) == len(named)


def _keys(row: Row, find_nation: Callable[[str], str]) -> UnitKeys:
    domain = row.optional("domain", lambda text: one_of(_DOMAINS)(without_unit(text)))
    keys = UnitKeys(
        nation=row.optional("nation", lambda text: None if fold(text) in _EVERYBODY else find_nation(text)),
        tier=row.optional("tier", lambda text: one_of(_TIERS)(without_unit(text))),
        attack=_figure(row, "attack"),
        defence=_figure(row, "defence", least=1),
        initiative=_figure(row, "initiative"),
        domain=domain,
        reach=row.optional("reach", lambda text: [other for other in _reach(text) if other != domain]),
        cost=_figure(row, "cost", "UM"),
        men=_figure(row, "men", PEOPLE),
        upkeep=_figure(row, "upkeep", "UM"),
        requires=row.optional("requires", _required),
        plural=row.optional("plural", check_name),
    )
    if keys.defence and _figure(row, "hit_points") not in (None, HIT_POINTS_PER_DEFENCE * keys.defence):
        message = _(
            "Hit points are 3 × defence, so {points} here. To leave this column out, start its name with #.",
            points=HIT_POINTS_PER_DEFENCE * keys.defence,
        )
        row.refuse("hit_points", message, "N1")
    return keys


def _figure(row: Row, key: str, unit: str = "", least: int = 0) -> int | None:
    if unit and fold(row[key]) in ("gratuit", "gratuite", "free"):
        return 0
    return row.whole(key, least, unit, optional=True)


def _required(text: str) -> list[str]:
    if re.search(r"(^|[\s,+(])[x×]?\d+[x×]?($|[\s,)])", text):
        raise Refusal(_("Resources are held or not, and never counted: write only their names."), "N21")
    return resources_in(_commas(text))


def _commas(text: str) -> str:
    return re.sub(" (et|and|&) ", ",", text)


def _reach(text: str) -> list[Domain]:
    """“Yes” reaches every domain."""
    try:
        everywhere = _RANGES[fold(text)] if fold(text) in _RANGES else flag(text)
    except Refusal:
        try:
            named = set(map(one_of(_DOMAINS), listed(_commas(text))))
        except Refusal:
            message = _(
                "“{value}” is neither yes, no, nor a list of domains (land, sea, air).", value=text[:40]
            )
            raise Refusal(message, "N9") from None
        return [domain for domain in DOMAINS if domain in named]
    return list(DOMAINS) if everywhere else []
