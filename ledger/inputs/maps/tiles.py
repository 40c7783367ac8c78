"""The tiles of a Tiled layer, however its data is encoded."""

import base64
import json
import sys
from array import array
from collections.abc import Iterator
from itertools import compress, count
from typing import Any

from ledger import limits
from ledger.core.model import Json
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.inputs.documents import inflate, whole
from ledger.inputs.maps.board import check_count
from ledger.inputs.maps.grids import Position

_WITHOUT_FLIPS = 0x0FFFFFFF


def tables_in(holder: Json, key: str) -> list[Json]:
    items = holder.get(key) or []
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise Refusal(_("“{key}” must be a list, between square brackets.", key=key))
    return items


def number_in(holder: Json, key: str, default: object = None) -> int:
    if (value := whole(holder.get(key, default))) is None:
        raise Refusal(_("“{key}” must be a whole number, without quotes.", key=key))
    return value


class TileReader:
    """Reads the layers of one map, which share one allowance for decompression."""

    def __init__(self, tiled: Json) -> None:
        self._size = {key: tiled.get(key) for key in ("width", "height")}
        self._is_infinite = tiled.get("infinite") in (True, "1")
        self._room = limits.MAP_BYTES

    def tiles(self, layer: Json) -> dict[Position, int]:
        """Each tile's id, by (x, y) with y down."""
        found: dict[Position, int] = {}
        parts = tables_in(layer, "chunks") if "chunks" in layer else [self._size | layer | {"x": 0, "y": 0}]
        for part in parts:
            for position, tile in self._placed(part, layer):
                found[position] = tile
                check_count(len(found))
        return found

    def _placed(self, part: Json, layer: Json) -> Iterator[tuple[Position, int]]:
        left, top, width, height = (number_in(part, key) for key in ("x", "y", "width", "height"))
        ids = self._ids(part.get("data", []), layer)
        if not ids and "chunks" not in layer and self._is_infinite:  # an empty layer has no chunk
            return
        if width < 0 or len(ids) != width * height:
            message = _(
                "The layer “{layer}” has {count} tiles, but its size is {width} × {height}.",
                layer=layer.get("name", ""),
                count=len(ids),
                width=width,
                height=height,
            )
            raise Refusal(message)
        for index in compress(count(), ids):
            if tile := ids[index] & _WITHOUT_FLIPS:
                yield (left + index % width, top + index // width), tile

    def _ids(self, data: Any, layer: Json) -> "array[int]":
        try:
            if isinstance(data, list):
                return array("I", (int(tile) if isinstance(tile, str) else tile for tile in data))
            if layer.get("encoding") == "base64":
                return self._unpacked(base64.b64decode("".join(data.split()), validate=True), layer)
            if "[" not in data:
                return array("I", json.loads("[" + data.strip().rstrip(",") + "]"))
        except (ValueError, TypeError, OverflowError, AttributeError, RecursionError):
            pass
        raise Refusal(_("The tile data of the layer “{layer}” is damaged.", layer=layer.get("name", "")))

    def _unpacked(self, packed: bytes, layer: Json) -> "array[int]":
        if compression := layer.get("compression"):
            if compression not in ("zlib", "gzip"):
                message = _(
                    "Tiles compressed with {method} can't be read. In Tiled's map properties, "
                    "set the tile layer format to CSV, zlib or gzip.",
                    method=compression,
                )
                raise Refusal(message)
            packed = inflate(packed, self._room)
            self._room -= len(packed)
        ids = array("I", packed)
        if sys.byteorder == "big":
            ids.byteswap()
        return ids
