"""Telling a map file's format, and reading it."""

import zlib
from pathlib import Path

from ledger import limits
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.inputs.documents import parse_json
from ledger.inputs.maps.board import Board
from ledger.inputs.maps.hexjson import read_hexjson
from ledger.inputs.text import decode, read_bytes


def read_map(path: Path) -> Board:
    """The format is told by the content, whatever the file's name."""
    data = read_bytes(path, limits.MAP_BYTES)
    try:
        if data.startswith(b"\x1f\x8b"):
            data = inflate(data, limits.MAP_BYTES)
        return _board(decode(data), path.parent)
    except Refusal as refusal:
        raise refusal.at(str(path), refusal.line) from None


def inflate(data: bytes, room: int) -> bytes:
    """Undo zlib or gzip, without ever holding more than `room` bytes."""
    stream = zlib.decompressobj(wbits=zlib.MAX_WBITS | 32)
    try:
        inflated = stream.decompress(data, room + 1)
    except zlib.error:
        inflated = b""
    if len(inflated) > room:
        raise Refusal(
            _("Once decompressed, this is over the limit of {size} MB.", size=limits.MAP_BYTES // 2**20)
        )
    if not stream.eof:
        raise Refusal(_("The compressed data is damaged or cut short."))
    return inflated


def _board(text: str, folder: Path) -> Board:
    from ledger.inputs.maps.tiled import read_tiled

    first = text.lstrip()[:1]
    if first == "<":
        from ledger.inputs.maps.tmx import as_json

        data = as_json(text)
    else:
        data = parse_json(text) if first == "[" or "{" in text[:1000] else None
    if isinstance(data, dict):
        if "hexes" in data:
            return read_hexjson(data)
        if "layers" in data and "orientation" in data:
            return read_tiled(data, folder)
        if "features" in data or data.get("type") == "Feature":
            from ledger.inputs.maps.geojson import read_geojson

            return read_geojson(data)
    raise Refusal(_("This is not a map in a known format: HexJSON, Tiled (TMX or JSON) or GeoJSON."))
