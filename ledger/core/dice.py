"""Committed dice: a secret seed per turn, players' luck, and one counter per stream."""

import hmac
from dataclasses import dataclass, field
from typing import Any

from ledger.core.entry import Roll, Swap, digest
from ledger.core.model import Event
from ledger.i18n import _

SEED_BYTES = 32


def die_value(seed: bytes, stream: str, luck: str, n: int, sides: int) -> int:
    mac = hmac.digest(seed, f"{stream}\n{luck}\n{n}".encode(), "sha256")
    return int.from_bytes(mac, "big") % sides + 1


def mixed_luck(luck: str, phrase: str) -> str:
    return digest(f"{luck}\n{phrase}".encode())


@dataclass
class TurnDice:
    commitment: str = ""
    seed: bytes | None = field(default=None, repr=False)  # None in a public state
    luck: str = ""
    rolled: dict[str, int] = field(default_factory=dict)
    pinned_luck: dict[str, str] = field(default_factory=dict)  # outlives a void, unlike `rolled`
    moved: dict[str, str] = field(
        default_factory=dict
    )  # by the rules' name for it, a stream that was swapped

    def stream(self, name: str) -> str:
        return self.moved.get(name, name)

    def name_of(self, stream: str) -> str:
        return next((name for name, its in self.moved.items() if its == stream), stream)

    def swap(self, one: str, other: str) -> Swap:
        self.moved |= {self.name_of(one): other, self.name_of(other): one}
        return one, other

    def pin(self, roll: Roll) -> None:
        self.pinned_luck.setdefault(roll["stream"], roll["luck"])

    def count(self, roll: Roll) -> None:
        self.pin(roll)
        self.rolled[roll["stream"]] = max(roll["n"] + 1, self.rolled.get(roll["stream"], 0))


class DiceCommitted(Event):
    TYPE = "dice.committed"
    commitment: str

    def apply(self, state: Any) -> None:
        state.dice = TurnDice(self.commitment)

    def tell(self) -> str:
        return _("The new dice are committed: {commitment}", commitment=self.commitment)


class DiceRevealed(Event):
    TYPE = "dice.revealed"
    seed: str

    def apply(self, state: Any) -> None:
        state.void_floor = state.entry

    def tell(self) -> str:
        return _("The seed of the past dice is revealed: {seed}", seed=self.seed)
