"""Who would defend each cell before any call (N15, N17), from the public tables."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from ledger.i18n import _
from ledger.rules.nations.battle.coasts import Setting
from ledger.rules.nations.battle.reserve import spread
from ledger.rules.nations.units import Troops, troops_text
from projections.database.reader import Reader

# Those who took a cell this turn meet only a counter-attack. Those who fight are all that it has.
Duty = Literal["", "took", "fights"]

_UNITS_AT = """SELECT name, (
  SELECT units FROM army_changes WHERE nation = name AND entry <= ? ORDER BY entry DESC LIMIT 1
) FROM nations"""


class Body(NamedTuple):
    """Units that are alike, as `army_changes` lists them."""

    unit: str
    cell: str  # none in the reserve
    size: int
    owner: str
    duty: Duty = ""


Bodies = tuple[Body, ...]


class Defence(NamedTuple):
    cells: list[str]
    size: int
    words: str


def armies_at(reader: Reader, entry: int) -> dict[str, Bodies]:
    """By commander."""
    return {name: _parsed(name, units) for name, units in reader.connection.execute(_UNITS_AT, [entry])}


def redeployed(reader: Reader, since: int, entry: int) -> set[str]:
    """The cells whose own units have changed. The reserve's would be all of a nation's."""
    before, now = armies_at(reader, since), armies_at(reader, entry)
    changed = ({*before[name]} ^ {*now[name]} for name in now if before[name] != now[name])
    return {body.cell for bodies in changed for body in bodies if body.cell}


def defences(
    setting: Setting, nation: str, capital: str, held: Sequence[str], bodies: Bodies
) -> Iterator[Defence]:
    """One for all the cells that have the same units."""
    placed, reserve, alike = defaultdict(list), Counter[str](), defaultdict(list)
    for body in bodies:
        placed[body.cell].append(body._replace(cell=""))
        reserve[body.unit] += 0 if body.cell else body.size
    pool = sorted(placed[""], key=lambda body: (body.owner != nation, body.owner))
    for cell, share in spread(setting, +reserve, held, capital, held).items():
        alike[tuple(placed[cell]), tuple(part for part in share.items() if part[1])].append(cell)
    for (present, shares), cells in alike.items():
        yield Defence(cells, *_told([*present, *_drawn(pool, Counter(dict(shares)))], nation))


def _drawn(pool: Iterable[Body], wanted: Counter[str]) -> Iterator[Body]:
    for body in pool:
        if size := min(body.size, wanted[body.unit]):
            wanted[body.unit] -= size
            yield body._replace(size=size)


def _told(bodies: list[Body], nation: str) -> tuple[int, str]:
    troops = defaultdict[Duty, list[Troops]](list)
    for body in bodies:
        troops[body.duty].append(Troops(count=body.size, unit=body.unit, owner=body.owner))
    shown = troops["fights"] or troops["took"] or troops[""]
    units = troops_text(shown, nation)
    if troops["fights"]:
        words = _("Defending it: {units}", units=units)
    elif troops["took"]:
        others = troops_text(troops[""], nation)
        words = _("If counter-attacked: {units}. If another attacks: {others}", units=units, others=others)
    else:
        words = _("If attacked: {units}", units=units) if shown else _("No unit here")
    return sum(part.count for part in shown), words


@lru_cache(1_000)
def _parsed(commander: str, units: str | None) -> Bodies:
    rows = json.loads(units or "[]")
    return tuple(Body(*row) if row[3:] else Body._make((*row, commander, "")) for row in rows)
