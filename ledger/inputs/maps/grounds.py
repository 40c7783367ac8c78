"""The words by which a map says what a cell is."""

import re

from ledger.core.model import Json
from ledger.names import fold

GROUNDS = {
    word: ground
    for ground, words in {
        "urban": "urban urbain urbaine town towns city cities ville villes village villages",
        "impassable": "impassable infranchissable infranchissables blocked obstacle obstacles",
        "sea": "sea seas ocean oceans water waters lake lakes mer mers eau eaux lac lacs "
        "mare mares etang etangs pond ponds golfe gulf lagon lagune lagoon",
        "land": "land lands terre terres island islands ile iles",
    }.items()
    for word in words.split()
}
# What a grid's cell may hold besides. "Bord de mer" and "Lake Town" stay land.
_WRITTEN = {
    "sea": re.compile(
        r"((haute|pleine) )?(mers?|oceans?|eaux?|lacs?)( .*)?|(.* )?(sea|ocean|water|lake)s?( \(.*\))?"
        r"|detroit|strait|maritime|oceanique|bras de mer|[~≈🌊]+"
    ),
    "urban": re.compile("u"),
    "impassable": re.compile("#"),
}

_PLAIN_LAND = re.compile(
    r"(plain|plaine|prairie|grass|grassland|field|champ|forest|foret|wood|bois|jungle|hill|colline|"
    r"mountain|montagne|desert|steppe|tundra|toundra|swamp|marsh|marais|moor|lande|dune|cliff|falaise|"
    r"pass|col|valley|vallee|vineyard|vigne|beach|plage|coast|cote|\.)s?"
)


def is_known_terrain(text: str) -> bool:
    return bool(written_ground(text) or _PLAIN_LAND.fullmatch(fold(text[:80])))


def written_ground(text: str) -> str | None:
    words = fold(text[:80])
    return GROUNDS.get(words) or next(
        (ground for ground, form in _WRITTEN.items() if form.fullmatch(words)), None
    )


def is_sea(kind: object) -> bool:
    """Whether a cell's type, in HexJSON or GeoJSON, is a word for water."""
    return isinstance(kind, str) and GROUNDS.get(fold(kind[:40])) == "sea"


def marks(ground: str | None, layout: str) -> Json:
    """The fields of a cell that has this ground."""
    if ground == "sea":
        return {"sea": True}
    return {"terrain": ground} if layout == "square" and ground != "land" else {}
