"""The nation game's map at any moment, from the public tables."""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from ledger.core.model import Json
from ledger.i18n import _
from ledger.i18n.naming import shown
from ledger.inputs.maps.board import Board
from ledger.rules.nations.house_rules import HouseRules
from ledger.rules.nations.units import UnitType
from projections.database.reader import Reader
from projections.drawing import marks
from projections.drawing.cartographer import Cartographer
from projections.drawing.memo import Memo
from projections.drawing.plots import RIM, BoardGeometry, geometry_of
from projections.drawing.shapes import (
    DARK,
    RED,
    Area,
    Ground,
    Group,
    Key,
    Link,
    Picture,
    Region,
    Shape,
    Stamps,
    Symbol,
    box,
)
from projections.nations.armies import redeployed
from projections.nations.definitions import board_at, defined
from projections.nations.ground import ground_of
from projections.nations.moment import Territory, territory_at
from projections.nations.overview import Sights, counters_from_afar, letter_size, overview
from projections.nations.realms import (
    ARMY,
    BATTLE_AT,
    Cells,
    Definitions,
    Landmarks,
    Realm,
    land_shapes,
    landmark_shapes,
    landmark_symbol,
    realm_shapes,
)

# An entry's hash stands for all that came before it, so it names a version of these tables.
_LAST = "SELECT n, hash FROM entries WHERE n = max(1, {})".format
_CHANGED = "coalesce((SELECT max(entry) FROM {} entry <= ?1), 1)".format
_BOARD = _LAST(_CHANGED("definitions WHERE kind = 'board' AND"))
_DEFINITIONS = _LAST(_CHANGED("definitions WHERE kind IN ('unit', 'house_rules') AND"))
_TERRITORY = _LAST(f"{_CHANGED('territory_changes WHERE')}, {_CHANGED('landmark_changes WHERE')}")
# The last part is what was seen at the first entry, and has been voided by the second.
_CHANGED_CELLS = """SELECT cell FROM territory_changes WHERE entry > ?1 AND entry <= ?2
UNION SELECT cell FROM landmark_changes WHERE entry > ?1 AND entry <= ?2
UNION SELECT cell FROM battles WHERE turn >= ?3 AND declared_in <= ?2
  AND (declared_in > ?1 OR ended_in > ?1 AND ended_in <= ?2)
UNION SELECT json_extract(data, '$.cell') FROM events
WHERE entry <= ?1 AND entry > (SELECT n FROM entries WHERE n <= ?1 AND NOT voided ORDER BY n DESC LIMIT 1)
  AND NOT (SELECT voided FROM entries WHERE n = ?2)"""
_SPARE_PARTS = 200  # beyond those of the present, for the moments that are being replayed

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
        nations = reader.value("SELECT count(*) FROM nations")
        self.versions, self.parts = Memo(12), Memo(2 * nations + _SPARE_PARTS)

    def region(
        self, names: str, draw: Callable[..., Iterable[Shape]], facts: Hashable, *more: Hashable
    ) -> Region:
        """`names` are those that the players go by."""
        key = names, draw, facts, more
        return self.parts.of(key, lambda: Region([*draw(facts, self.geometry, *more)]))


class NationsCartographer(Cartographer):
    CHANGES = ("territory_changes", "landmark_changes", "definitions")
    EVENTS = ("attack.declared", "battle.ended", "turn.ended")

    def draw(self, entry: int) -> Picture:
        sheet = self.sheet(entry)
        picture = sheet.versions.of((entry, self.reader.campaign["head"]), lambda: self._draw(sheet, entry))
        ground = sheet.ground
        backdrop = self.backdrop((RIM, RIM, ground.width - RIM, ground.height - RIM))
        return replace(picture, shapes=[*picture.shapes], legend=[*picture.legend], backdrop=backdrop)

    def ground(self, entry: int) -> Ground:
        return self.sheet(entry).ground

    def changes(self, since: int, entry: int, drawn: Picture) -> list[Group]:
        reader, geometry = self.reader, self.sheet(entry).geometry
        changed = reader.column(_CHANGED_CELLS, since, entry, reader.turn_of(since))
        cells = sorted({*changed, *redeployed(reader, since, entry)} & geometry.plots.keys())
        rings = [Group(geometry.tiled(cells, marks.highlight), spots=cells)]
        if (size := letter_size(geometry)) > 2 * geometry.room:  # from afar, a cell's edge is too fine to see
            middles = [geometry.plots[cell].at for cell in cells]
            rings.append(Group([Stamps(marks.HIGHLIGHT_FROM_AFAR, middles, size / 32)], seen_from="far"))
        return rings if cells else []

    def sheet(self, entry: int) -> Sheet:
        since, _digest = version = self._version(_BOARD, entry)
        return self.lasting(version, lambda: Sheet(self.reader, since))

    def _version(self, sql: str, entry: int) -> tuple[int, str]:
        number, digest = self.reader.connection.execute(sql, [entry]).fetchone()
        return number, digest

    def _draw(self, sheet: Sheet, entry: int) -> Picture:
        reader, geometry, kept = self.reader, sheet.geometry, sheet.versions.of
        names = reader.campaign["names"]
        territory = kept(
            (Territory, self._version(_TERRITORY, entry), names),
            lambda: territory_at(reader, entry, self.players()),
        )
        definitions = kept(
            (Definitions, self._version(_DEFINITIONS, entry)),
            lambda: _definitions(reader, entry, sheet.board),
        )
        realms, battles = territory.with_armies(reader, entry), self.battles(entry)
        region = partial(sheet.region, names)
        attacks = tuple(_Attack.of(battle, realms.get(battle["attacker"])) for battle in battles)
        capitals = tuple(realm.capital for realm in realms.values() if realm.capital)
        raging = tuple(battle["cell"] for battle in battles if battle["raging"])
        armies = counters_from_afar(realms.values(), geometry, definitions)
        regions = [
            *(region(land_shapes, land) for land in territory.lands),
            *(region(realm_shapes, realm, definitions) for realm in realms.values()),
            region(_wilds, territory.wilds),
            region(_arrows, attacks),
            region(overview, Sights(territory.lands, capitals, raging, armies), definitions),
        ]
        legend = [*_keys(territory), *marks.battle_keys(battles, has_arrows=bool(battles)), *sheet.keys]
        return Picture(
            geometry.width, geometry.height, [], legend, sheet.ground, None, regions, room=geometry.room
        )


class _Attack(NamedTuple):
    battle: tuple[tuple[str, Any], ...]
    colour: str
    bases: Cells

    @classmethod
    def of(cls, battle: Json, attacker: Realm | None) -> "_Attack":
        colour = attacker.power.banner.dark if attacker and not battle["raging"] else RED
        return cls(tuple(battle.items()), colour, attacker.held if attacker else ())


def _definitions(reader: Reader, entry: int, board: Board) -> Definitions:
    types = {key: UnitType.model_validate(data) for key, data in defined(reader, "unit", entry).items()}
    return Definitions(board, types, HouseRules.model_validate(defined(reader, "house_rules", entry)[""]))


def _wilds(landmarks: Landmarks, geometry: BoardGeometry) -> list[Shape]:
    return [Group([*landmark_shapes(landmarks, geometry)], seen_from="near")]


def _arrows(attacks: tuple[_Attack, ...], geometry: BoardGeometry) -> list[Shape]:
    """An attack has no path, so its arrow leaves the attacker's nearest cell."""
    near, far, room, large = list[Shape](), list[Shape](), geometry.room, letter_size(geometry)
    for attack in attacks:
        target = geometry.plots[(battle := dict(attack.battle))["cell"]]
        shapes = [marks.swords(battle, target.point(*BATTLE_AT), 7.8 * target.tile.scale)]
        if bases := [geometry.plots[cell].at for cell in attack.bases if cell != battle["cell"]]:
            base = min(bases, key=partial(math.dist, target.at))
            shapes.insert(0, marks.arrow(base, target.at, attack.colour, room / 2.8, room / 3))
            far.append(marks.arrow(base, target.at, attack.colour, large / 3.5))
        near.append(marks.battle(battle, shapes))
    return [Group(near, seen_from="near"), Group(far, seen_from="far")]


def _keys(territory: Territory) -> Iterator[Key]:
    realms = territory.realms.values()
    for name, banner in (realm.power for realm in realms):
        yield Key(shown(name), marks.shield(banner), Link("nation", name))
    yield Key(_("Capital"), marks.STAR)
    yield Key(_("Métropole"), _METROPOLE)
    if any(realm.occupied for realm in realms):
        yield Key(_("Occupied: the stripes and the letters are the occupier's"), _OCCUPIED)
    yield Key(_("Units there if it is attacked"), ARMY, seen_from="near")
    for mark in territory.kinds:
        yield Key(mark.name[:1].upper() + mark.name[1:], landmark_symbol(mark), seen_from="near")


CARTOGRAPHER = NationsCartographer
