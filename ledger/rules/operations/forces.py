"""Troops and assets as they truly are (O2, O5)."""

from collections import Counter
from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass, field
from typing import Literal

from ledger.core.model import Model
from ledger.errors import Refusal
from ledger.i18n import _, listing, ngettext
from ledger.names import spelled, suggesting
from ledger.rules.operations.kinds import kind_name

Key = tuple[str, str]  # a side and a name. Two sides may use one name, or refusing it would betray a troop.
Penalty = Literal["hunger", "worn", "fatigue", "withdrawal"]


def nearest(dividend: int, divisor: int) -> int:
    """Halves round up."""
    return (2 * dividend + divisor) // (2 * divisor)


def tenth(number: int) -> int:
    return max(nearest(number, 10), 1)


def in_units(soldiers: int, size: int) -> int:
    return max(nearest(soldiers, size), 1) if soldiers else 0


class Asset(Model):
    kind: str
    left: int | None = None  # the units that it can still feed or treat
    spent: Literal[True] | None = None  # its daily use
    captured: Literal[True] | None = None  # and not serving yet
    left_by: str | None = None  # on the ground: the side that had it

    def but(self, **changes: object) -> "Asset":
        return self.model_copy(update=changes)


def without(assets: Iterable[Asset], gone: Iterable[Asset]) -> tuple[Asset, ...]:
    kept = list(assets)
    for asset in gone:
        kept.remove(asset)
    return tuple(kept)


def assets_text(assets: Iterable[Asset]) -> str:
    parts = []
    for asset, count in Counter(asset.but(left_by=None) for asset in assets).items():
        notes = [
            *([ngettext("for {count} unit", "for {count} units", asset.left)] if asset.left else []),
            *([_("used today")] if asset.spent else []),
            *([_("just captured")] if asset.captured else []),
        ]
        name = kind_name(asset.kind) + (f" ×{count}" if count > 1 else "")
        parts.append(f"{name} ({', '.join(notes)})" if notes else name)
    return listing(parts)


@dataclass(slots=True, kw_only=True)
class Troop:
    """Every field is immutable, so a shallow copy is a whole one."""

    side: str
    name: str
    cell: str
    soldiers: int
    combat: int
    morale: int
    commander: str | None = None
    strategist: int | None = None
    archers: bool = False
    assets: tuple[Asset, ...] = ()
    convalescents: tuple[tuple[int, int], ...] = ()  # the day they return, and how many
    dead: int = 0
    hunger: int = 0  # days without food
    worn: bool = False
    boosts: tuple[tuple[str, int], ...] = ()  # a place passed, and the clock at which its bonus ends
    consolidated: bool = False
    came_from: str | None = None
    absorbed: tuple[str, ...] = ()  # the troops that merged into it
    # Until dawn:
    fatigue: int = 0  # actions beyond the free ones
    withdrawals: int = 0
    free_moves: tuple[int, ...] = ()  # the half-day of each one used
    has_attacked: bool = False
    provisioned: str | None = None  # the place that feeds it today
    blocked: Penalty | None = None

    @property
    def key(self) -> Key:
        return self.side, self.name

    @property
    def wounded(self) -> int:
        return sum(count for _day, count in self.convalescents)

    @property
    def serving(self) -> list[Asset]:
        return [asset for asset in self.assets if not asset.captured]

    def check_at(self, cell: str | None) -> None:
        if cell not in (None, self.cell):
            raise Refusal(
                _("{troop} is at {cell}, not {other}.", troop=self.name, cell=self.cell, other=cell)
            )

    def rest(self) -> None:
        self.fatigue = self.withdrawals = 0
        self.free_moves, self.has_attacked, self.provisioned, self.blocked = (), False, None, None
        self.assets = _rested(self.assets)


def _rested(assets: tuple[Asset, ...]) -> tuple[Asset, ...]:
    return tuple(asset.but(spent=None) if asset.spent else asset for asset in assets)


@dataclass
class Forces:
    troops: dict[Key, Troop] = field(default_factory=dict)  # with those that have no fit soldier left
    piles: dict[str, tuple[Asset, ...]] = field(default_factory=dict)  # what lies on the ground
    harvested: frozenset[str] = frozenset()  # the places that have yielded today

    def copy(self) -> "Forces":
        return Forces(
            {key: copy(troop) for key, troop in self.troops.items()}, dict(self.piles), self.harvested
        )

    def of(self, side: str) -> list[Troop]:
        return [troop for troop in self.troops.values() if troop.side == side]

    def at(self, cell: str, side: str | None = None) -> list[Troop]:
        return [
            troop
            for troop in self.troops.values()
            if troop.cell == cell and troop.soldiers and side in (None, troop.side)
        ]

    def sides_at(self, cell: str) -> list[str]:
        return list(dict.fromkeys(troop.side for troop in self.at(cell)))

    def shared_cells(self) -> set[str]:
        first: dict[str, str] = {}
        return {
            troop.cell
            for troop in self.troops.values()
            if troop.soldiers and first.setdefault(troop.cell, troop.side) != troop.side
        }

    def named(self, side: str, text: str) -> Troop:
        """Looks among that side's troops only, so the refusal tells nothing of the enemy's."""
        own = {troop.name: troop for troop in self.of(side)}
        if not (name := spelled(text, own)):
            raise Refusal(suggesting(_("{side} has no troop “{name}”.", side=side, name=text), text, own))
        return own[name]

    def fit(self, side: str, text: str) -> Troop:
        troop = self.named(side, text)
        if not troop.soldiers:
            raise Refusal(_("{troop} has no fit soldier left.", troop=troop.name))
        return troop

    def enlist_captures(self, side: str) -> None:
        """Captured assets serve from their side's next turn."""
        for troop in self.of(side):
            troop.assets = tuple(
                asset.but(captured=None) if asset.captured else asset for asset in troop.assets
            )

    def lay(self, cell: str, assets: tuple[Asset, ...]) -> None:
        self.piles[cell] = assets
        if not assets:
            del self.piles[cell]

    def rest(self) -> None:
        for troop in self.troops.values():
            troop.rest()
        self.piles = {cell: _rested(assets) for cell, assets in self.piles.items()}
        self.harvested = frozenset()
