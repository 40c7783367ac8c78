"""The fallen: how they are shared, and who is dead or wounded (O5, O18)."""

from collections.abc import Sequence
from typing import Literal

from ledger.core.act import Act
from ledger.i18n import _, ngettext
from ledger.rules.operations.battle.battles import EquipmentWorn
from ledger.rules.operations.changes import AssetsDropped, TroopEvent
from ledger.rules.operations.forces import Asset, Forces, Troop, in_units, without
from ledger.rules.operations.kinds import kind_name
from ledger.rules.operations.scores import strength
from ledger.rules.operations.state import Theatre

Cause = Literal["melee", "arrows", "withdrawal"]

RECOVERY_DAYS = 3
TREATED_RECOVERY_DAYS = 1


class SoldiersFell(TroopEvent):
    TYPE = "soldiers.fell"
    battle: int | None = None
    cause: Cause
    dead: int
    wounded: int
    back_on: int
    remedy: Asset | None = None
    remedy_left: int | None = None

    def apply(self, state: Theatre) -> None:
        if self.side in state.living:
            state.living[self.side] -= self.dead
        super().apply(state)

    def change(self, troop: Troop, forces: Forces) -> None:
        troop.soldiers -= self.dead + self.wounded
        troop.dead += self.dead
        troop.consolidated &= troop.soldiers > 0
        if self.wounded:
            troop.convalescents += ((self.back_on, self.wounded),)
        if self.remedy:
            rest = (self.remedy.but(left=self.remedy_left),) if self.remedy_left else ()
            troop.assets = without(troop.assets, [self.remedy]) + rest

    def tell(self) -> str:
        toll = ngettext("{count} dead", "{count} dead", self.dead)
        if self.wounded:
            toll = ngettext(
                "{dead}, {count} wounded until day {day}",
                "{dead}, {count} wounded until day {day}",
                self.wounded,
                dead=toll,
                day=self.back_on,
            )
        if self.remedy:
            toll = _("{toll} (treated: {asset})", toll=toll, asset=kind_name(self.remedy.kind))
        return ngettext(
            "{troop} loses {count} soldier: {toll}.",
            "{troop} loses {count} soldiers: {toll}.",
            self.dead + self.wounded,
            troop=self.troop,
            toll=toll,
        )


def fell(
    state: Theatre, act: Act, troops: Sequence[Troop], count: int, cause: Cause, battle: int | None
) -> None:
    troops = state.lined_up(troops, SoldiersFell)
    for troop, fallen in zip(troops, shares(troops, count), strict=True):
        if fallen:
            act.emit(_fall(state, troop, fallen, cause, battle))
        if battle and not (troop.soldiers or troop.worn):  # it has left the battle, and its wounded return
            act.emit(EquipmentWorn(side=troop.side, troop=troop.name, battle=battle))
        if not troop.soldiers and troop.assets:
            act.emit(
                AssetsDropped(
                    side=troop.side,
                    troop=troop.name,
                    cell=troop.cell,
                    assets=as_dropped(state, troop, list(troop.assets)),
                    battle=battle,
                )
            )


def as_dropped(state: Theatre, troop: Troop, assets: list[Asset]) -> list[Asset]:
    return state.hearsay.dropped(troop, assets) if state.hearsay else assets


def shares(troops: Sequence[Troop], count: int) -> list[int]:
    """By size, with the odd soldiers going to the largest remainders."""
    total = strength(troops)
    count = min(count, total)
    parts = [divmod(count * troop.soldiers, total) for troop in troops]
    by_remainder = sorted(range(len(troops)), key=lambda index: (-parts[index][1], -troops[index].soldiers))
    rounded_up = by_remainder[: count - sum(whole for whole, _rest in parts)]
    return [whole + (index in rounded_up) for index, (whole, _rest) in enumerate(parts)]


def _fall(state: Theatre, troop: Troop, fallen: int, cause: Cause, battle: int | None) -> SoldiersFell:
    serving = state.hearsay.remedies(troop) if state.hearsay else troop.serving
    remedies = [asset for asset in serving if state.setup.assets[asset.kind].treats]
    remedy = min(remedies, key=lambda asset: asset.left or 0, default=None)
    dead, days, left = (fallen + 1) // 2, RECOVERY_DAYS, None
    if remedy:
        dead, days = dead // 2, TREATED_RECOVERY_DAYS
        left = max((remedy.left or 0) - in_units(fallen, state.setup.unit_size), 0)
    return SoldiersFell(
        side=troop.side,
        troop=troop.name,
        battle=battle,
        cause=cause,
        dead=dead,
        wounded=fallen - dead,
        back_on=state.turn + days,
        remedy=remedy,
        remedy_left=left,
    )
