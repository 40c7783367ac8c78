"""A side's order, tried step by step on a copy of the forces (O2, O5, O6, O8)."""

from collections import Counter
from collections.abc import Sequence
from copy import copy
from typing import Any

from ledger.core.model import Event, Phrase
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.rules.operations.changes import TroopEvent
from ledger.rules.operations.forces import Asset, Troop
from ledger.rules.operations.kinds import kind_name
from ledger.rules.operations.slots import Lot
from ledger.rules.operations.state import Theatre

Holder = tuple[str, str]  # "troop" or "cell", and its name


class March:
    """An order runs twice. The rehearsal knows only what the side knows, and is the only run that refuses."""

    def __init__(self, state: Theatre, side: str, *, rehearsal: bool) -> None:
        self.state, self.side, self.rehearsal = state, side, rehearsal
        self.forces = state.truth.copy()
        self.known_cells = {troop.cell for troop in self.forces.of(side) if troop.soldiers}
        self.events: list[Event] = []
        self.touched: set[str] = set()
        self.acted: set[str] = set()  # has had its move of the turn, or what replaces it
        self.moved: set[str] = set()
        self.rooted: set[str] = set()  # can go no further, even mounted
        self.rode_first: set[str] = set()  # its mounts paid for its first cell, so a second one tires it
        self.trail: list[Troop] = []  # each troop as it was at the end of each move
        self.meetings: list[str] = []
        self.attacks: dict[str, str] = {}  # by cell, the side attacked
        self._travelled: Counter[tuple[Holder, str]] = Counter()
        self._relayed: set[str] = set()  # holds an asset that another has already carried this turn

    def troop(self, text: str) -> Troop:
        return self.forces.fit(self.side, text)

    def about(self, troop: Troop) -> dict[str, Any]:
        return {"side": self.side, "troop": troop.name}

    def placed(self, troop: Troop) -> dict[str, Any]:
        return {**self.about(troop), "cell": troop.cell, "day": self.state.turn, "half": self.state.half}

    def record(self, *events: TroopEvent) -> None:
        for event in events:
            event.apply_to(self.forces)
            self.events.append(event)
            self.touched.add(event.troop)

    def is_known(self, cell: str) -> bool:
        return not self.rehearsal or cell in self.known_cells

    def enemies_at(self, cell: str) -> list[str]:
        return (
            [side for side in self.forces.sides_at(cell) if side != self.side] if self.is_known(cell) else []
        )

    def check_unrelayed(self, troop: Troop) -> None:
        if troop.name in self._relayed:
            raise Refusal(
                _(
                    "{troop} holds an asset that has already travelled this turn: "
                    "none gains a second cell by changing hands.",
                    troop=troop.name,
                ),
                "O5",
            )

    def arrive(self, troop: Troop) -> None:
        self.acted.add(troop.name)
        self.moved.add(troop.name)
        self.trail.append(copy(troop))
        for kind, count in Counter(asset.kind for asset in troop.assets).items():
            self._travelled[("troop", troop.name), kind] = count
        if self.enemies_at(troop.cell):
            self.meetings.append(troop.cell)
            self.rooted.add(troop.name)

    def hand_over(self, giver: Holder, held: Sequence[Asset], given: Sequence[Asset], taker: Holder) -> None:
        """Keep count of the assets that have travelled. Those that haven't change hands first."""
        for kind, count in Counter(asset.kind for asset in given).items():
            rested = sum(asset.kind == kind for asset in held) - self._travelled[giver, kind]
            if (travelled := count - rested) > 0:
                self._travelled[giver, kind] -= travelled
                self._travelled[taker, kind] += travelled
                if taker[0] == "troop":
                    self._relayed.add(taker[1])

    def inherit(self, heir: str, source: str) -> None:
        for marked in (self.touched, self.acted, self.moved, self.rooted, self._relayed):
            if source in marked:
                marked.add(heir)
        self.rode_first.discard(heir)


class Step(Phrase):
    def run(self, march: March) -> None:
        raise NotImplementedError


def rehearsed(state: Theatre, side: str, steps: Sequence[Step], *, takes_turn: bool) -> March:
    march = March(state, side, rehearsal=True)
    if takes_turn and state.stealthy is None:  # the turn will have begun when the steps are taken
        march.forces.enlist_captures(side)
    for step in steps:
        step.run(march)
    return march


def picked(held: Sequence[Asset], lots: Sequence[Lot]) -> tuple[list[Asset], Lot | None]:
    """As many of the assets asked for as there are, the freshest first, and a lot that falls short."""
    left = sorted(held, key=lambda asset: (bool(asset.captured), bool(asset.spent), -(asset.left or 0)))
    found, short = [], None
    for lot in lots:
        taken = [asset for asset in left if asset.kind == lot.kind][: lot.count]
        short = short or (lot if len(taken) < lot.count else None)
        for asset in taken:
            left.remove(asset)
        found += taken
    return found, short


def carried(troop: Troop, lots: Sequence[Lot]) -> list[Asset]:
    found, short = picked(troop.assets, lots)
    if short:
        count = sum(asset.kind == short.kind for asset in troop.assets)
        raise Refusal(
            _(
                "{troop} doesn't carry enough {asset}: it has {count}.",
                troop=troop.name,
                asset=kind_name(short.kind),
                count=count,
            ),
            "O5",
        )
    return found
