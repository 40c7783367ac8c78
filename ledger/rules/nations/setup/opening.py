"""The resolved setup, and the first entry that it makes."""

from dataclasses import replace

from ledger.core.act import Act
from ledger.core.model import Event, Model
from ledger.i18n import _
from ledger.inputs.maps.board import Board
from ledger.rules.nations.actions.definitions import Action, HoldingType
from ledger.rules.nations.founding import NationFounded, Start
from ledger.rules.nations.house_rules import HouseRules
from ledger.rules.nations.revision.edit import Edit
from ledger.rules.nations.state import World
from ledger.rules.nations.treaties.attested import Attestation, attest
from ledger.rules.nations.units import UnitType


class Setup(Model):
    board: Board
    units: dict[str, UnitType]
    resource_income: dict[str, int]
    resources: dict[str, list[str]]
    figures: dict[str, int]
    house_rules: HouseRules
    nations: list[Start]
    occupations: dict[str, str]  # the occupier, by cell
    agreements: list[Attestation] | None = None
    holdings: dict[str, HoldingType] | None = None
    actions: dict[str, Action] | None = None
    overruled: list[Edit] | None = None  # the map's own names and landscapes, where [cells] gives others


class OccupationAttested(Event):
    """An occupation from before the ledger. Its people are in the occupier's opening figure already."""

    TYPE = "occupation.attested"
    cell: str
    nation: str
    former: str

    def apply(self, state: World) -> None:
        state.hand_over(self.cell, replace(state.land[self.cell], occupier=self.nation), 0)

    def tell(self) -> str:
        return _(
            "{nation} occupies {cell}, a cell of {former}.",
            nation=self.nation,
            cell=self.cell,
            former=self.former,
        )


def new_world(setup: Setup) -> World:
    return World(
        board=setup.board,
        types=dict(setup.units),
        resource_income=dict(setup.resource_income),
        resources=dict(setup.resources),
        figures=dict(setup.figures),
        house_rules=setup.house_rules,
        holding_types=dict(setup.holdings or {}),
        actions=dict(setup.actions or {}),
    )


def begin(state: World, setup: Setup, act: Act) -> None:
    for start in setup.nations:
        act.emit(NationFounded(nation=start))
    for cell, occupier in setup.occupations.items():
        act.emit(OccupationAttested(cell=cell, nation=occupier, former=state.land[cell].owner))
    for past in setup.agreements or ():
        attest(state, act, past)
