"""Tiled's XML files, restated as its JSON ones so that one reader serves both."""

from xml.etree.ElementTree import Element

from ledger.core.model import Json
from ledger.inputs.documents import parse_xml


def as_json(text: str) -> Json | None:
    """A map or a tileset; None for any other XML."""
    root = parse_xml(text)
    if root.tag == "tileset":
        return _tileset(root)
    if root.tag != "map":
        return None
    tilesets = list(map(_tileset, root.findall("tileset")))
    return {"orientation": None, **root.attrib, "layers": _layers(root), "tilesets": tilesets}


def _layers(parent: Element) -> list[Json]:
    return [
        _tile_layer(child) if child.tag == "layer" else {"type": "group", "layers": _layers(child)}
        for child in parent
        if child.tag in ("layer", "group")
    ]


def _tile_layer(layer: Element) -> Json:
    fields = {**_described(layer), "type": "tilelayer"}
    if (data := layer.find("data")) is None:
        return fields
    encoding = data.get("encoding")
    if chunks := data.findall("chunk"):
        return (
            fields
            | data.attrib
            | {"chunks": [{**part.attrib, "data": _tiles(part, encoding)} for part in chunks]}
        )
    return fields | data.attrib | {"data": _tiles(data, encoding)}


def _tiles(holder: Element, encoding: str | None) -> str | list[str]:
    return (holder.text or "") if encoding else [tile.get("gid", "0") for tile in holder.findall("tile")]


def _tileset(tileset: Element) -> Json:
    return {**tileset.attrib, "tiles": list(map(_described, tileset.findall("tile")))}


def _described(element: Element) -> Json:
    return {**element.attrib, "properties": [item.attrib for item in element.findall("properties/property")]}
