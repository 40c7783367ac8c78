"""A Civil war game. At scale 1 it is the largest allowed: 200 units a side and 500 pieces of scenery."""

from collections.abc import Iterator
from math import isqrt
from pathlib import Path
from random import Random

from benchmarks.generators import give, opened

_LANE = 60  # inches: the side of the square that has one unit of each army, and one group of civilians
_ROUNDS = 5

_Corners = list[tuple[int, int]]


def write(folder: Path, scale: float = 1) -> None:
    rng, units = Random(1), max(10, round(200 * scale))
    across = isqrt(units - 1) + 1
    corners = [(n % across * _LANE, n // across * _LANE) for n in range(units)]
    scenery = {
        f"House{n}x{k}": {"kind": rng.choice(("building", "ruin", "cover"))}
        | {"from": [x + 46, y + 12 * k + 4], "to": [x + 54, y + 12 * k + 10]}
        for n, (x, y) in enumerate(corners)
        for k in range(2 + n % 2)
    }
    profile = {"models": 20, "leadership": 7, "range": 48}
    setup = {
        **{"name": "The Sprawl", "rules": "civil-war", "house_rules": {"rounds": 50}, "scenery": scenery},
        "table": {"width": across * _LANE, "depth": corners[-1][1] + _LANE},
        "attacker": {"name": "Relief", "units": {f"Squad{n}": profile for n in range(units)}},
        "defender": {"name": "Rebels", "units": {f"Cell{n}": profile for n in range(units)}},
    }
    with opened(folder, setup) as ledger:
        give(
            ledger,
            *_deployment(corners),
            *(order for n in range(_ROUNDS) for order in _round(rng, n, corners)),
        )


def _deployment(corners: _Corners) -> Iterator[str]:
    for n, (x, y) in enumerate(corners):
        yield f"Rebels: place {2 * n + 1} at {x + 10} {y + 15} as Cell{n}"
        yield f"Rebels: place {2 * n + 2} at {x + 30} {y + 15} as civilians"
    for n, (x, y) in enumerate(corners):
        yield f"Relief: deploy Squad{n} at {x + 20} {y + 45}"


def _round(rng: Random, number: int, corners: _Corners) -> Iterator[str]:
    """In each round, the tokens of one lane in ten are revealed."""
    for n, (x, y) in enumerate(corners):
        yield f"Relief: move Squad{n} to {x + rng.randint(15, 25)} {y + 44 - number}"
        if n % 10 == number:
            yield f"Relief: shoot {2 * n + 2} with Squad{n}"
            yield f"Relief: losses {rng.randint(1, 4)} on {2 * n + 2} by Squad{n}"
    yield "Relief: end turn"
    for n, (x, y) in list(enumerate(corners))[number::10]:
        yield f"Rebels: reveal {2 * n + 1}"
        yield f"Rebels: spawn Cell{n} at {x + 11} {y + 16}"
    yield f"Rebels: snipe Squad{len(corners) - 1} from {2 * len(corners) - 1}"
    yield f"Rebels: losses 1 on Squad{len(corners) - 1}"
    for n, (x, y) in enumerate(corners):
        if n % 10 >= _ROUNDS:
            yield f"Rebels: shift {2 * n + 1} to {x + 10} {y + 14 - number}"
    yield "Rebels: end turn"
