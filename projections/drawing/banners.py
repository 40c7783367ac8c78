"""Each player's colours, which never change, and letters, which follow their name."""

import colorsys
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import count
from typing import NamedTuple

from ledger.i18n.naming import shown

_HUES = (4, 218, 48, 135, 280, 176, 326, 82, 27, 248, 196, 345)
_SATURATIONS = (0.62, 0.95, 0.36)


class Banner(NamedTuple):
    tag: str
    bright: str  # to tint land with
    deep: str
    dark: str


def banners(players: Iterable[str]) -> dict[str, Banner]:
    """`players` come in the order in which they entered the game."""
    return _banners(tuple((name, shown(name)) for name in players))


@lru_cache(maxsize=8)
def _banners(players: tuple[tuple[str, str], ...]) -> dict[str, Banner]:
    given: dict[str, Banner] = {}
    taken: set[str] = set()
    for rank, (name, shown_as) in enumerate(players):
        tag = next(tag for tag in _tags(shown_as) if tag.casefold() not in taken)
        taken.add(tag.casefold())
        lap, place = divmod(rank, len(_HUES))
        # Once the hues run out they come round again, a little turned, and duller or brighter.
        hue, saturation = (_HUES[place] + 13 * lap) % 360, _SATURATIONS[lap % len(_SATURATIONS)]
        given[name] = Banner(tag, *(_colour(hue, lightness, saturation) for lightness in (0.5, 0.71, 0.27)))
    return given


def _tags(name: str) -> Iterator[str]:
    words = re.findall(r"[^\W_]+", name) or ["X"]
    words = [word for word in words if not word.islower()] or words
    initial = words[0][0].upper()
    if len(words) > 1:
        yield initial + words[-1][0].upper()
    letters = "".join(words)[1:]
    yield from (initial + letter.lower() for letter in letters) if letters else [initial]
    yield from (f"{initial}{k}" for k in count(2))


def _colour(hue: float, lightness: float, saturation: float) -> str:
    return "#" + "".join(
        f"{round(255 * part):02x}" for part in colorsys.hls_to_rgb(hue / 360, lightness, saturation)
    )
