"""A battle's position, and the odds that are worked out from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from ledger.core.model import Json
from ledger.rules.nations.battle.combat import SIDES, Army
from ledger.rules.nations.battle.state import Role
from ledger.rules.nations.units import Front

Verdict = Literal["attacker", "defender", "stalemate"]


@dataclass(frozen=True)
class Contender:
    """One side: its living units, its plan (N12) and, in a battle under way, what it has suffered."""

    units: Army
    losing: Sequence[str] = ()
    retreat_below: int | None = None
    tally: Mapping[Front, int] = field(default_factory=dict)
    starting_hit_points: int | None = None  # None if it has lost nothing


@dataclass(frozen=True)
class Position:
    attacker: Contender
    defender: Contender
    to_strike: Role | None = None  # None until initiative is rolled
    strikes_since_initiative: int = 0
    owing: Role | None = None  # who has losses to pick
    retreating: Role | None = None  # who has taken the parting strike already
    fortification: int = 0  # what holdings add to the defender's defence (N43)
    at_sea: bool = False  # where ships can win alone (N37)
    abandoned: bool = False  # by a standing answer (N49)
    die: int = SIDES

    @property
    def sides(self) -> dict[Role, Contender]:
        return {"attacker": self.attacker, "defender": self.defender}


@dataclass(frozen=True)
class Odds:
    attacker: float
    defender: float
    stalemate: float
    retreats: dict[Role, float]  # the chance that each side leaves by retreating
    losses: dict[Role, dict[str, float]]  # expected, by type, from this position on
    samples: int | None = None  # None if exact
    error: float = 0.0  # on each of the three chances, 19 times out of 20

    @property
    def exact(self) -> bool:
        return self.samples is None

    def as_json(self) -> Json:
        return {
            "attacker": self.attacker,
            "defender": self.defender,
            "stalemate": self.stalemate,
            "expected_losses": self.losses,
            "retreats": self.retreats,
            "exact": self.exact,
            "samples": self.samples,
            "error": self.error,
        }
