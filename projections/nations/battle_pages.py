"""The nation game's battles: the list, and one strike by strike."""

import json
from collections import Counter
from functools import lru_cache

from ledger.core.model import Json
from ledger.i18n import N_, _
from ledger.rules.nations.odds import BUDGET, Contender, Odds, Position, odds
from ledger.rules.nations.state import HouseRules
from ledger.rules.nations.units import UnitType, type_key, unit_name
from projections.nations.definitions import board_at, defined
from projections.site.battles import battle_events, numbered_battle, paged_steps
from projections.site.page import Page
from projections.site.pages.replay import map_link
from projections.site.paging import leaf
from projections.site.visit import Visit

_OUTCOMES = {
    "open": N_("under way"),
    "abandoned": N_("given up without a fight"),
    "conquered": N_("won by the attacker"),
    "repelled": N_("won by the defender"),
    "stalemate": N_("nobody wins"),
    "cancelled": N_("called off"),
}


def _described(battle: Json) -> Json:
    return battle | {"result": _(_OUTCOMES[battle["outcome"]])}


def battles_of(visit: Visit, nation: str, count: int) -> list[Json]:
    found = [
        battle
        for role in ("attacker", "defender")
        for battle in visit.rows(
            f"SELECT * FROM battles WHERE {role} = ? ORDER BY id DESC LIMIT ?", nation, count
        )
    ]
    return [_described(battle) for battle in sorted(found, key=lambda battle: -battle["id"])[:count]]


def battles(visit: Visit) -> str:
    found = leaf(visit, "battles", {}, 40)
    return visit.render("battles.html", leaf=found, battles=[*map(_described, found.rows)])


def battle(visit: Visit) -> str:
    row = numbered_battle(visit)
    number = row["id"]
    steps = _steps(visit, row)
    engaged = next((step for step in steps if step["type"] == "battle.engaged"), None)
    units = visit.rows("SELECT * FROM battle_units WHERE battle = ? ORDER BY side, engaged DESC", number)
    entry = engaged["entry"] if engaged else row["declared_in"]
    types = {key: UnitType.model_validate(kind) for key, kind in defined(visit, "unit", entry).items()}
    for unit in units:
        unit["key"] = type_key(types, unit["unit"], unit["owner"])
        unit["type"] = types.get(unit["key"])
    sides = {role: [unit for unit in units if unit["side"] == role] for role in ("attacker", "defender")}
    return visit.render(
        "nations/battle.html",
        battle=_described(row),
        sides=sides,
        hit_points=engaged and engaged["data"]["hit_points"],
        odds=_odds(visit, engaged, sides)
        if engaged and all(sides.values()) and not row["attested"]
        else None,
        fortification=engaged and engaged["data"].get("fortification"),
        scaled_die=defined(visit, "house_rules", entry)[""]["scaled_die"],
        **paged_steps(visit, number, steps),
        on_map=map_link(visit, row["ended_in"] or row["declared_in"]),
        unit_name=unit_name,
    )


def _steps(visit: Visit, battle: Json) -> list[Json]:
    """The battle's events and what they led to, with the hit points that each side has left after a loss."""
    steps, left = [], []
    for event in battle_events(visit, battle["id"]):
        data = event["data"]
        if data.get("battle", battle["id"]) != battle["id"]:
            continue
        if event["type"] == "battle.engaged":
            left = list(data["hit_points"])
        elif event["type"] == "units.fell" and left:
            side = data["side"] == "defender"
            left[side] -= data["hit_points"]
            event["left"] = left[side]
        steps.append(event)
    return steps


def _odds(visit: Visit, engaged: Json, sides: dict[str, list[Json]]) -> Odds:
    """From the units that were engaged, with the figures and house rules of that moment."""
    entry, data = engaged["entry"], engaged["data"]
    armies: dict[str, Counter[str]] = {role: Counter() for role in sides}
    for role, units in sides.items():
        for unit in units:
            armies[role][unit["key"]] += unit["engaged"]
    at_sea = bool(board_at(visit, entry).cells[data["cell"]].sea)
    ground = {"fortification": data.get("fortification", 0), "at_sea": at_sea}
    setup = defined(visit, "unit", entry), defined(visit, "house_rules", entry)[""]
    return _worked_out(json.dumps([armies, ground, *setup], sort_keys=True))


@lru_cache(maxsize=4096)
def _worked_out(question: str) -> Odds:
    armies, ground, units, rules = json.loads(question)
    position = Position(Contender(armies["attacker"]), Contender(armies["defender"]), **ground)
    types = {name: UnitType.model_validate(unit) for name, unit in units.items()}
    return odds(position, types, HouseRules.model_validate(rules), BUDGET // 4)


PAGES = [
    Page("battles", battles, N_("Battles"), rank=25),
    Page("battle", battle, named=True),
]
