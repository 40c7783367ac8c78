"""A nation game of another shape: five realms on ragged polygons, 300 turns, treaties, secrets and prose."""

import json
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from random import Random

from benchmarks.generators import give, opened
from ledger.core.model import Json

_REALMS = ("Éverac", "Sombreval", "Haute-Lande", "Mortemer", "Aiguerive")
_PROVINCES = 40  # in each realm's row
_BENDS = 30  # of a border between two rows
_SENTENCES = (
    "Les hérauts ont parcouru les marches, de bourg en bourg, sous une pluie qui ne cessait pas.",
    "Au conseil, les vieux barons ont rappelé les serments de leurs pères, et le prix qu'ils ont coûté.",
    "La moisson fut maigre, mais les greniers du royaume tiendront jusqu'au printemps.",
    "Nul n'a oublié le gué où tombèrent nos bannières, ni ceux qui regardaient depuis l'autre rive.",
)


def write(folder: Path, scale: float = 1) -> None:
    """The scale is that of the turns."""
    rng, nations = Random(1), {}
    for row, name in enumerate(_REALMS):
        cells = [_province(row, column) for column in range(_PROVINCES)]
        nations[name] = {"capital": cells[0], "metropole": cells[:7], "cells": cells[7:]}
        nations[name] |= {"treasury": 50_000, "income": 200, "population": 900_000}
        nations[name] |= {"reserve": {"elite": 150, "medium": 150, "basic": 150}}
    setup = {"name": "La Longue Geste", "rules": "nations", "language": "fr", "nations": nations}
    with opened(folder, setup | {"map": {"file": "map.geojson"}}, {"map.geojson": _map(rng)}) as ledger:
        give(ledger, *(order for turn in range(1, round(300 * scale) + 1) for order in _turn(rng, turn)))


def _province(row: int, column: int) -> str:
    return f"{_REALMS[row][1:4].title()}{column + 1}"


def _map(rng: Random) -> str:
    borders = [
        [(x, 200 * row + rng.uniform(-4, 4)) for x in range(_PROVINCES * _BENDS + 1)]
        for row in range(len(_REALMS) + 1)
    ]
    features: list[Json] = []
    for row, (south, north) in enumerate(pairwise(borders)):
        for column in range(_PROVINCES):
            part = slice(column * _BENDS, (column + 1) * _BENDS + 1)
            shape = {"type": "Polygon", "coordinates": [[*south[part], *north[part][::-1], south[part][0]]]}
            features.append(
                {"type": "Feature", "properties": {"id": _province(row, column)}, "geometry": shape}
            )
    return json.dumps({"type": "FeatureCollection", "features": features})


def _turn(rng: Random, turn: int) -> Iterator[str]:
    for name in rng.sample(_REALMS, 3):
        yield f'{name}: declare "An {turn}. {" ".join(rng.choices(_SENTENCES, k=rng.randint(4, 16)))}"'
    for title, kind, term in (f"Paix{turn}", "treaty", 12), (f"Ombre{turn}", "secret treaty", 20):
        one, other = rng.sample(_REALMS, 2)
        oath = f'{one} swears to {other} "{rng.choice(_SENTENCES)}"'
        yield f"{one}: propose {kind} {title} with {other} for {term} turns: peace; {oath}"
        yield f"{other}: sign {title}"
    payer, payee = rng.sample(_REALMS, 2)
    yield f"{payer}: pay {payee} {rng.randint(1, 40)}"
    if turn % 3 == 0:
        column, row = divmod(turn // 3, len(_REALMS))
        cell = _province(row, 7 + column)
        yield f"{_REALMS[row - 1]}: attack {cell} with 2 elite, 2 medium anyway"
        yield f"{_REALMS[row]}: defend {cell}"
        yield f"referee: resolve {cell}"
    yield "referee: end turn"
