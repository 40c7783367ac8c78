"""The nation game's map at any moment, from the public tables."""

import json
import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from ledger.core.model import Json
from ledger.i18n import _
from ledger.i18n.naming import shown
from ledger.rules.nations.house_rules import HouseRules
from ledger.rules.nations.units import UnitType
from projections.database.reader import Reader
from projections.drawing import marks
from projections.drawing.banners import banners
from projections.drawing.cartographer import Cartographer
from projections.drawing.memo import Memo
from projections.drawing.plots import MARGIN, geometry_of
from projections.drawing.shapes import (
    DARK,
    RED,
    Area,
    Ground,
    Group,
    Key,
    Link,
    Picture,
    Point,
    Region,
    Shape,
    Stamps,
    Symbol,
    box,
)
from projections.nations.definitions import board_at, defined
from projections.nations.ground import ground_of
from projections.nations.overview import heart_of, letter_size, overview
from projections.nations.realms import (
    ARMY,
    Definitions,
    Landmark,
    Landmarks,
    Power,
    Realm,
    landmark_shapes,
    landmark_symbol,
    realm_shapes,
)

_LAND_AT = """SELECT owner, occupier, metropole, json_group_array(cell) FROM (
  SELECT cell, owner, occupier, metropole, max(id) FROM territory_changes WHERE entry <= ? GROUP BY cell
) WHERE owner NOTNULL GROUP BY owner, occupier, metropole"""
_LANDMARKS_AT = """SELECT kind, name, nation, json_group_array(cell) FROM (
  SELECT kind, cell, name, nation, stands, max(id) FROM landmark_changes WHERE entry <= ?
  GROUP BY kind, cell, name, nation
) WHERE stands GROUP BY kind, name, nation ORDER BY kind DESC, name, nation"""
_UNITS_AT = "SELECT units FROM army_changes WHERE nation = ? AND entry <= ? ORDER BY entry DESC LIMIT 1"
_LAST_DEFINED = """SELECT n, hash FROM entries WHERE n = coalesce(
  (SELECT max(entry) FROM definitions WHERE entry <= ?1 AND kind IN (SELECT value FROM json_each(?2))), 1)"""
_MOST_PARTS = 200  # nations' parts, of the present and of the moments that are being replayed

_PLAIN = Area([marks.SAMPLE], "#dcd7ca", DARK)
_METROPOLE = Symbol([_PLAIN, Area([box(-9, -9, 9, 9)], None, DARK)])
_OCCUPIED = Symbol([_PLAIN, Area([marks.SAMPLE], "#8d887d", hatched=True)])


class Sheet:
    """One version of the board. Each part is remembered by all that it is drawn from, so none is stale."""

    def __init__(self, reader: Reader, since: int) -> None:
        self.board = board_at(reader, since)
        self.geometry = geometry_of(self.board)
        self.ground, self.keys = ground_of(
            self.board, board_at(reader, 1), self.geometry, since, is_clear=bool(reader.picture)
        )
        self.definitions, self.moments, self.parts = Memo(2), Memo(4), Memo(_MOST_PARTS)

    def realm(self, realm: Realm, definitions: Definitions, names: str) -> tuple[Region, Point]:
        def drawn() -> tuple[Region, Point]:
            return Region(realm_shapes(realm, self.geometry, definitions)), heart_of(
                realm.held, self.geometry
            )

        return self.parts.of((realm, definitions, names), drawn)

    def wilds(self, landmarks: Landmarks, names: str) -> Region:
        shapes = landmark_shapes(landmarks, self.geometry)
        return self.parts.of(
            ("wilds", landmarks, names), lambda: Region([Group([*shapes], seen_from="near")])
        )

    def overview(self, nations: tuple[tuple[Power, Point, str | None], ...], names: str) -> Region:
        return self.parts.of((nations, names), lambda: Region([overview(self.board, self.geometry, nations)]))


class NationsCartographer(Cartographer):
    CHANGES = ("territory_changes", "landmark_changes", "definitions")
    EVENTS = ("attack.declared", "battle.ended", "turn.ended")

    def draw(self, entry: int) -> Picture:
        sheet = self.sheet(entry)
        picture = sheet.moments.of((entry, self.reader.campaign["head"]), lambda: self._draw(sheet, entry))
        ground = sheet.ground
        backdrop = self.backdrop((MARGIN, MARGIN, ground.width - MARGIN, ground.height - MARGIN))
        return replace(picture, shapes=[*picture.shapes], legend=[*picture.legend], backdrop=backdrop)

    def ground(self, entry: int) -> Ground:
        return self.sheet(entry).ground

    def changes(self, since: int, entry: int, drawn: Picture) -> list[Group]:
        cells = self.reader.column(
            """SELECT cell FROM territory_changes WHERE entry > ?1 AND entry <= ?2
            UNION SELECT cell FROM landmark_changes WHERE entry > ?1 AND entry <= ?2
            UNION SELECT cell FROM battles WHERE turn >= ?3 AND declared_in <= ?2
              AND (declared_in > ?1 OR ended_in > ?1 AND ended_in <= ?2)""",
            since,
            entry,
            self.reader.turn_of(since),
        )
        tiles = self.sheet(entry).geometry.by_tile(cells)
        rings = [Stamps(Symbol(marks.highlight(tile.rings)), points) for tile, points in tiles.items()]
        return [Group(rings, spots=cells)] if cells else []

    def sheet(self, entry: int) -> Sheet:
        since, digest = self._last_defined(entry, "board")
        return self.lasting(digest, lambda: Sheet(self.reader, since))

    def _last_defined(self, entry: int, *kinds: str) -> tuple[int, str]:
        number, digest = self.reader.connection.execute(_LAST_DEFINED, [entry, json.dumps(kinds)]).fetchone()
        return number, digest

    def _definitions(self, sheet: Sheet, entry: int) -> Definitions:
        def read() -> Definitions:
            units, rules = (defined(self.reader, kind, entry) for kind in ("unit", "house_rules"))
            types = {key: UnitType.model_validate(data) for key, data in units.items()}
            return Definitions(sheet.board, types, HouseRules.model_validate(rules[""]))

        return sheet.definitions.of(self._last_defined(entry, "unit", "house_rules"), read)

    def _draw(self, sheet: Sheet, entry: int) -> Picture:
        (realms, wilds), names = self._realms(entry), self.reader.campaign["names"]
        definitions, geometry = self._definitions(sheet, entry), sheet.geometry
        drawn = [sheet.realm(realm, definitions, names) for realm in realms]
        hearts = tuple(
            (realm.power, heart, realm.capital) for realm, (_region, heart) in zip(realms, drawn, strict=True)
        )
        by_name = {realm.power.name: realm for realm in realms}
        battles = self.battles(entry)
        attacks = [_attack(battle, by_name.get(battle["attacker"]), sheet) for battle in battles]
        return Picture(
            geometry.width,
            geometry.height,
            legend=[*_keys(realms, wilds), *marks.battle_keys(battles), *sheet.keys],
            ground=sheet.ground,
            regions=[
                sheet.wilds(wilds, names),
                *(region for region, _heart in drawn),
                Region([Group([near for near, _far in attacks], seen_from="near")]),
                Region([Group([far for _near, far in attacks], seen_from="far")]),
                sheet.overview(hearts, names),
            ],
            room=geometry.room,
        )

    def _realms(self, entry: int) -> tuple[list[Realm], Landmarks]:
        """Those that hold land, and the landmarks that stand on nobody's."""
        reader = self.reader
        powers = {name: Power(name, banner) for name, banner in banners(self.players()).items()}
        own: dict[tuple[str, bool], tuple[str, ...]] = {}
        occupied, holders = defaultdict(list), dict[str, str]()
        for owner, occupier, is_metropole, listed in reader.connection.execute(_LAND_AT, [entry]):
            holders |= dict.fromkeys(cells := tuple(json.loads(listed)), occupier or owner)
            if occupier:
                occupied[occupier].append((powers[owner], cells))
            else:
                own[owner, bool(is_metropole)] = cells
        capitals, landmarks = self._landmarks(entry, holders, powers)
        units = {name: reader.value(_UNITS_AT, name, entry) or "[]" for name in powers}
        guests = defaultdict(list)
        for name, listed in units.items():
            for unit, cell, count in json.loads(listed):
                if holders.get(cell, name) != name:
                    guests[holders[cell]].append((name, unit, cell, count))
        realms = (
            Realm(
                power,
                capitals.get(name),
                own.get((name, True), ()),
                own.get((name, False), ()),
                tuple(occupied[name]),
                units[name],
                tuple(guests[name]),
                tuple(landmarks[name]),
            )
            for name, power in powers.items()
        )
        return [realm for realm in realms if realm.held], tuple(landmarks[None])

    def _landmarks(
        self, entry: int, holders: dict[str, str], powers: dict[str, Power]
    ) -> tuple[dict[str, str], defaultdict[str | None, list[tuple[str, Landmark]]]]:
        """Each nation's capital, and the other landmarks by who holds their cell."""
        first_seen = "SELECT name FROM landmark_changes WHERE name NOTNULL GROUP BY name ORDER BY min(id)"
        tags, capitals, found = banners(self.reader.column(first_seen)), {}, defaultdict(list)
        for kind, name, nation, listed in self.reader.connection.execute(_LANDMARKS_AT, [entry]):
            cells = json.loads(listed)
            if kind == "capital":
                capitals[nation] = cells[0]
                continue
            at_home = Landmark(name, tags[name].tag, kind == "resource", nation)
            abroad = at_home._replace(colour=powers[nation].banner.dark) if nation else at_home
            for cell in cells:
                found[holder := holders.get(cell)].append((cell, at_home if holder == nation else abroad))
        return capitals, found


def _attack(battle: Json, attacker: Realm | None, sheet: Sheet) -> tuple[Shape, Shape]:
    """From near and from afar. An attack has no path, so its arrow leaves the attacker's nearest cell."""
    plots, room, large = sheet.geometry.plots, sheet.geometry.room, letter_size(sheet.geometry)
    target = plots[battle["cell"]]
    near = [marks.swords(battle, target.point(20.5, 1), 8 * target.tile.scale)]
    far = [marks.swords(battle, target.at, 0.4 * large)] if battle["raging"] else []
    if attacker and (bases := [plots[cell].at for cell in attacker.held if cell != battle["cell"]]):
        base = min(bases, key=lambda at: math.dist(at, target.at))
        colour = RED if battle["raging"] else attacker.power.banner.dark
        near.insert(0, marks.arrow(base, target.at, colour, room / 4, room / 2.2))
        far.insert(0, marks.arrow(base, target.at, colour, large / 4))
    return marks.battle(battle, near), Group(far)


def _keys(realms: list[Realm], wilds: Landmarks) -> Iterator[Key]:
    for name, banner in (realm.power for realm in realms):
        yield Key(shown(name), marks.shield(banner), Link("nation", name))
    yield Key(_("Capital"), marks.STAR)
    yield Key(_("Métropole"), _METROPOLE)
    yield Key(_("Units there if it is attacked"), ARMY)
    if any(realm.occupied for realm in realms):
        yield Key(_("Occupied: the stripes and the small letters are the owner's"), _OCCUPIED)
    kinds = {
        mark[:3] for landmarks in (wilds, *(realm.landmarks for realm in realms)) for _cell, mark in landmarks
    }
    for name, tag, is_resource in sorted(kinds, key=lambda kind: (not kind[2], kind)):
        yield Key(name[:1].upper() + name[1:], landmark_symbol(Landmark(name, tag, is_resource, None)))


CARTOGRAPHER = NationsCartographer
