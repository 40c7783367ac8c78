"""GeoJSON maps: Azgaar's, which list their borders, and others, whose shapes give them."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from ledger import limits
from ledger.core.model import Json
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.inputs.documents import too_large, whole
from ledger.inputs.maps.board import Board, Cell, Landscape, both_ways, check_cells, check_count, label_of
from ledger.inputs.maps.grounds import marks_of_properties
from ledger.inputs.maps.shapes import Area, drawn, touching
from ledger.inputs.maps.tiles import tables_in
from ledger.inputs.text import composed

_ID_KEYS = ("id", "code", "name", "nom")
_AZGAARS_BIOMES: dict[int | None, Landscape] = {
    **dict.fromkeys((1, 2), "desert"),
    **dict.fromkeys((3, 4), "plain"),
    **dict.fromkeys((5, 6, 7, 8, 9), "forest"),
    **dict.fromkeys((10, 11), "snow"),
    12: "swamp",
}
_GLACIER = 11
_HILLS, _MOUNTAINS = 600, 1500  # from these heights, in metres


class _Feature(NamedTuple):
    number: int  # its place in the file, from 1
    properties: Json
    area: Area


def read_with_states(data: Json) -> tuple[Board, dict[str, list[str]]]:
    """The map, and on Azgaar's the cells of each state. Its state 0 is nobody."""
    features = list(_features(tables_in(data, "features") if "features" in data else [data]))
    if not features:
        raise Refusal(_("This GeoJSON has no polygon. From Azgaar's generator, export the cells."))
    names = _names(features)
    areas = [feature.area for feature in features]
    lists_borders = any("neighbors" in feature.properties for feature in features)
    if lists_borders:
        known = set(names)
        borders = {
            name: known.intersection(_listed(feature)) for name, feature in zip(names, features, strict=True)
        }
    else:
        borders = {name: set() for name in names}
        for first, second in touching(areas):
            borders[names[first]].add(names[second])
    neighbours = both_ways(borders)
    # Azgaar's degrees are a flat picture's pixels, so they need no projecting.
    drawings = drawn(areas, project=not lists_borders) if all(areas) else [(None, None)] * len(areas)
    cells, metre = {}, _metre(features)
    states: dict[str, list[str]] = {}
    for name, feature, (shape, at) in zip(names, features, drawings, strict=True):
        label = label_of(feature.properties.get("name"), feature.properties.get("nom"))
        marks = marks_of_properties(feature.properties)
        if lists_borders and "sea" not in marks:
            marks["landscape"] = _azgaars_landscape(feature.properties, metre) or marks["landscape"]
        cells[name] = Cell(
            neighbours=neighbours[name],
            label=None if label == name else label,
            at=at,
            shape=shape,
            population=_population(name, feature.properties.get("population")),
            **marks,
        )
        if lists_borders and (state := _id(feature.properties.get("state"))) and state != "0":
            states.setdefault(state, []).append(name)
    return Board(layout="polygons" if all(areas) else "borders", cells=cells), states


def _metre(features: list[_Feature]) -> float:
    """A metre in Azgaar's heights, which name no unit. Its shores are 3 or 4 metres high, or over 10 feet."""
    heights = (whole(feature.properties.get("height")) or 0 for feature in features)
    return 1 if min((height for height in heights if height > 0), default=0) < 10 else 3.28


def _azgaars_landscape(properties: Json, metre: float) -> Landscape | None:
    biome, height = whole(properties.get("biome")), whole(properties.get("height")) or 0
    if biome == _GLACIER or height < _HILLS * metre:
        return _AZGAARS_BIOMES.get(biome)
    return "hills" if height < _MOUNTAINS * metre else "mountain"


def _features(listed: list[Json]) -> Iterator[_Feature]:
    """The features that are cells: towns, rivers and roads are not."""
    count = 0
    for number, feature in enumerate(listed, start=1):
        given = feature.get("properties")
        properties = {"id": feature.get("id")}
        for key, value in given.items() if isinstance(given, dict) else ():
            if value is not None and value != "":
                properties[key.lower().replace("neighbours", "neighbors")] = value
        try:
            area = list(_polygons(feature.get("geometry")))
        except (TypeError, ValueError, LookupError, AttributeError):
            raise Refusal(_("The shape of feature {number} is damaged.", number=number)) from None
        if area or "neighbors" in properties:
            check_count(count := count + 1)
            yield _Feature(number, properties, area)


def _polygons(geometry: Any) -> Iterator[list[list[tuple[float, float]]]]:
    kind = geometry and geometry["type"]
    if kind == "GeometryCollection":
        for part in geometry["geometries"]:
            yield from _polygons(part)
    elif kind in ("Polygon", "MultiPolygon"):
        for rings in [geometry["coordinates"]] if kind == "Polygon" else geometry["coordinates"]:
            if rings:
                yield list(map(_ring, rings))


def _ring(points: Any) -> list[tuple[float, float]]:
    ring = [(point[0], point[1]) for point in points]
    if max(max(abs(x), abs(y)) for x, y in ring) > limits.NUMBER:
        raise too_large()
    if ring[0] != ring[-1]:
        ring.append(ring[0])
    if len(ring) < 4:
        raise ValueError
    return ring


def _names(features: list[_Feature]) -> list[str]:
    on_all = [key for key in _ID_KEYS if all(_id(feature.properties.get(key)) for feature in features)]
    names = []
    for feature in features:
        name = next(filter(None, (_id(feature.properties.get(key)) for key in on_all or _ID_KEYS)), None)
        if name is None:
            raise Refusal(_("Feature {number} needs an id, a code, a name or a nom.", number=feature.number))
        names.append(name)
    repeated, times = Counter(names).most_common(1)[0]
    if times > 1:
        raise Refusal(_("Several features have the id “{name}”: each cell needs its own.", name=repeated))
    check_cells(names, len(names))
    return names


def _id(value: object) -> str | None:
    if isinstance(value, str):
        return composed(value.strip()) or None
    number = whole(value)
    return None if number is None else str(number)


def _listed(feature: _Feature) -> list[str | None]:
    listed = feature.properties.get("neighbors", [])
    if isinstance(listed, str):  # as GIS tools save a list: "1,7,6", "[1, 7, 6]" or "(3:1,7,6)"
        listed = listed.rpartition(":")[2].strip("[]() ").replace('"', "").split(",")
    if not isinstance(listed, list):
        raise Refusal(_("“{key}” must be a list, between square brackets.", key="neighbors"))
    return list(map(_id, listed))


def _population(name: str, value: object) -> int | None:
    if value is None:
        return None
    people = whole(round(value) if isinstance(value, float) and abs(value) <= limits.NUMBER else value)
    if people is None or people < 0:
        raise Refusal(_("The population of cell {cell} must be a number, 0 or more.", cell=name))
    return people
