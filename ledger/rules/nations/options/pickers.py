"""What many forms share: cells on the map, units with counters, and the promises at stake."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache, partial

from ledger.i18n import _
from ledger.names import fold
from ledger.options.offers import Counter, Counters, Option, Pick, Spots
from ledger.rules.nations.battle.coasts import touches_sea, without_ships
from ledger.rules.nations.state import World
from ledger.rules.nations.units import (
    DOMAIN_WORDS,
    Force,
    Group,
    UnitCount,
    UnitType,
    by_type,
    type_name,
    unit_name,
)


def cell_pick(
    state: World,
    label: str,
    cells: Collection[str],
    note: Callable[[str], str] = lambda cell: "",
    *,
    fits: Callable[[str], object] = bool,
) -> Pick:
    """Among the `cells`, those that fit. Neither function is called until it has to be."""

    def options(found: Iterable[str]) -> list[Option]:
        names = sorted(found, key=_reading_order)
        return [Option(cell, _cell_label(state, cell), note(cell), cell) for cell in names]

    return Pick(label, Spots(cells, fits, options))


def _reading_order(cell: str) -> tuple[str, str]:
    """B9 comes before B10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(9), fold(cell)), cell


def _cell_label(state: World, cell: str) -> str:
    label = state.board.cells[cell].label
    return f"{cell} · {label}" if label and label != cell else cell


def features(state: World) -> Callable[[str], list[str]]:
    """Tells what lies and what is built on a cell."""

    @cache
    def built() -> dict[str, dict[str, None]]:
        by_cell: dict[str, dict[str, None]] = {}
        for holding in state.holdings:
            if holding.nation:
                by_cell.setdefault(holding.cell, {})[holding.name] = None
        return by_cell

    return lambda cell: [*state.resources.get(cell, ()), *built().get(cell, ())]


def scores_text(kind: UnitType) -> str:
    text = _(
        "attack {attack}, defence {defence}, {hit_points} HP",
        attack=kind.attack,
        defence=kind.defence,
        hit_points=kind.hit_points,
    )
    return text if kind.domain == "land" else f"{text} ({_(DOMAIN_WORDS[kind.domain])})"


def hit_points(state: World, force: Mapping[Group, int]) -> int:
    return state.combat.hit_points(by_type(force))


def able_on(state: World, cell: str, force: Force) -> Force:
    """The units of a force that may stand on the cell (N37)."""
    return force if touches_sea(state.board, cell) else without_ships(state, force)


def own_free_units(state: World, nation: str) -> Force:
    return {group: count for group, count in state.free_units(nation).items() if group.owner == nation}


def unit_counters(
    state: World, nation: str, pool: Mapping[Group, int], filled: Mapping[Group, int] | None = None
) -> list[Counter]:
    """One for each owner and name, which is all that an order can tell apart. Each weighs its hit points."""
    most, default = _by_name(pool), _by_name(filled or {})
    kinds = {(group.owner, type_name(group.unit)): state.types[group.unit] for group in pool}
    counters = []
    for owner, unit in sorted(most, key=lambda key: (key[0] != nation, key[0], -kinds[key].hit_points, key)):
        kind, named = kinds[owner, unit], None if owner == nation else owner
        label = type_label(unit)
        counters.append(
            Counter(
                partial(so_many, unit, named),
                _("{units} of {owner}", units=label, owner=owner) if named else label,
                most[owner, unit],
                default.get((owner, unit), 0),
                scores_text(kind),
                kind.hit_points,
            )
        )
    return counters


def units_field(state: World, nation: str, pool: Mapping[Group, int], hint: str = "") -> Counters:
    return Counters(_("Which units?"), unit_counters(state, nation, pool), _("HP"), hint=hint)


def type_label(unit: str) -> str:
    name = unit_name(unit, 2)
    return name[0].upper() + name[1:]


def so_many(unit: str, owner: str | None, count: int) -> UnitCount:
    return UnitCount(count=count, unit=unit, owner=owner)


def _by_name(force: Mapping[Group, int]) -> dict[tuple[str, str], int]:
    counts: dict[tuple[str, str], int] = {}
    for group, count in force.items():
        key = group.owner, type_name(group.unit)
        counts[key] = counts.get(key, 0) + count
    return {key: count for key, count in counts.items() if count}


def promised_in(state: World, kind: str, debtor: str, beneficiary: str) -> list[str]:
    """The names of the agreements in force that hold such a promise."""
    public = [agreement.name for agreement, _one in state.agreements.open_promises(kind, debtor, beneficiary)]
    return list(dict.fromkeys([*public, *promised_in_secret(state, kind, debtor, beneficiary)]))


def promised_in_secret(state: World, kind: str, debtor: str, beneficiary: str) -> list[str]:
    """A secret agreement has no promises until it is disclosed, so they are read from its clauses."""
    names = []
    for secret in state.agreements.secret.values():
        agreement, terms = secret.agreement, secret.agreement.terms
        is_broken = terms.has("peace") and any(deed.what == "attacked" for deed in secret.deeds)
        duties = [duty for one in terms.clauses if kind == one.PROMISE for duty in one.duties(state, terms)]
        if secret.binds_in(state.turn) and not is_broken and (debtor, beneficiary) in duties:
            names.append(agreement.name)
    return names
