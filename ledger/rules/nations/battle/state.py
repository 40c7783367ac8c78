"""What the state holds of battles: their sides, the plans for them, and the attacks yet to begin."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ledger.core.model import Model
from ledger.rules.nations.units import Force, Front, UnitCount, by_type

Role = Literal["attacker", "defender"]
OTHER: dict[Role, Role] = {"attacker": "defender", "defender": "attacker"}
Stance = Literal["defend", "defend from all", "abandon"]


class AnswerScope(NamedTuple):
    """The attacks that a nation's standing answer is for (K12)."""

    nation: str
    cell: str | None = None
    against: str | None = None


class Plan(Model):
    cell: str | None = None  # None for a standing plan
    battle: int | None = None  # None if the cell had no battle yet
    losing: list[str]
    retreat_below: int | None = None


class SealedAttack(Model):
    nation: str
    cell: str
    units: list[UnitCount]
    anyway: bool
    would_break: list[str]  # agreements, as things stood at sealing, if "anyway" wasn't given


class WaitingAttack(NamedTuple):
    """Opened, and next in line for its cell. Its units are among the committed meanwhile (N50)."""

    nation: str
    cell: str
    force: Force
    anyway: bool


@dataclass
class Side:
    nation: str  # who attacks, or is attacked
    general: str
    force: Force = field(default_factory=dict)
    tally: dict[Front, int] = field(default_factory=dict)
    fortification: int = 0  # from the cell's holdings, at engagement (N43)
    starting_hit_points: int = 0
    starting_force: Force | None = None  # set at engagement

    @property
    def army(self) -> dict[str, int]:
        return by_type(self.force)

    @property
    def nations(self) -> set[str]:
        return {self.nation, *(group.commander for group in self.force)}


@dataclass
class Battle:
    id: int
    cell: str
    assault: int  # the attacker's nth on this nation, this turn
    is_counter_attack: bool
    sides: dict[Role, Side]
    declared_in: int  # an entry
    war_declared: bool
    called: list[str] = field(default_factory=list)
    refused: tuple[str, ...] = ()  # of those who were called
    engaged: bool = False
    to_strike: Role = "attacker"
    strikes_since_initiative: int = 0
    owed: tuple[Role, Front] | None = None  # who must pick losses, and where
    retreating: Role | None = None

    @property
    def allies_awaited(self) -> list[str]:
        """Those who were called, and have neither refused nor taken a side."""
        answered = {*self.refused, *(nation for side in self.sides.values() for nation in side.nations)}
        return [] if self.engaged else [ally for ally in self.called if ally not in answered]

    @property
    def allies_come(self) -> list[str]:
        """Those who were called, and have joined the defence."""
        return [ally for ally in self.called if ally in self.sides["defender"].nations]
