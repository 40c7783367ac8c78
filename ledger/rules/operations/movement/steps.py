"""The steps of a move order: a move, and what replaces one (O1, O6, O9)."""

from typing import Annotated, Literal

from pydantic import Field

from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.language.slots import PLAYER, OneOf
from ledger.rules.operations import changes
from ledger.rules.operations.forces import Troop
from ledger.rules.operations.movement.handling import Block, Drop, Give, Merge, Split, Take
from ledger.rules.operations.movement.march import March, Step
from ledger.rules.operations.movement.travel import has_free_move, journey
from ledger.rules.operations.scores import mounts
from ledger.rules.operations.slots import TROOP, Cell, MaybeCell, Steps, TroopName


class Go(Step):
    ENGLISH = (
        "(move) {troop} (moves|goes|rides) to {cell} [then (to) {onward}]",
        "(move) {troop} (moves|goes|rides) to {onward} via|through {cell}",
        "(move) {troop} from {origin} to {cell} [then (to) {onward}]",
        "(move) {troop} (into|->|→) {cell} [then (to) {onward}]",
    )
    FRENCH = (
        "(déplace) {troop} (va) vers|en|à|sur ((la) case) {cell} [puis (vers|en|à) ((la) case) {onward}]",
        "(déplace) {troop} (va) vers|en|à|sur ((la) case) {onward} par|via ((la) case) {cell}",
        "(déplace) {troop} (va) de|depuis {origin} vers|en|à ((la) case) {cell} [puis (vers|en|à) ((la) "
        "case) {onward}]",
    )
    WORDS = (
        "move, go, march, advance, ride, head, ->, ~send, ~reach, ~enter, push on, proceed, ~fall back, "
        "~pull back, ~rush",
        "déplacer, aller, ->, avancer, marcher, bouger, diriger, ~vers, rendre, partir, mouvement, "
        "progresser, ~envoyer, ~gagner, ~rejoindre, ~filer, ~galoper, ~entrer, ~descendre, ~monter, foncer, "
        "cheminer, faire route, ~remonter, ~redescendre, ~reculer, ~replier, ~pousser, ~courir, ~approcher, "
        "~revenir, ~retourner",
    )
    IMPLIED = ("troop",)
    step: Literal["go"] = "go"
    troop: TroopName
    origin: MaybeCell = None
    cell: Cell
    onward: MaybeCell = None

    def run(self, march: March) -> None:
        troop = march.troop(self.troop)
        troop.check_at(self.origin)
        for cell in filter(None, (self.cell, self.onward)):
            march.state.grid.check_step(troop.name, troop.cell, cell)
            if riding := troop.name in march.acted:
                _check_may_ride(march, troop)
            march.check_unrelayed(troop)
            march.rode_first.discard(troop.name)
            if not (riding or has_free_move(march.state, troop)) and mounts(march.state, troop, fresh=True):
                march.rode_first.add(troop.name)
            march.record(*journey(march.state, troop, cell, riding=riding))
            march.arrive(troop)


class Attack(Step):
    ENGLISH = (
        "attack [at {cell}] [with {troop}]",
        "attack {cell} [with {troop}]",
        "attack {target} [at {cell}] [with {troop}]",
        "(move) {troop} attacks|attack (at) [{cell}]",
        "(move) {troop} attacks|attack {target} [at {cell}]",
    )
    FRENCH = (
        "attaque [en|à ((la) case) {cell}] [avec {troop}]",
        "attaque {cell} [avec {troop}]",
        "attaque {target} [en|à ((la) case) {cell}] [avec {troop}]",
        "{troop} attaque|attaquent (en|à) [{cell}]",
        "{troop} attaque|attaquent {target} [en|à ((la) case) {cell}]",
    )
    step: Literal["attack"] = "attack"
    troop: Annotated[str | None, TROOP] = None
    target: Annotated[str | None, PLAYER] = None
    cell: MaybeCell = None

    def _attacker(self, march: March) -> Troop:
        if self.troop:
            return march.troop(self.troop)
        ready = {
            troop.cell: troop
            for troop in march.forces.of(march.side)
            if troop.soldiers and troop.name not in march.acted and self.cell in (None, troop.cell)
            if troop.cell in march.known_cells and march.enemies_at(troop.cell)
        }
        if len(ready) > 1:
            raise Refusal(_("Say at which cell."), "O9")
        if not ready:
            raise Refusal(
                _(
                    "No troop of {side} is ready to attack there. Move into the enemy's cell, "
                    "then choose to attack.",
                    side=march.side,
                ),
                "O9",
            )
        return ready.popitem()[1]

    def run(self, march: March) -> None:
        troop = self._attacker(march)
        troop.check_at(self.cell)
        _check_has_not_acted(march, troop)
        enemies = march.enemies_at(troop.cell)
        if not enemies or self.target not in (None, *enemies):
            raise Refusal(
                _(
                    "{troop} doesn't share {cell} with such an enemy. Move into its cell, "
                    "then choose to attack.",
                    troop=troop.name,
                    cell=troop.cell,
                ),
                "O9",
            )
        march.acted.add(troop.name)
        march.rooted.add(troop.name)
        march.meetings.append(troop.cell)
        march.attacks[troop.cell] = self.target or enemies[0]


class Consolidate(Step):
    ENGLISH = (
        "consolidate [{cell}] with {troop}",
        "consolidate {troop} [at {cell}]",
        "{troop} consolidates|consolidate (at) [{cell}]",
    )
    FRENCH = (
        "consolide [{cell}] avec {troop}",
        "consolide {troop} [en|à ((la) case) {cell}]",
        "{troop} consolide|consolident (en|à) [{cell}]",
    )
    WORDS = ("fortify, entrench, dig in", "fortifier, retrancher")
    IMPLIED = ("troop",)
    step: Literal["consolidate"] = "consolidate"
    troop: TroopName
    cell: MaybeCell = None

    def run(self, march: March) -> None:
        troop = march.troop(self.troop)
        troop.check_at(self.cell)
        if not march.state.commander(troop).consolidates:
            raise Refusal(_("{troop} has no commander who can consolidate.", troop=troop.name), "O6")
        if troop.consolidated:
            raise Refusal(
                _("{troop} has already consolidated {cell}.", troop=troop.name, cell=troop.cell), "O6"
            )
        _check_has_not_acted(march, troop)
        is_free = has_free_move(march.state, troop)
        march.record(
            changes.PositionConsolidated(**march.placed(troop), cost="free" if is_free else "tiring")
        )
        march.acted.add(troop.name)


AnyStep = Annotated[
    Go | Attack | Consolidate | Drop | Take | Give | Split | Merge | Block, Field(discriminator="step")
]
# A move is tried last: its loosest form would take "attack C2" for a troop and a cell.
STEPS = Steps(
    OneOf(N_("STEP"), Attack, Consolidate, Drop, Take, Give, Split, Merge, Block, Go),
    N_("TROOP to CELL; …"),
    semicolons=True,
)


def _check_has_not_acted(march: March, troop: Troop) -> None:
    if troop.name in march.acted:
        raise Refusal(
            _("This replaces a move, and {troop} has had its move this turn.", troop=troop.name), "O9"
        )


def _check_may_ride(march: March, troop: Troop) -> None:
    state = march.state
    if troop.name in march.rooted:
        raise Refusal(
            _("{troop} meets the enemy at {cell}, and goes no further.", troop=troop.name, cell=troop.cell),
            "O8",
        )
    if troop.name in march.rode_first or mounts(state, troop, fresh=True):
        return
    if mounts(state, troop):
        raise Refusal(
            _("The mounts of {troop} are spent: they have had their move today.", troop=troop.name), "O5"
        )
    if any(state.setup.assets[asset.kind].mounts for asset in troop.assets):
        raise Refusal(
            _(
                "{troop} moves one cell a turn: it hasn't mounts in service for all its units. "
                "Split off those that can ride.",
                troop=troop.name,
            ),
            "O5",
        )
    raise Refusal(_("{troop} moves one cell a turn, and has no horses.", troop=troop.name), "O8")
