"""Who owned and held what at a moment, and where the armies stood, from the public tables."""

import json
from collections import defaultdict
from dataclasses import dataclass

from projections.database.reader import Reader
from projections.drawing.banners import banners
from projections.nations.armies import armies_at
from projections.nations.realms import Land, Landmark, Landmarks, Power, Realm

_LAND_AT = """SELECT cell, owner, occupier, metropole, max(id) FROM territory_changes WHERE entry <= ?
GROUP BY cell"""
_LANDMARKS_AT = """SELECT kind, name, nation, json_group_array(cell) FROM (
  SELECT kind, cell, name, nation, stands, max(id) FROM landmark_changes WHERE entry <= ?
  GROUP BY kind, cell, name, nation
) WHERE stands GROUP BY kind, name, nation ORDER BY kind DESC, name, nation"""
_FIRST_SEEN = (
    "SELECT name FROM landmark_changes WHERE name NOTNULL AND entry <= ? GROUP BY name ORDER BY min(id)"
)


@dataclass
class Territory:
    """It changes far less often than the armies do."""

    lands: tuple[Land, ...]
    holders: dict[str, str]  # by cell
    realms: dict[str, Realm]  # without their units
    wilds: Landmarks  # on nobody's land
    kinds: list[Landmark]  # one of each, for the legend

    def with_armies(self, reader: Reader, entry: int) -> dict[str, Realm]:
        armies, guests = armies_at(reader, entry), defaultdict(list)
        for name, bodies in armies.items():
            for body in bodies:
                if self.holders.get(body.cell, name) != name:
                    guests[self.holders[body.cell]].append(body)
        return {
            name: realm._replace(units=(*armies[name], *guests[name])) for name, realm in self.realms.items()
        }


def territory_at(reader: Reader, entry: int, players: list[str]) -> Territory:
    powers = {name: Power(name, banner) for name, banner in banners(players).items()}
    owned, held, occupied = defaultdict(list), defaultdict(list), defaultdict(list)
    holders = {}
    for cell, owner, occupier, is_metropole, _id in reader.connection.execute(_LAND_AT, [entry]):
        if owner:
            holders[cell] = occupier or owner
            owned[owner, is_metropole].append(cell)
            held[occupier or owner].append(cell)
            occupied[occupier].append(cell)
    capitals, landmarks = _landmarks(reader, entry, holders, powers)
    standing = {name: power for name, power in powers.items() if name in held}
    lands = (Land(power, tuple(owned[name, 1]), tuple(owned[name, 0])) for name, power in standing.items())
    realms = {
        name: Realm(
            power, capitals.get(name), tuple(held[name]), tuple(occupied[name]), tuple(landmarks[name])
        )
        for name, power in standing.items()
    }
    kinds = {Landmark(*mark[:3], None) for placed in landmarks.values() for _cell, mark in placed}
    in_order = sorted(kinds, key=lambda mark: (not mark.is_resource, mark.name))
    return Territory(tuple(lands), holders, realms, tuple(landmarks[None]), in_order)


def _landmarks(
    reader: Reader, entry: int, holders: dict[str, str], powers: dict[str, Power]
) -> tuple[dict[str, str], defaultdict[str | None, list[tuple[str, Landmark]]]]:
    """Each nation's capital, and the other landmarks by who holds their cell."""
    tags, capitals, found = banners(reader.column(_FIRST_SEEN, entry)), {}, defaultdict(list)
    for kind, name, nation, listed in reader.connection.execute(_LANDMARKS_AT, [entry]):
        cells = json.loads(listed)
        if kind == "capital":
            capitals[nation] = cells[0]
            continue
        at_home = Landmark(name, tags[name].tag, kind == "resource", nation)
        abroad = at_home._replace(colour=powers[nation].banner.dark) if nation else at_home
        for cell in cells:
            holder = holders.get(cell)
            found[holder].append((cell, at_home if holder == nation else abroad))
    return capitals, found
