"""New troops, which the referee brings onto the map (O23)."""

from typing import Annotated

from pydantic import Field

from ledger import limits
from ledger.core.act import Act
from ledger.core.amend import french_with_reason
from ledger.core.model import Order
from ledger.errors import Refusal
from ledger.i18n import N_, _, ngettext
from ledger.language.slots import PLAYER, Choice, Name, NewName, Number, Text
from ledger.rules.operations.battle.encounters import meet
from ledger.rules.operations.changes import Placing
from ledger.rules.operations.forces import Asset, Forces
from ledger.rules.operations.movement.handling import check_new_troop
from ledger.rules.operations.movement.travel import service
from ledger.rules.operations.sight import discover, look
from ledger.rules.operations.slots import LOTS, Cell, Lot
from ledger.rules.operations.state import Muster, Theatre

_Score = Annotated[int, Field(ge=0, le=100), Number(0, 100)]
_KINDS = Choice({False: ("soldiers|soldier|men", "soldats|soldat|hommes"), True: ("archers|archer",) * 2})
_ENGLISH_TRAITS = (
    "(,) [under {commander}] (,) [with|carrying {assets}] (,) [combat {combat}] (,) [morale {morale}] "
    "(,) [strategist {strategist}] (,) because {because}"
)
_FRENCH_TRAITS = (
    "(,) [sous {commander}] (,) [avec {assets}] (,) [combat {combat}] (,) [moral {morale}] "
    "(,) [stratège {strategist}] (,)"
)


class TroopArrived(Placing):
    TYPE = "troop.arrived"
    muster: Muster
    assets: list[Asset]
    because: str

    def apply(self, state: Theatre) -> None:
        state.musters[self.side].append(self.muster)
        if self.side in state.living:
            state.living[self.side] += self.muster.soldiers
        super().apply(state)

    def apply_to(self, forces: Forces) -> None:
        for other in forces.of(self.side):
            other.absorbed = tuple(name for name in other.absorbed if name != self.troop)
        forces.troops[self.side, self.troop] = self.muster.troop(self.side, self.assets)

    def tell(self) -> str:
        return ngettext(
            "{troop} joins {side} at {cell}, with {count} soldier: “{because}”",
            "{troop} joins {side} at {cell}, with {count} soldiers: “{because}”",
            self.muster.soldiers,
            troop=self.troop,
            side=self.side,
            cell=self.cell,
            because=self.because,
        )


class Reinforce(Order):
    VERB = "reinforce"
    ENGLISH = (
        "reinforce {side} with {soldiers} [{archers}] as|named {name} at|on|in {cell} " + _ENGLISH_TRAITS,
        "reinforce {side} with {name} (,|of) {soldiers} [{archers}] (,) at|on|in {cell} " + _ENGLISH_TRAITS,
    )
    FRENCH = french_with_reason(
        "renforce|renforcer {side} avec|de {soldiers} [{archers}] comme|nommés|appelés {name} "
        f"en|à|sur ((la) case) {{cell}} {_FRENCH_TRAITS}",
        "renforce|renforcer {side} avec {name} (,|de) {soldiers} [{archers}] (,) "
        f"en|à|sur ((la) case) {{cell}} {_FRENCH_TRAITS}",
    )
    HELP = N_("Bring a new troop onto the map, in public. If an enemy is there, seen or not, they meet.")
    EXAMPLE = 'referee: reinforce Garde with 40 archers as Milice at A1 with 2 grain because "the town rises"'
    RULE = "O23"
    GIVEN_BY = "referee"
    side: Annotated[str, PLAYER]
    soldiers: Annotated[int, Field(ge=1, le=limits.NUMBER), Number(1, limits.NUMBER)]
    archers: Annotated[bool, _KINDS] = False
    name: Annotated[str, NewName(N_("NAME"))]
    cell: Cell
    commander: Annotated[str | None, Name("commander", N_("COMMANDER"))] = None
    assets: Annotated[list[Lot] | None, LOTS] = None
    combat: _Score = 50
    morale: _Score = 50
    strategist: Annotated[int | None, Field(ge=0, le=100), Number(0, 100)] = None
    because: Text

    def decide(self, state: Theatre, act: Act) -> None:
        self._check_public_facts(state)
        discover(state, act)
        if not state.hearsay:
            check_new_troop(self.name, state.truth.of(self.side))
        kinds = [lot.kind for lot in self.assets or () for _one in range(lot.count)]
        traits = self.model_dump(exclude={"side", "assets", "because"})
        act.emit(
            TroopArrived(
                side=self.side,
                troop=self.name,
                cell=self.cell,
                day=state.turn,
                half=state.half,
                muster=Muster(**traits, assets=kinds),
                assets=list(map(state.setup.new_asset, kinds)),
                because=self.because,
            )
        )
        troop = state.truth.troops[self.side, self.name]
        act.emit(*service(state, troop, self.cell))
        if state.hearsay:
            state.hearsay.arrive(self.side, self.cell)
        else:
            look(state, act, [troop])
            meet(state, act, self.side, self.cell)

    def _check_public_facts(self, state: Theatre) -> None:
        state.grid.check_passable(self.cell)
        state.grid.check_way_out(self.cell)
        if self.cell in state.encounters:
            raise Refusal(_("Bring it in once the encounter at {cell} is over.", cell=self.cell))
