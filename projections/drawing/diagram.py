"""Places for the cells of a map that has only borders."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from projections.drawing.shapes import Point

_Numbers = NDArray[np.float64]
_PIVOTS = 30
_ROUNDS = 150
_MOST_RELAXED = 400  # relaxing costs the square of the cells


def arrange(neighbours: Mapping[str, Sequence[str]]) -> dict[str, Point]:
    """Neighbours come out near each other, and no two cells less than 1 apart."""
    index = {name: k for k, name in enumerate(neighbours)}
    links = [[index[other] for other in others] for others in neighbours.values()]
    relaxed = len(links) <= _MOST_RELAXED
    pivots = range(0, len(links), 1 if relaxed else len(links) // _PIVOTS)
    hops = np.array([_hops(links, pivot) for pivot in pivots], dtype=float).T
    hops[hops < 0] = hops.max() / 2 + 1.5  # islands lie a little way off
    places = _flattened(hops)
    places = _relaxed(places, hops) if relaxed and len(links) > 1 else _in_columns(places)
    return {name: (float(x), float(y)) for name, (x, y) in zip(neighbours, places, strict=True)}


def _hops(links: Sequence[Sequence[int]], start: int) -> list[int]:
    hops = [-1] * len(links)
    hops[start], queue = 0, [start]
    for cell in queue:
        for other in links[cell]:
            if hops[other] < 0:
                hops[other] = hops[cell] + 1
                queue.append(other)
    return hops


def _flattened(hops: _Numbers) -> _Numbers:
    """Classical scaling: the two directions in which the distances vary most."""
    squares = hops**2
    centred = squares - squares.mean(axis=0) - squares.mean(axis=1, keepdims=True) + squares.mean()
    axes, weights, _rest = np.linalg.svd(centred, full_matrices=False)
    places = np.zeros((len(hops), 2))
    places[:, : min(2, len(weights))] = axes[:, :2] * np.sqrt(weights[:2] / 2)
    return places


def _relaxed(places: _Numbers, hops: _Numbers) -> _Numbers:
    """Stress majorisation, then a push between any two cells that still crowd each other."""
    places = places + np.random.default_rng(0).normal(0, 0.05, places.shape)
    itself = np.eye(len(places))
    weights = (1 - itself) / (hops + itself) ** 2

    def gaps() -> tuple[_Numbers, _Numbers]:
        between = places[:, None] - places[None]
        return between, np.maximum(np.linalg.norm(between, axis=2), 1e-6) + itself

    for _round in range(_ROUNDS):
        between, apart = gaps()
        wanted = places[None] + between * (hops / apart)[..., None]
        places = (places + (weights[..., None] * wanted).sum(axis=1) / weights.sum(axis=1)[:, None]) / 2
    for _round in range(_ROUNDS // 3):
        between, apart = gaps()
        places = places + (between * (np.maximum(0.8 - apart, 0) / apart / 3)[..., None]).sum(axis=1)
    return places / float(gaps()[1].min())


def _in_columns(places: _Numbers) -> _Numbers:
    height = math.isqrt(len(places))
    across, grid = np.argsort(places[:, 0], kind="stable"), np.zeros_like(places)
    for column, start in enumerate(range(0, len(places), height)):
        cells = across[start : start + height]
        for row, cell in enumerate(cells[np.argsort(places[cells, 1], kind="stable")]):
            grid[cell] = column, row + column % 2 / 2
    return grid
