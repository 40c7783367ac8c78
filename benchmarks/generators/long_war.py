"""A crowded nation game. At scale 1: 30 nations, 3,000 hexes, and about 9,000 entries over 40 turns."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path
from random import Random
from typing import NamedTuple

from benchmarks.generators import give, opened
from ledger.core.model import Json
from ledger.inputs.maps.grids import grid_name

_SIDE = 10  # of each nation's square, in cells. It starts with the northern half.
_STARTS = (
    "Al",
    "Bre",
    "Cor",
    "Dra",
    "Es",
    "Fen",
    "Gal",
    "Hol",
    "Is",
    "Jor",
    "Kel",
    "Lor",
    "Mar",
    "Nor",
    "Os",
)
_ENDS = ("dane", "mark", "wick", "thia", "gard", "via", "stan", "heim", "mont", "land")
_UNITS = {"Lancer": ("elite", 7, 5, 25), "Bowman": ("medium", 5, 3, 15), "Levy": ("basic", 2, 3, 6)}
_WORLD: Json = {
    "name": "The Long War",
    "rules": "nations",
    "house_rules": {"combined_arms": True, "coasts": True, "growth_percent": 1},
    "map": {"file": "map.csv"},
    "resources": {"salt": {"income": 2}},
    "holdings": {
        "camp": {},
        "keep": {"built": True, "defence": 5, "upkeep": 1},
        "mill": {"built": True, "income": 3},
    },
    "actions": {
        "scout": {
            **{"target": "unowned", "near": True, "cost": 2, "holding": "camp", "roll": "1d6"},
            "outcomes": [{"upto": 4, "text": "Only heather."}, {"upto": 6, "resource": "salt"}],
        },
        "annex": {"target": "unowned", "near": True, "cost": 12, "cost_step": 1, "takes_cell": True},
        "entrench": {"target": "own", "cost": 15, "holding": "keep"},
        "develop": {"target": "own", "cost": 20, "holding": "mill"},
        "study": {
            **{"cost": 8, "roll": "1d10"},
            "outcomes": [{"upto": 8, "text": "Nothing comes of it."}, {"upto": 10, "income": 1}],
        },
    },
}


class _Nation(NamedTuple):
    name: str
    left: int
    top: int

    def cell(self, number: int) -> str:
        """Those of its square are numbered row by row."""
        return grid_name(self.left + number % _SIDE, self.top + number // _SIDE)


def write(folder: Path, scale: float = 1, turns: int = 40) -> None:
    """The scale is that of the nations and the map, up to 5."""
    rng, count = Random(1), max(3, round(30 * scale))
    across = next(n for n in range(int(count**0.5), count + 1) if count % n == 0 and n * n >= count)
    nations = [
        _Nation(start + end, n % across * _SIDE, n // across * _SIDE)
        for n, (end, start) in zip(range(count), product(_ENDS, _STARTS), strict=False)
    ]
    rows = (
        rng.choices(("plain", "forest", "hills"), k=across * _SIDE) for _ in range(count // across * _SIDE)
    )
    setup = _WORLD | {
        "nations": {nation.name: _opening(nation) for nation in nations},
        "units": {
            name: [
                {"nation": nation.name, "tier": tier, "attack": attack + n % 2}
                | {"defence": defence, "cost": cost, "men": 100}
                for n, nation in enumerate(nations)
            ]
            for name, (tier, attack, defence, cost) in _UNITS.items()
        },
    }
    with opened(folder, setup, {"map.csv": "\n".join(map(",".join, rows))}) as ledger:
        give(ledger, *(order for turn in range(turns) for order in _turn(rng, turn, nations)))


def _opening(nation: _Nation) -> Json:
    heart = [24, 14, 34, 13, 23, 15, 25]
    return {
        "capital": nation.cell(heart[0]),
        "metropole": [nation.cell(n) for n in heart],
        "cells": [nation.cell(n) for n in range(50) if n not in heart],
        **{"treasury": 1500, "income": 120, "population": 200_000},
        "reserve": {"Lancer": 60, "Bowman": 70, "Levy": 90},
    }


def _turn(rng: Random, turn: int, nations: list[_Nation]) -> Iterator[str]:
    for rank, nation in enumerate(nations):
        name, other = nation.name, rng.choice([each.name for each in nations if each != nation])
        yield f"{name}: recruit {rng.randint(1, 3)} {rng.choice(list(_UNITS))}"
        yield f"{name}: study"
        yield f"{name}: {'annex' if turn % 2 else 'scout'} {nation.cell(50 + turn // 2)}"
        if turn % 2:
            yield f"{name}: {'entrench' if turn % 4 == 1 else 'develop'} {nation.cell(50 + turn // 2)}"
        if rng.random() < 0.55:
            yield f"{name}: pay {other} {rng.randint(1, 9)}"
        if (turn + rank) % 2:
            yield from _contract(rng, f"Pact{turn + 1}n{rank}", name, other)
        else:
            yield f'{name}: declare "In year {turn + 1}, {name} sends its envoys to {other}, bearing gifts."'
    if turn >= 4:
        yield from _battles(turn - 4, nations)
    yield "referee: end turn"


def _contract(rng: Random, title: str, payer: str, payee: str) -> Iterator[str]:
    fee = f"{payer} pays {payee} 5 per turn"
    lease = f"; {payee} leases {payer} 2 Levy" * (rng.random() < 0.3)
    yield f"{payer}: propose contract {title} with {payee} for 3 turns: {fee}{lease}"
    yield f"{payee}: sign {title}"
    if (faith := rng.random()) < 0.5:
        yield f"{payer}: autopay {title}"
    elif faith < 0.93:
        yield f"{payer}: pay {payee} 15 for {title}"


def _battles(round_: int, nations: list[_Nation]) -> Iterator[str]:
    """Half of the nations attack, each a cell that nobody has fought for."""
    for rank in range(round_ % 2, len(nations), 2):
        attacker, defender = nations[rank].name, nations[rank - 1]
        cell = defender.cell((*range(10), *range(40, 50))[round_ // 2])
        if round_ % 5 < 2:
            yield f"{attacker}: plan losing Bowman retreat below {30 + round_}%"
        yield f"{attacker}: attack {cell} with 3 Lancer, 3 Bowman"
        yield f"{defender.name}: defend {cell}{' from all' * (round_ % 6 == 0)}"
        yield f"referee: resolve {cell}"
