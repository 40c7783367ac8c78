"""What happens to a troop outside battle. Each of these events may be public or sealed."""

from collections import Counter
from copy import copy
from typing import Literal

from ledger.core.model import Event
from ledger.i18n import N_, _, ngettext
from ledger.rules.operations.forces import Asset, Forces, Penalty, Troop, assets_text, without
from ledger.rules.operations.kinds import kind_name
from ledger.rules.operations.reasons import WORDS
from ledger.rules.operations.state import Theatre

Cost = Literal["free", "mounted", "tiring"]

_COSTS = {
    "free": N_("a free action"),
    "mounted": N_("the mounts' free move"),
    "tiring": N_("an extra action: −5 combat until dawn"),
}


class TroopEvent(Event):
    side: str
    troop: str

    def apply(self, state: Theatre) -> None:
        if state.hearsay:
            state.hearsay.follow(self)
        elif state.knows_truth:
            self.apply_to(state.truth)

    def apply_to(self, forces: Forces) -> None:
        self.change(forces.troops[self.side, self.troop], forces)

    def change(self, troop: Troop, forces: Forces) -> None:
        raise NotImplementedError


class Placing(TroopEvent):
    """An event that belongs in the history of true movements."""

    cell: str
    day: int
    half: int


class _Marching(Placing):
    cost: Cost

    def change(self, troop: Troop, forces: Forces) -> None:
        troop.fatigue += self.cost == "tiring"
        if self.cost == "free":
            troop.free_moves += (self.half,)


class TroopMoved(_Marching):
    TYPE = "troop.moved"
    origin: str
    mounts: list[Asset] | None = None

    def change(self, troop: Troop, forces: Forces) -> None:
        super().change(troop, forces)
        troop.cell, troop.came_from, troop.consolidated = self.cell, self.origin, False
        if self.mounts:
            troop.assets = (*without(troop.assets, self.mounts), *(a.but(spent=True) for a in self.mounts))

    def tell(self) -> str:
        return _(
            "{troop} moves from {origin} to {cell} ({cost}).",
            troop=self.troop,
            origin=self.origin,
            cell=self.cell,
            cost=_(_COSTS[self.cost]),
        )


class PositionConsolidated(_Marching):
    TYPE = "position.consolidated"

    def change(self, troop: Troop, forces: Forces) -> None:
        super().change(troop, forces)
        troop.consolidated = True

    def tell(self) -> str:
        return _(
            "{troop} consolidates {cell} ({cost}).",
            troop=self.troop,
            cell=self.cell,
            cost=_(_COSTS[self.cost]),
        )


class AttackSpent(TroopEvent):
    TYPE = "attack.spent"
    battle: int
    cost: Cost

    def change(self, troop: Troop, forces: Forces) -> None:
        troop.has_attacked = True
        troop.fatigue += self.cost == "tiring"

    def tell(self) -> str:
        return _("{troop} attacks ({cost}).", troop=self.troop, cost=_(_COSTS[self.cost]))


class PlaceServed(TroopEvent):
    TYPE = "place.served"
    place: str
    repairs: bool
    feeds: bool
    bonus_until: int | None = None  # two for each day, and one more in the afternoon

    def change(self, troop: Troop, forces: Forces) -> None:
        troop.worn &= not self.repairs
        if self.feeds:
            troop.provisioned = self.place
        if self.bonus_until:
            troop.boosts = tuple((dict(troop.boosts) | {self.place: self.bonus_until}).items())

    def tell(self) -> str:
        gains = [
            *([_("equipment repaired")] if self.repairs else []),
            *([_("fed today")] if self.feeds else []),
            *([_("a combat bonus for a day")] if self.bonus_until else []),
        ]
        return _(
            "{troop} is served by the {place}: {gains}.",
            troop=self.troop,
            place=kind_name(self.place),
            gains=", ".join(gains),
        )


class AssetsDropped(TroopEvent):
    TYPE = "assets.dropped"
    cell: str
    assets: list[Asset]
    battle: int | None = None

    def change(self, troop: Troop, forces: Forces) -> None:
        troop.assets = without(troop.assets, self.assets)
        dropped = tuple(asset.but(left_by=self.side) for asset in self.assets)
        forces.lay(self.cell, forces.piles.get(self.cell, ()) + dropped)

    def tell(self) -> str:
        return _(
            "{troop} leaves {assets} at {cell}.",
            troop=self.troop,
            assets=assets_text(self.assets),
            cell=self.cell,
        )


class AssetsTaken(TroopEvent):
    TYPE = "assets.taken"
    cell: str
    assets: list[Asset]
    battle: int | None = None

    def change(self, troop: Troop, forces: Forces) -> None:
        forces.lay(self.cell, without(forces.piles[self.cell], self.assets))
        troop.assets += tuple(
            asset.but(left_by=None, captured=asset.captured if asset.left_by in (None, self.side) else True)
            for asset in self.assets
        )

    def tell(self) -> str:
        captures = any(asset.left_by not in (None, self.side) for asset in self.assets)
        sentence = (
            N_("{troop} captures {assets} at {cell}.")
            if captures
            else N_("{troop} picks up {assets} at {cell}.")
        )
        return _(sentence, troop=self.troop, assets=assets_text(self.assets), cell=self.cell)


class AssetYielded(TroopEvent):
    TYPE = "asset.yielded"
    cell: str
    asset: Asset

    def change(self, troop: Troop, forces: Forces) -> None:
        forces.harvested |= {self.cell}
        troop.assets += (self.asset,)

    def tell(self) -> str:
        return _(
            "{troop} carries off the day's {asset} at {cell}.",
            troop=self.troop,
            asset=kind_name(self.asset.kind),
            cell=self.cell,
        )


class AssetsGiven(TroopEvent):
    TYPE = "assets.given"
    to: str
    assets: list[Asset]

    def change(self, troop: Troop, forces: Forces) -> None:
        troop.assets = without(troop.assets, self.assets)
        forces.troops[self.side, self.to].assets += tuple(self.assets)

    def tell(self) -> str:
        return _(
            "{troop} hands {assets} to {other}.",
            troop=self.troop,
            assets=assets_text(self.assets),
            other=self.to,
        )


class TroopSplit(Placing):
    TYPE = "troop.split"
    part: str
    soldiers: int
    commander: str | None = None  # set if the commander goes with the part

    def change(self, troop: Troop, forces: Forces) -> None:
        for other in forces.of(self.side):
            other.absorbed = tuple(name for name in other.absorbed if name != self.part)
        part = forces.troops[self.side, self.part] = copy(troop)
        part.name, part.soldiers, part.strategist = self.part, self.soldiers, None
        part.assets, part.convalescents, part.absorbed, part.dead = (), (), (), 0
        troop.soldiers -= self.soldiers
        leaderless = troop if self.commander else part
        leaderless.commander, leaderless.blocked, leaderless.consolidated = None, None, False

    def tell(self) -> str:
        return ngettext(
            "{count} soldier of {troop} forms {part} at {cell}.",
            "{count} soldiers of {troop} form {part} at {cell}.",
            self.soldiers,
            troop=self.troop,
            part=self.part,
            cell=self.cell,
        )


class TroopsMerged(Placing):
    TYPE = "troops.merged"
    other: str

    def change(self, troop: Troop, forces: Forces) -> None:
        other = forces.troops.pop((self.side, self.other))
        for summed in ("soldiers", "dead", "assets", "convalescents", "absorbed"):
            setattr(troop, summed, getattr(troop, summed) + getattr(other, summed))
        for penalty in ("hunger", "worn", "fatigue", "withdrawals", "has_attacked"):
            setattr(troop, penalty, max(getattr(troop, penalty), getattr(other, penalty)))
        troop.absorbed += (other.name,)
        troop.combat, troop.morale = min(troop.combat, other.combat), min(troop.morale, other.morale)
        troop.free_moves = tuple((Counter(troop.free_moves) | Counter(other.free_moves)).elements())
        troop.boosts = tuple((Counter(dict(troop.boosts)) & Counter(dict(other.boosts))).items())
        troop.provisioned = other.provisioned and troop.provisioned
        troop.strategist = max(
            (t.strategist for t in (troop, other) if t.strategist is not None), default=None
        )
        if other.commander:
            troop.commander, troop.blocked = other.commander, other.blocked
            troop.consolidated = other.consolidated

    def tell(self) -> str:
        return _("{other} merges into {troop} at {cell}.", troop=self.troop, other=self.other, cell=self.cell)


class PenaltyBlocked(TroopEvent):
    TYPE = "penalty.blocked"
    penalty: Penalty

    def change(self, troop: Troop, forces: Forces) -> None:
        troop.blocked = self.penalty

    def tell(self) -> str:
        return _(
            "{troop} ignores its “{penalty}” penalty until dawn.",
            troop=self.troop,
            penalty=_(WORDS[self.penalty]),
        )


class StepFailed(Event):
    TYPE = "step.failed"
    side: str
    number: int

    def tell(self) -> str:
        return _(
            "Step {number} of the order of {side} comes to nothing, given what its troops find.",
            number=self.number,
            side=self.side,
        )
