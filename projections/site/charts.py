"""The geometry of a small line chart, in percentages of its frame."""

import math
from collections.abc import Sequence
from typing import NamedTuple

MOST_POINTS = 40


class Dot(NamedTuple):
    x: float
    y: float
    step: int
    value: int


class Chart(NamedTuple):
    dots: list[Dot]
    levels: list[tuple[float, int]]  # each rule's height, and its value


def sampled(first: int, last: int, most: int = MOST_POINTS) -> list[int]:
    """Whole numbers spread from the first to the last, both included."""
    count = min(most, last - first + 1)
    return [first + (last - first) * k // max(count - 1, 1) for k in range(count)]


def chart(values: Sequence[tuple[int, int]], *including: int) -> Chart:
    """`values` pairs each step with its value. The scale also takes in `including`."""
    heights = [*including, *(value for _step, value in values)]
    spread = max(max(heights) - min(heights), 2)
    power: int = 10 ** max(0, math.floor(math.log10(spread / 3)))
    gap = next(power * factor for factor in (1, 2, 5, 10) if power * factor * 4 >= spread)
    low = min(heights) // gap * gap
    high = max(-(-max(heights) // gap) * gap, low + gap)
    first, last = values[0][0], values[-1][0]

    def height(value: int) -> float:
        return round(100 * (high - value) / (high - low), 1)

    dots = [
        Dot(
            round(100 * (step - first) / (last - first), 1) if last > first else 50,
            height(value),
            step,
            value,
        )
        for step, value in values
    ]
    return Chart(dots, [(height(level), level) for level in range(low, high + 1, gap)])
