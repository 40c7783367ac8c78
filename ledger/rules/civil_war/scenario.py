"""The resolved setup, as the first entry stores it. Lengths are in tenths of an inch."""

from typing import Annotated, Literal

from pydantic import Field, StrictBool, StrictInt

from ledger.core.model import Model
from ledger.rules.civil_war.geometry import Point, Rectangle

Role = Literal["attacker", "defender"]
SceneryKind = Literal["building", "ruin", "cover"]


class HouseRules(Model):
    rounds: Annotated[StrictInt, Field(ge=1, le=100_000)] = 5
    measured: StrictBool = True
    rescued_only: StrictBool = False


class Scenery(Model):
    name: str
    kind: SceneryKind
    low: Point
    high: Point

    @property
    def area(self) -> Rectangle:
        return Rectangle(self.low, self.high)


class Profile(Model):
    name: str
    models: int
    leadership: int
    range: int | None = None


class Army(Model):
    name: str
    command_points: int
    units: list[Profile]


class Points(Model):
    """What each deed scores (C13). Older first entries mean these defaults, so none may ever change."""

    rescued: int = 1
    alive: int = 1
    all_revealed: int = 3
    wiped_out: int = 1
    unrevealed: int = 1
    blood: int = 1


class Scenario(Model):
    house_rules: HouseRules
    size: Point | None = None  # an unmeasured game needs none
    scenery: list[Scenery]
    attacker: Army
    defender: Army
    points: Points = Points()
