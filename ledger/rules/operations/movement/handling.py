"""The steps that cost no action: handling assets, splitting, merging and blocking (O2, O5, O6)."""

from typing import Annotated, Literal

from pydantic import Field

from ledger.errors import Refusal
from ledger.i18n import N_, _, ngettext
from ledger.language.slots import Choice, Count, Name
from ledger.names import spelled
from ledger.rules.operations import changes
from ledger.rules.operations.forces import Penalty, Troop
from ledger.rules.operations.kinds import kind_name
from ledger.rules.operations.movement.march import March, Step, carried, picked
from ledger.rules.operations.slots import LOTS, NEW_TROOP, TROOPS, Lot, Lots, TroopName

MOST_TROOPS = 200  # a side

_PENALTIES = Choice(
    {
        "hunger": ("hunger|food|supply", "la faim|faim"),
        "worn": ("wear|worn equipment|worn", "l'usure|usure"),
        "fatigue": ("fatigue|extra actions", "la fatigue|fatigue"),
        "withdrawal": ("withdrawal|retreat", "le repli|repli"),
    }
)


class Drop(Step):
    ENGLISH = ("drop|leave {assets} from|with {troop}", "{troop} drops|drop|leaves {assets}")
    FRENCH = ("dépose|laisse {assets} avec|de {troop}", "{troop} dépose|déposent|laisse|laissent {assets}")
    WORDS = ("abandon, unload", "abandonner, décharger, larguer")
    IMPLIED = ("troop",)
    step: Literal["drop"] = "drop"
    troop: TroopName
    assets: Lots

    def run(self, march: March) -> None:
        troop = march.troop(self.troop)
        assets = carried(troop, self.assets)
        march.hand_over(("troop", troop.name), troop.assets, assets, ("cell", troop.cell))
        march.record(changes.AssetsDropped(**march.about(troop), cell=troop.cell, assets=assets))


class Take(Step):
    ENGLISH = ("take|pick (up) {assets} with {troop}", "{troop} takes|take|picks|pick (up) {assets}")
    FRENCH = ("ramasse|prend {assets} avec {troop}", "{troop} ramasse|ramassent|prend|prennent {assets}")
    WORDS = ("collect, load, gather", "charger, récupérer, emporter")
    IMPLIED = ("troop",)
    step: Literal["take"] = "take"
    troop: TroopName
    assets: Lots

    def run(self, march: March) -> None:
        troop, forces = march.troop(self.troop), march.forces
        if not march.is_known(cell := troop.cell):
            return  # what lies there is only found on arrival
        lying, offered = forces.piles.get(cell, ()), []
        if (kind := march.state.place(cell).yields) and cell not in forces.harvested:
            offered = [march.state.setup.new_asset(kind)]
        found, short = picked([*lying, *offered], self.assets)
        if short and (march.rehearsal or not found):
            raise Refusal(
                _(
                    "There is not enough {asset} to pick up at {cell} today.",
                    asset=kind_name(short.kind),
                    cell=cell,
                ),
                "O5",
            )
        if offered and found.count(offered[0]) > lying.count(offered[0]):
            found.remove(offered[0])
            march.record(changes.AssetYielded(**march.about(troop), cell=cell, asset=offered[0]))
        if found:
            march.hand_over(("cell", cell), lying, found, ("troop", troop.name))
            march.record(changes.AssetsTaken(**march.about(troop), cell=cell, assets=found))


class Give(Step):
    ENGLISH = ("give|hand {assets} from {troop} to {other}", "{troop} gives|give|hands {assets} to {other}")
    FRENCH = ("donne {assets} de {troop} à {other}", "{troop} donne|donnent {assets} à {other}")
    step: Literal["give"] = "give"
    troop: TroopName
    assets: Lots
    other: TroopName

    def run(self, march: March) -> None:
        troop, other = march.troop(self.troop), march.troop(self.other)
        _check_together(troop, other)
        _give(march, troop, self.assets, other)


class Split(Step):
    ENGLISH = (
        "split {soldiers} (soldiers|men) from|of {troop} as|into {name} [with {assets}] [under {commander}]",
        "split {troop} into|as {name} (with|of) {soldiers} (soldiers|men) [with|and {assets}] [under "
        "{commander}]",
        "split {troop} (into) {soldiers} (soldiers|men) as|into {name} [with {assets}] [under {commander}]",
    )
    FRENCH = (
        "détache|sépare {soldiers} (soldats|hommes) de|des|du|d' {troop} en|comme {name} [avec {assets}] "
        "[sous {commander}]",
        "divise|scinde {troop} en {name} (avec|de) {soldiers} (soldats|hommes) [avec|et {assets}] [sous "
        "{commander}]",
    )
    step: Literal["split"] = "split"
    troop: TroopName
    soldiers: Count
    name: Annotated[str, NEW_TROOP]
    assets: Annotated[list[Lot] | None, LOTS] = None
    commander: Annotated[str | None, Name("commander", N_("COMMANDER"))] = None

    def run(self, march: March) -> None:
        troop, own = march.troop(self.troop), march.forces.of(march.side)
        if self.soldiers >= troop.soldiers:
            raise Refusal(
                ngettext(
                    "{troop} has {count} fit soldier, and must keep one.",
                    "{troop} has {count} fit soldiers, and must keep one.",
                    troop.soldiers,
                    troop=troop.name,
                ),
                "O2",
            )
        check_new_troop(self.name, own)
        if self.commander not in (None, troop.commander):
            raise Refusal(
                _("{commander} doesn't lead {troop}.", commander=self.commander, troop=troop.name), "O2"
            )
        march.record(
            changes.TroopSplit(
                **march.placed(troop), part=self.name, soldiers=self.soldiers, commander=self.commander
            )
        )
        march.inherit(self.name, troop.name)
        if self.assets:
            _give(march, troop, self.assets, march.troop(self.name), same_hands=True)


class Merge(Step):
    ENGLISH = ("merge {others} into {troop}", "merge {troop} with|and|, {others}")
    FRENCH = ("fusionne|regroupe {others} dans|en {troop}", "fusionne|regroupe {troop} avec|et|, {others}")
    step: Literal["merge"] = "merge"
    troop: TroopName
    others: Annotated[list[str], Field(min_length=1), TROOPS]

    def run(self, march: March) -> None:
        troop = march.troop(self.troop)
        for text in self.others:
            other = march.forces.named(march.side, text)
            _check_together(troop, other)
            if troop.commander and other.commander:
                raise Refusal(
                    _(
                        "A troop has one commander, and both {troop} and {other} have theirs.",
                        troop=troop.name,
                        other=other.name,
                    ),
                    "O2",
                )
            if troop.archers != other.archers:
                raise Refusal(_("Archers merge only with archers."), "O2")
            march.hand_over(("troop", other.name), other.assets, other.assets, ("troop", troop.name))
            march.record(changes.TroopsMerged(**march.placed(troop), other=other.name))
            march.inherit(troop.name, other.name)


class Block(Step):
    ENGLISH = ("block {penalty} for|on|of|with {troop}", "{troop} blocks|block {penalty}")
    FRENCH = ("bloque {penalty} pour|de|des|avec {troop}", "{troop} bloque|bloquent {penalty}")
    step: Literal["block"] = "block"
    troop: TroopName
    penalty: Annotated[Penalty, _PENALTIES]

    def run(self, march: March) -> None:
        troop = march.troop(self.troop)
        if not march.state.commander(troop).blocks_penalty:
            raise Refusal(_("{troop} has no commander who can block a penalty.", troop=troop.name), "O6")
        if troop.blocked:
            raise Refusal(
                _("{commander} has already blocked a penalty today.", commander=troop.commander), "O6"
            )
        march.record(changes.PenaltyBlocked(**march.about(troop), penalty=self.penalty))


def check_new_troop(name: str, own: list[Troop]) -> None:
    if spelled(name, {troop.name: troop for troop in own}):
        raise Refusal(_("The name “{name}” is already taken.", name=name), "O2")
    if len(own) >= MOST_TROOPS:
        raise Refusal(_("A side has at most {limit} troops.", limit=MOST_TROOPS), "O2")


def _give(march: March, troop: Troop, lots: list[Lot], other: Troop, *, same_hands: bool = False) -> None:
    assets = carried(troop, lots)
    if not same_hands:
        march.hand_over(("troop", troop.name), troop.assets, assets, ("troop", other.name))
    march.record(changes.AssetsGiven(**march.about(troop), to=other.name, assets=assets))
    march.touched.add(other.name)


def _check_together(troop: Troop, other: Troop) -> None:
    if troop is other:
        raise Refusal(_("This takes two different troops."), "O2")
    if troop.cell != other.cell:
        raise Refusal(
            _("{troop} and {other} are not on the same cell.", troop=troop.name, other=other.name), "O2"
        )
