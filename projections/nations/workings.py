"""Where the figures of a battle come from, unit by unit, with the scores that the units had then."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ledger.core.model import Json
from ledger.rules.nations.units import Domain, UnitType


class Term(NamedTuple):
    number: int
    unit: str
    each: int


class Workings:
    """Follows a battle's events, from the armies that were engaged."""

    def __init__(self, armies: Mapping[str, Counter[str]], fortification: int) -> None:
        self._armies = {role: army.copy() for role, army in armies.items()}
        self._fortification = fortification
        self._types: Mapping[str, UnitType] = {}

    def of(self, kind: str, data: Json, types: Mapping[str, UnitType]) -> Json:
        """The terms of an event's figures."""
        self._types = types
        if kind == "initiative.rolled":
            return {"initiative": [self._terms(army, "initiative") for army in self._armies.values()]}
        if kind == "units.fell":
            return self._losses(data)
        return self._strike(data) if kind == "strike.made" else {}

    def _losses(self, data: Json) -> Json:
        fallen: Counter[str] = Counter()
        for part in data["troops"]:
            fallen[part["unit"]] += part["count"]
        army = self._armies[data["side"]]
        army -= fallen
        return {"fallen": self._terms(fallen, "hit_points"), "left": total(self._terms(army, "hit_points"))}

    def _strike(self, data: Json) -> Json:
        is_attacker = data["side"] == "attacker"
        striker, struck = (
            self._armies[role] for role in ("attacker", "defender")[:: 1 if is_attacker else -1]
        )
        aimed_at = (
            {self._types[unit].domain for unit in struck} if data["domain"] == "all" else {data["domain"]}
        )
        reach = {unit: aimed_at & {self._types[unit].domain, *self._types[unit].reach} for unit in striker}
        striking = {unit: count for unit, count in striker.items() if reach[unit]}
        exposed = self._within(struck, set().union(*reach.values()))
        found: Json = {
            "attack": self._terms(striking, "attack"),
            "idle": [term for term in self._terms(striker, "attack") if term.unit not in striking],
            "defence": self._terms(exposed, "defence"),
            "spared": [term for term in self._terms(struck, "defence") if term.unit not in exposed],
            "fortification": self._fortification if is_attacker else 0,
        }
        if data["domain"] == "all":  # with combined arms, damage has a cap (N36)
            common = aimed_at.intersection(*(reach[unit] for unit in striking))
            further = {unit: count for unit, count in striking.items() if reach[unit] != common}
            if further or data.get("capped"):
                found["cap"] = (
                    self._terms(self._within(struck, common), "hit_points"),
                    self._terms(further, "attack"),
                )
        return found

    def _within(self, army: Mapping[str, int], domains: set[Domain]) -> dict[str, int]:
        return {unit: count for unit, count in army.items() if self._types[unit].domain in domains}

    def _terms(self, army: Mapping[str, int], score: str) -> list[Term]:
        return [Term(count, unit, getattr(self._types[unit], score)) for unit, count in army.items()]


def total(terms: Iterable[Term]) -> int:
    return sum(term.number * term.each for term in terms)
