"""The night: troops eat, and the wounded return (O13, O18)."""

from ledger.core.act import Act
from ledger.core.model import always_stored
from ledger.i18n import listing, ngettext
from ledger.rules.operations.changes import TroopEvent
from ledger.rules.operations.forces import Asset, Forces, Troop, without
from ledger.rules.operations.kinds import kind_name
from ledger.rules.operations.scores import PENALTY
from ledger.rules.operations.state import TROOPS, Theatre


class Meal(TroopEvent):
    day: int
    units: int


class TroopFed(Meal):
    TYPE = "troop.fed"
    place: str | None = None
    eaten: list[Asset]
    leftover: Asset | None = None

    def change(self, troop: Troop, forces: Forces) -> None:
        troop.hunger = 0
        troop.assets = without(troop.assets, self.eaten) + ((self.leftover,) if self.leftover else ())

    @property
    def source(self) -> str:
        return listing(
            map(kind_name, [self.place] if self.place else dict.fromkeys(a.kind for a in self.eaten))
        )

    def tell(self) -> str:
        return ngettext(
            "{troop} feeds its {count} unit ({source}).",
            "{troop} feeds its {count} units ({source}).",
            self.units,
            troop=self.troop,
            source=self.source,
        )


class TroopWentHungry(Meal):
    TYPE = "troop.went_hungry"
    rations: int
    days: int
    penalty: int = always_stored(5)  # of morale, for each day

    def change(self, troop: Troop, forces: Forces) -> None:
        troop.hunger = self.days

    def tell(self) -> str:
        return ngettext(
            "{troop} goes hungry, with food for {rations} of its {count} unit: −{penalty} morale in all.",
            "{troop} goes hungry, with food for {rations} of its {count} units: −{penalty} morale in all.",
            self.units,
            troop=self.troop,
            rations=self.rations,
            penalty=self.penalty * self.days,
        )


class WoundedReturned(TroopEvent):
    TYPE = "wounded.returned"
    day: int
    soldiers: int

    def change(self, troop: Troop, forces: Forces) -> None:
        troop.soldiers += self.soldiers
        troop.convalescents = tuple(batch for batch in troop.convalescents if batch[0] > self.day)

    def tell(self) -> str:
        return ngettext(
            "{count} wounded soldier returns to {troop} at dawn.",
            "{count} wounded soldiers return to {troop} at dawn.",
            self.soldiers,
            troop=self.troop,
        )


def pass_the_night(state: Theatre, act: Act, *, until_dawn: bool) -> None:
    """Feed the troops and bring back the wounded. Each side gets one seal, even with nothing to hide."""
    if state.hearsay:
        state.hearsay.pass_the_night()
        return
    facing = state.truth.shared_cells()
    for side in state.players():
        hidden: list[TroopEvent] = []
        for troop in sorted(state.truth.of(side), key=lambda troop: troop.name):
            events: list[TroopEvent] = [meal_of(state, troop)] if troop.soldiers else []
            healed = sum(count for day, count in troop.convalescents if day <= state.turn + 1)
            if healed and until_dawn:
                events.append(
                    WoundedReturned(side=side, troop=troop.name, day=state.turn + 1, soldiers=healed)
                )
            if state.grid.is_open(troop.cell) or troop.cell in facing:
                act.emit(*events)
            else:
                hidden += events
        act.seal(TROOPS, *hidden, owner=side)


def food_of(state: Theatre, troop: Troop) -> list[Asset]:
    """A troop's food, in the order in which it is eaten."""
    kinds = [kind for kind, effects in state.setup.assets.items() if effects.feeds]
    food = [asset for asset in troop.serving if asset.kind in kinds]
    return sorted(food, key=lambda asset: (kinds.index(asset.kind), asset.left))


def feeding_place(state: Theatre, troop: Troop) -> str | None:
    return state.setup.sites[troop.cell] if state.place(troop.cell).feeds else troop.provisioned


def meal_of(state: Theatre, troop: Troop) -> Meal:
    side, name, day, units = troop.side, troop.name, state.turn, state.units(troop)
    if place := feeding_place(state, troop):
        return TroopFed(side=side, troop=name, day=day, units=units, place=place, eaten=[])
    food, rations = food_of(state, troop), 0
    for count, asset in enumerate(food, start=1):
        rations += asset.left or 0
        if rations >= units:
            leftover = asset.but(left=rations - units) if rations > units else None
            return TroopFed(
                side=side, troop=name, day=day, units=units, eaten=food[:count], leftover=leftover
            )
    return TroopWentHungry(
        side=side, troop=name, day=day, units=units, rations=rations, days=troop.hunger + 1, penalty=PENALTY
    )
