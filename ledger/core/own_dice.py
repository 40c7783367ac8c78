"""K8: an order that a correction decides again rolls the dice that it had, and takes no other order's."""

from collections import deque
from collections.abc import Iterable, Mapping
from itertools import count
from typing import NamedTuple, Self

from ledger.core.dice import TurnDice
from ledger.core.entry import Roll, Swap


def series_of(stream: str) -> str:
    """Streams that differ only by a last number are the first, second and so on of one kind."""
    series, _slash, number = stream.rpartition("/")
    return series if series and number.isdigit() else stream


class StruckDice(NamedTuple):
    """What all the entries that a correction struck held between them."""

    ends: dict[str, int]  # by stream, the place after their last die
    waiting: dict[str, str]  # by battle, the stream of each that had yet to roll

    @classmethod
    def of(cls, rolls: Iterable[Roll], battles: Mapping[str, str], dice: TurnDice) -> Self:
        ends: dict[str, int] = {}
        for roll in rolls:
            ends[roll["stream"]] = max(roll["n"] + 1, ends.get(roll["stream"], 0))
        streams = {battle: dice.stream(name) for battle, name in battles.items()}
        return cls(ends, {battle: stream for battle, stream in streams.items() if stream not in dice.rolled})

    def kept_by(self, battles: Mapping[str, str], dice: TurnDice) -> list[Swap]:
        """Give those of the open battles that are still to roll their streams back."""
        swaps = []
        for battle, name in battles.items():
            stream, own = dice.stream(name), self.waiting.get(battle, "")
            if own != stream and series_of(own) == series_of(stream) and stream not in dice.rolled:
                swaps.append(dice.swap(stream, own))
        return swaps


class OwnDice:
    """The dice of one struck entry, for the order that repeats it or those that replace it."""

    def __init__(self, rolls: Iterable[Roll], struck: StruckDice) -> None:
        self.struck = struck
        self.left: dict[str, deque[Roll]] = {}
        for roll in rolls:
            self.left.setdefault(roll["stream"], deque()).append(roll)
        self._in_use: set[str] = set()

    def stream_for(self, stream: str, dice: TurnDice) -> str:
        """Its own of the same series. With none, the one that the rules name, unless that is another's."""
        if stream not in self._in_use and stream not in self.left:
            series = series_of(stream)
            unused = (own for own in self.left if own not in self._in_use and series_of(own) == series)
            taken = {*self.struck.ends, *self.struck.waiting.values()}
            if own := next(unused, None):
                stream = own
            elif stream in self.struck.ends and stream not in dice.rolled and series != stream:
                free = (f"{series}/{number}" for number in count(1))
                stream = next(other for other in free if other not in taken and other not in dice.rolled)
        self._in_use.add(stream)
        return stream

    def place(self, stream: str, rolled: int) -> int:
        """That of its next die. Beyond those that it had, it goes on after every struck one."""
        own = self.left.get(stream)
        return own.popleft()["n"] if own else max(rolled, self.struck.ends.get(stream, 0))
