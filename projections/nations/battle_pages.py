"""The nation game's battles: the list, and one strike by strike."""

import json
from collections import Counter
from functools import cache, lru_cache, partial

from ledger.core.model import Json
from ledger.i18n import N_, _
from ledger.rules.nations.house_rules import HouseRules
from ledger.rules.nations.odds import BUDGET, Contender, Position, odds
from ledger.rules.nations.odds.position import Odds
from ledger.rules.nations.units import DOMAIN_WORDS, UnitType, unit_name
from projections.nations.definitions import board_at, defined
from projections.nations.workings import Workings, total
from projections.site.battles import battle_events, described, list_page, numbered_battle, paged_steps
from projections.site.page import Page
from projections.site.pages.replay import map_link
from projections.site.visit import Visit

_PUBLISHED_IN_FULL = 50
_OUTCOMES = {
    "open": N_("under way"),
    "abandoned": N_("given up without a fight"),
    "conquered": N_("won by the attacker"),
    "repelled": N_("won by the defender"),
    "stalemate": N_("nobody wins"),
    "cancelled": N_("called off"),
}


def battles_of(visit: Visit, nation: str, count: int) -> list[Json]:
    found = [
        battle
        for role in ("attacker", "defender")
        for battle in visit.rows(
            f"SELECT * FROM battles WHERE {role} = ? ORDER BY id DESC LIMIT ?", nation, count
        )
    ]
    return [
        described(visit, battle, _OUTCOMES)
        for battle in sorted(found, key=lambda battle: -battle["id"])[:count]
    ]


def battle(visit: Visit) -> str:
    row = numbered_battle(visit)
    number = row["id"]
    steps = [step for step in battle_events(visit, number) if step["data"].get("battle", number) == number]
    engaged = next((step for step in steps if step["type"] == "battle.engaged"), None)
    units = visit.rows("SELECT * FROM battle_units WHERE battle = ? ORDER BY side, engaged DESC", number)
    entry = engaged["entry"] if engaged else row["declared_in"]
    types_at = cache(partial(_unit_types, visit))
    armies: dict[str, Counter[str]] = {"attacker": Counter(), "defender": Counter()}
    for unit in units:
        unit["type"] = types_at(entry).get(unit["definition"])
        armies[unit["side"]][unit["definition"]] += unit["engaged"]
    fortification = engaged["data"].get("fortification", 0) if engaged else 0
    workings = Workings(armies, fortification)
    # The odds and the arithmetic would be a quarter of a long campaign's published site.
    is_old = number + _PUBLISHED_IN_FULL <= visit.value("SELECT max(id) FROM battles")
    is_brief = visit.is_abridged and is_old and row["ended_in"]
    for step in steps if engaged and not is_brief else ():
        step |= workings.of(step["type"], step["data"], types_at(step["entry"]))
    return visit.render(
        "nations/battle.html",
        battle=described(visit, row, _OUTCOMES),
        sides={role: [unit for unit in units if unit["side"] == role] for role in armies},
        has_domains=any(unit["type"] and unit["type"].domain != "land" for unit in units),
        hit_points=engaged and engaged["data"]["hit_points"],
        odds=_odds(visit, engaged, armies)
        if engaged and all(armies.values()) and not (row["attested"] or is_brief)
        else None,
        is_brief=is_brief,
        fortification=fortification,
        house_rules=defined(visit, "house_rules", entry)[""],
        **paged_steps(visit, number, steps),
        on_map=map_link(visit, row["ended_in"] or row["declared_in"]),
        unit_name=unit_name,
        total=total,
        reach_of=_reach,
    )


def _reach(kind: UnitType) -> str:
    return ", ".join(_(DOMAIN_WORDS[domain]) for domain in dict.fromkeys((kind.domain, *kind.reach)))


def _unit_types(visit: Visit, entry: int) -> dict[str, UnitType]:
    changed_in = visit.value("SELECT max(entry) FROM definitions WHERE kind = 'unit' AND entry <= ?", entry)
    return visit.shared(_types_defined, changed_in or entry)


def _types_defined(visit: Visit, entry: int) -> dict[str, UnitType]:
    return {key: UnitType.model_validate(kind) for key, kind in defined(visit, "unit", entry).items()}


def _odds(visit: Visit, engaged: Json, armies: dict[str, Counter[str]]) -> Odds:
    """From the units that were engaged, with the figures, dice and house rules of that moment."""
    entry, data = engaged["entry"], engaged["data"]
    at_sea = bool(board_at(visit, entry).cells[data["cell"]].sea)
    ground = {"fortification": data.get("fortification", 0), "at_sea": at_sea, "die": data.get("sides", 10)}
    types = _unit_types(visit, entry)
    units = {name: types[name].model_dump(mode="json") for army in armies.values() for name in army}
    setup = units, defined(visit, "house_rules", entry)[""]
    return _worked_out(json.dumps([armies, ground, *setup], sort_keys=True))


@lru_cache(maxsize=4096)
def _worked_out(question: str) -> Odds:
    armies, ground, units, rules = json.loads(question)
    position = Position(Contender(armies["attacker"]), Contender(armies["defender"]), **ground)
    types = {name: UnitType.model_validate(unit) for name, unit in units.items()}
    return odds(position, types, HouseRules.model_validate(rules), BUDGET // 4)


PAGES = [
    list_page(_OUTCOMES),
    Page("battle", battle, named=True),
]
