"""Actions and holdings, as a setup writes them and as the ledger stores them."""

from typing import Annotated, Literal, NamedTuple

from pydantic import BeforeValidator, Field, StrictBool

from ledger.core.model import Model
from ledger.i18n import _
from ledger.inputs.setup import Natural, Positive, Whole

# One name needs no brackets.
Names = Annotated[list[str], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]


class HoldingType(Model):
    built: StrictBool = False  # it changes hands with its cell
    income: Whole = 0
    upkeep: Natural = 0
    defence: Natural = 0


class Holding(NamedTuple):
    nation: str  # empty for a built one on a cell that has become unowned
    name: str
    cell: str = ""


class Effects(Model):
    treasury: Whole = 0
    population: Whole = 0
    happiness: Whole = 0
    income: Whole = 0
    takes_cell: StrictBool = False
    resource: str | None = None
    holding: str | None = None
    units: dict[str, Positive] = Field(default_factory=dict)
    text: str | None = None

    @property
    def has_effects(self) -> bool:
        return any(getattr(self, effect) for effect in Effects.model_fields)


class Outcome(Effects):
    upto: Whole


class Action(Effects):
    verbs: Names = Field(default_factory=list)
    target: Literal["own", "unowned", "any"] | None = None
    near: Literal[False, True, "sea"] = False
    terrain: Literal["land", "sea"] | None = None
    cost: Natural = 0
    cost_step: Natural = 0
    men: Natural = 0
    requires: Names = Field(default_factory=list)
    per_turn: Positive | None = None
    roll: str | None = None
    outcomes: list[Outcome] = Field(default_factory=list)


def holding_text(name: str, cell: str | None) -> str:
    return _("{holding} on {cell}", holding=name, cell=cell) if cell else name
