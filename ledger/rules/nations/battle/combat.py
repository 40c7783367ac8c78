"""The arithmetic of combat (N4–N10, N36, N37, N43), on plain counts, for real battles and the odds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ledger.rules.nations.units import DOMAINS, TIERS, Domain, Front, UnitType, type_name

SIDES = 10

Army = Mapping[str, int]  # living units, by type


class Blow(NamedTuple):
    """A strike, before its dice."""

    domain: Front
    attack: int
    defence: int
    most: int | None = None  # the cap on its damage (N36)
    reached: tuple[Domain, ...] = ()  # when it has no aim, the domains whose units can fall


@dataclass(slots=True)
class Combat:
    types: Mapping[str, UnitType]
    scaled_die: bool = False
    combined_arms: bool = False
    needs_boots: bool = False  # whether ships alone lose the fight (N37)
    sides: int = SIDES  # of its dice

    def initiative(self, army: Army) -> int:
        return sum(self.types[unit].initiative * count for unit, count in army.items())

    def hit_points(self, army: Army) -> int:
        return sum(self.types[unit].hit_points * count for unit, count in army.items())

    def firepower(self, army: Army) -> int:
        return sum(self.types[unit].attack * count for unit, count in army.items())

    def targets(self, striker: Army, struck: Army) -> dict[Domain, tuple[int, int]]:
        """The attack and the defence in each domain that the striker reaches and the struck side is in."""
        attacks: dict[Domain, int] = {}
        defences: dict[Domain, int] = {}
        for unit, count in striker.items():
            kind = self.types[unit]
            for domain in {kind.domain, *kind.reach} if count else ():
                attacks[domain] = attacks.get(domain, 0) + kind.attack * count
        for unit, count in struck.items():
            if count:
                kind = self.types[unit]
                defences[kind.domain] = defences.get(kind.domain, 0) + kind.defence * count
        return {
            domain: (attacks[domain], defences[domain])
            for domain in DOMAINS
            if domain in attacks and domain in defences
        }

    def aim(self, targets: Mapping[Domain, tuple[int, int]]) -> Domain | None:
        """Where attack minus defence is highest, of the domains where damage is possible if there are any."""
        if len(targets) == 1:
            return next(iter(targets))
        return max(
            targets,
            key=lambda domain: (self.can_hurt(*targets[domain]), targets[domain][0] - targets[domain][1]),
            default=None,
        )

    def blow(self, striker: Army, struck: Army, cover: int = 0, aim: Domain | None = None) -> Blow | None:
        """None for a pass. `cover` is what the cell's holdings add to the struck side's defence."""
        if self.combined_arms:
            return self._combined_blow(striker, struck, cover)
        targets = {
            domain: (attack, defence + cover)
            for domain, (attack, defence) in self.targets(striker, struck).items()
        }
        domain = aim or self.aim(targets)
        return Blow(domain, *targets[domain]) if domain else None

    def _combined_blow(self, striker: Army, struck: Army, cover: int) -> Blow | None:
        targets = self.targets(striker, struck)
        if not targets:
            return None
        kinds = [(self.types[unit], count) for unit, count in striker.items() if count]
        # Each type that strikes: the attack that it brings, and the enemy's domains that it reaches.
        arms = [
            (kind.attack * count, reach)
            for kind, count in kinds
            if (reach := targets.keys() & {kind.domain, *kind.reach})
        ]
        common = set.intersection(*(reach for _attack, reach in arms))
        exposed_to_all = {unit: count for unit, count in struck.items() if self.types[unit].domain in common}
        return Blow(
            "all",
            attack=sum(attack for attack, _reach in arms),
            defence=cover + sum(defence for _attack, defence in targets.values()),
            most=self.hit_points(exposed_to_all) + sum(attack for attack, reach in arms if reach != common),
            reached=tuple(targets),
        )

    def die_factor(self, total: int) -> int:
        return -(-total // 10) if self.scaled_die else 1

    def damage(self, attack: int, defence: int, attack_die: int, defence_die: int) -> int:
        return max(
            0,
            attack + attack_die * self.die_factor(attack) - defence - defence_die * self.die_factor(defence),
        )

    def can_hurt(self, attack: int, defence: int) -> bool:
        return self.damage(attack, defence, self.sides, 1) > 0

    def harm(self, blow: Blow, attack_die: int, defence_die: int) -> int:
        damage = self.damage(blow.attack, blow.defence, attack_die, defence_die)
        return damage if blow.most is None else min(damage, blow.most)

    def is_harmless(self, blow: Blow | None) -> bool:
        return blow is None or not self.harm(blow, self.sides, 1)

    def is_stalemate(self, one: Army, other: Army, cover: int = 0) -> bool:
        """`cover` is that of `other`."""
        return self.is_harmless(self.blow(one, other, cover)) and self.is_harmless(self.blow(other, one))

    def is_beaten(self, army: Army) -> bool:
        if self.needs_boots:
            return all(self.types[unit].domain == "naval" for unit in army)
        return not army

    def losses(self, army: Army, domain: Front, tally: int, first: Sequence[str] = ()) -> dict[str, int]:
        """Who falls by default (N8), after the types that a plan gives up first, which it knows by name."""
        exposed = [
            unit for unit, count in army.items() if count and domain in ("all", self.types[unit].domain)
        ]
        exposed.sort(key=lambda unit: (TIERS.index(self.types[unit].tier), self.types[unit].attack, unit))
        given_up = [unit for name in first for unit in exposed if type_name(unit) == name]
        fallen = {}
        for unit in dict.fromkeys([*given_up, *exposed]):
            if count := min(army[unit], tally // self.types[unit].hit_points):
                fallen[unit] = count
                tally -= count * self.types[unit].hit_points
        return fallen

    def must_retreat(self, army: Army, starting_hit_points: int, below_percent: int | None) -> bool:
        return below_percent is not None and 100 * self.hit_points(army) < below_percent * starting_hit_points
