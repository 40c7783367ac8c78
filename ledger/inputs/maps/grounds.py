"""The words by which a map says what a cell is: its ground, which rules read, and its landscape."""

import re
from collections.abc import Iterable
from functools import lru_cache

from ledger.core.model import Json
from ledger.inputs.maps.board import Landscape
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
        r"|(golfe|etang|lagune|detroit) .*|(gulf|strait) of .*"
        r"|detroit|strait|maritime|oceanique|bras de mer|[~≈🌊]+"
    ),
    "urban": re.compile("u"),
    "impassable": re.compile("#"),
}

# In the singular. The words after a bar yield to the others: wooded hills are hills.
_WORDS: dict[Landscape, str] = {
    "plain": "| plain plaine prairie pre paturage pature herbe grass grassland meadow pasture steppe savane "
    "savanna savannah lande moor moorland heath bruyere maquis garrigue brousse scrub shrubland "
    "valley vallee vallon val beach plage coast cote littoral rivage shore lowland clairiere oasis",
    "field": "field champ farm farmland ferme culture crop cropland vigne vignoble vineyard verger orchard "
    "bocage campagne riziere ble wheat plantation 🌾 🍇 | agricole cultive cultivee cultivated",
    "forest": "forest foret wood woodland bois bosquet grove jungle rainforest taiga tree arbre sapin pine "
    "pinede futaie sylve 🌲 🌳 🌴 | boise boisee forestier forestiere wooded forested",
    "hills": "hill colline coteau butte plateau highland upland foothill hauteur falaise cliff canyon "
    "badland mesa | hilly vallonne vallonnee rocheux rocheuse rocky rock roche rocher",
    "mountain": "mountain montagne mont mount massif pic peak sommet summit col pass volcan volcano crete "
    "ridge ⛰ 🏔 🗻 🌋 | montagneux montagneuse mountainous alpin alpine volcanique volcanic",
    "desert": "desert dune sable sand erg wasteland 🏜 🌵 | desertique aride arid sandy sableux sableuse",
    "swamp": "swamp swampland marsh marshland marais marecage tourbiere bog fen wetland mangrove bayou "
    "| marecageux marecageuse swampy marshy humide",
    "snow": "snow neige ice glace glacier banquise tundra toundra ❄ "
    "| enneige enneigee gele gelee glacee polaire arctique snowy icy frozen polar arctic",
    "town": "town city cities ville village cite bourg bourgade hameau hamlet capital capitale port harbour "
    "harbor chateau castle fort forteresse fortress citadelle citadel 🏰 🏠 🏘 | urban urbain urbaine",
}
_LANDSCAPES = {
    word: (2 if landscape == "plain" else rank, landscape)
    for landscape, words in _WORDS.items()
    for rank, part in enumerate(words.split("|"))
    for word in part.split()
}
_MAYBE_WATER = re.compile(r"\b(baie|bay|fjord|riviere|river|fleuve|chenal|channel|detroit|strait|recif|reef)")
# With these, capitals make no name: "Dense Forest", "Haute Mer".
_QUALIFIER = re.compile(
    r"(dense|deep|shallow|high|low|light|heavy|open|hot|cold|rolling|coastal|tropical|temperate|deciduous"
    r"|haut|pleine|profond|bas|basse|clair|epais|epaisse|tempere|cotier)e?s?"
)
_WORD = re.compile(r"[^\W\d_]+|[^\w\s]")
_SIGNS = re.compile(r"^\W+")  # as in "🌲 Brocéliande"
_APART = re.compile(r"\s*(?:[\n:,/()\[\]«»“”\"]|\s[-–—]\s)\s*")
_TERRAIN_KEYS = ("terrain", "landscape", "paysage", "biome", "type", "class", "landuse", "natural")


def _words(text: str) -> list[str]:
    return _WORD.findall(fold(text[:80]))


def _meaning(word: str) -> tuple[int, Landscape] | None:
    singulars = word, word.removesuffix("s"), word.removesuffix("x"), word.removesuffix("es")
    return next(filter(None, map(_LANDSCAPES.get, singulars)), None)


@lru_cache(maxsize=1024)
def landscape_of(text: str) -> Landscape | None:
    """That of the first telling word, as in "Forêt dense", "plaine marécageuse" or "dark_forest_2"."""
    meanings = [meaning for word in _words(text) if (meaning := _meaning(word))]
    return min(meanings, key=lambda meaning: meaning[0])[1] if meanings else None


def first_landscape(texts: Iterable[object]) -> Landscape | None:
    found = (landscape_of(text) for text in texts if isinstance(text, str))
    return min(filter(None, found), key="plain".__eq__, default=None)


def is_known_terrain(text: str) -> bool:
    """Not so for "Baie des Sables", whose writer may well mean water."""
    words = _words(text)
    may_be_water = "sea" in map(GROUNDS.get, words) or any(map(_MAYBE_WATER.match, words))
    is_land = landscape_of(text) or "land" in map(GROUNDS.get, words[:1]) or text == "."
    return bool(written_ground(text) or (is_land and not may_be_water))


def written_ground(text: str) -> str | None:
    words = fold(text[:80])
    return GROUNDS.get(words) or next(
        (ground for ground, form in _WRITTEN.items() if form.fullmatch(words)), None
    )


def _is_common(text: str) -> bool:
    """Whether it is all words for terrain."""
    return all(word in GROUNDS or _meaning(word) or _QUALIFIER.fullmatch(word) for word in _words(text))


def _is_name(text: str) -> bool:
    """Whether a terrain is a name too, as are "Mer du Nord" and "Black Forest", but not "Forêt dense"."""
    words = _WORD.findall(text)
    is_proper = any(word.istitle() and not _is_common(word) for word in words)
    return (
        is_proper and any(map(str.istitle, words[1:])) and bool(landscape_of(text) or is_known_terrain(text))
    )


@lru_cache(maxsize=1024)
def terrain_and_name(text: str) -> tuple[str, str | None]:
    """From a grid's cell, such as "forêt (Brocéliande)", "Port-Royal : ville" or "Mer du Nord"."""
    parts = [part for part in _APART.split(text[:200]) if part]
    if len(parts) < 2:
        return text, _SIGNS.sub("", text) if _is_name(text) else None
    terrain, name = parts[:2]
    is_plainer = _is_common(name) or name.islower() or not is_known_terrain(terrain)
    # "Mer du Nord (glace)" stays sea, but "Eau Vive (ville)" is a town.
    would_drain = written_ground(text) == "sea" != written_ground(name) and landscape_of(name) != "town"
    if is_known_terrain(name) and is_plainer and not (_is_common(terrain) or would_drain):
        terrain, name = name, terrain
    is_sign = len(terrain) <= 3 or terrain.islower()  # perhaps a legend's
    is_remark = _is_common(name) or (name.islower() and ":" not in text)  # "mer (profonde)"
    if is_remark or not (is_sign or is_known_terrain(terrain)):
        return text, terrain if _is_name(terrain) else None
    return terrain, name


def marks(ground: str | None, landscape: Landscape | None, layout: str) -> Json:
    """The fields of a cell that has this ground and this landscape."""
    if ground == "sea":
        return {"sea": True}
    terrain = ground if layout == "square" and ground != "land" else None
    return {"terrain": terrain, "landscape": "town" if ground == "urban" else landscape}


def marks_of_properties(properties: Json) -> Json:
    """The same for a cell of HexJSON or GeoJSON."""
    said = {key.lower(): value for key, value in properties.items() if isinstance(value, str)}
    if any(GROUNDS.get(fold(said.get(key, "")[:40])) == "sea" for key in ("type", "terrain")):
        return {"sea": True}
    return {"landscape": first_landscape(map(said.get, _TERRAIN_KEYS))}
