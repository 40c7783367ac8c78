"""The arithmetic of combat (N4–N10), on plain counts. Real battles and the odds both use it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ledger.rules.nations.units import DOMAINS, TIERS, Domain, UnitType

SIDES = 10

Army = Mapping[str, int]  # living units, by type


@dataclass(frozen=True)
class Combat:
    types: Mapping[str, UnitType]
    scaled_die: bool = False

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
        return max(
            targets,
            key=lambda domain: (self.can_hurt(*targets[domain]), targets[domain][0] - targets[domain][1]),
            default=None,
        )

    def die_factor(self, total: int) -> int:
        return -(-total // 10) if self.scaled_die else 1

    def damage(self, attack: int, defence: int, attack_die: int, defence_die: int) -> int:
        return max(
            0,
            attack + attack_die * self.die_factor(attack) - defence - defence_die * self.die_factor(defence),
        )

    def can_hurt(self, attack: int, defence: int) -> bool:
        return self.damage(attack, defence, SIDES, 1) > 0

    def is_stalemate(self, one: Army, other: Army) -> bool:
        return not any(
            self.can_hurt(*scores)
            for striker, struck in ((one, other), (other, one))
            for scores in self.targets(striker, struck).values()
        )

    def losses(self, army: Army, domain: Domain, tally: int, first: Sequence[str] = ()) -> dict[str, int]:
        """Who falls by default (N8), after the types that a plan gives up first."""
        exposed = [unit for unit, count in army.items() if count and self.types[unit].domain == domain]
        exposed.sort(key=lambda unit: (TIERS.index(self.types[unit].tier), self.types[unit].attack, unit))
        fallen = {}
        for unit in dict.fromkeys([*(unit for unit in first if unit in exposed), *exposed]):
            if count := min(army[unit], tally // self.types[unit].hit_points):
                fallen[unit] = count
                tally -= count * self.types[unit].hit_points
        return fallen

    def must_retreat(self, army: Army, starting_hit_points: int, below_percent: int | None) -> bool:
        return below_percent is not None and 100 * self.hit_points(army) < below_percent * starting_hit_points
