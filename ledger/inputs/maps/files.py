"""Telling a map file's format, and reading it."""

import re
from pathlib import Path
from typing import NamedTuple

from ledger import limits
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.inputs.documents import inflate, parse_json
from ledger.inputs.maps.board import Board
from ledger.inputs.maps.hexjson import read_hexjson
from ledger.inputs.maps.spreadsheet import read_drawn
from ledger.inputs.sheets.files import grids_in, is_workbook
from ledger.inputs.text import decode, read_bytes

_PICTURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8|BM....\0\0|RIFF....WEBP|II\*\0|MM\0\*|%PDF|8BPS|gimp xcf|....ftyp", re.S
)
_AZGAAR_SAVE = re.compile(rb"(\xef\xbb\xbf)?[0-9]+\.[0-9.]+\|[^|\n]*\|[0-9]{4}-")


class MapFile(NamedTuple):
    board: Board
    states: dict[str, list[str]]  # each state's cells, on a map that gives them


def read_map(path: Path, *, squares: bool = False) -> Board:
    """A spreadsheet's grid is hexagonal, unless the game asks for `squares`."""
    return read_map_file(path, squares=squares).board


def read_map_file(path: Path, *, squares: bool = False) -> MapFile:
    """The format is told by the content, whatever the file's name."""
    data = read_bytes(path, limits.MAP_BYTES)
    try:
        if data.startswith(b"\x1f\x8b"):
            data = inflate(data, limits.MAP_BYTES)
        return _map_in(data, path, squares)
    except Refusal as refusal:
        raise refusal.at(str(path), refusal.line) from None


def _map_in(data: bytes, path: Path, squares: bool) -> MapFile:
    text = "" if is_workbook(data) or _PICTURE.match(data) else decode(data)
    _check_not_foreign(data, text[:2000])
    if re.match(r"\s*(<|\[(?![^\W\d]))", text) or "{" in text[:1000]:
        if found := _document(text, path.parent):
            return found
    elif board := read_drawn(grids_in(data, str(path), bool), squares=squares):
        return MapFile(board, {})
    raise Refusal(
        _(
            "This is not a map in a known format: a spreadsheet's grid with a terrain in each cell, "
            "HexJSON, Tiled (TMX or JSON) or GeoJSON."
        )
    )


def _check_not_foreign(data: bytes, start: str) -> None:
    if _PICTURE.match(data) or re.search(r"<svg\b", start):
        message = _(
            "This is a picture, not a map in a known format. Use a grid: in a spreadsheet, "
            "write land or sea in each cell and give that file, or give a size such as 14x10 "
            "for a blank one. A PNG or a JPEG can then lie under the cells, as your drawing of the map."
        )
    elif _AZGAAR_SAVE.match(data):
        message = _(
            "This is a save of Azgaar's Fantasy Map Generator (.map). Open it there, "
            "choose Export, then GeoJSON, then “cells”, and give that file."
        )
    elif re.search(r"<map\b[^>]*hexOrientation", start):
        message = _(
            "This is a Worldographer map (.wxx), which can't be read. Export it as a picture for the "
            "players, and give a grid instead: a spreadsheet with land or sea in each cell."
        )
    else:
        return
    raise Refusal(message)


def _document(text: str, folder: Path) -> MapFile | None:
    from ledger.inputs.maps.tiled import read_tiled
    from ledger.inputs.maps.tmx import as_json

    data = as_json(text) if text.lstrip().startswith("<") else parse_json(text)
    if not isinstance(data, dict):
        return None
    if "hexes" in data:
        return MapFile(read_hexjson(data), {})
    if "layers" in data and "orientation" in data:
        return MapFile(read_tiled(data, folder), {})
    if "features" in data or data.get("type") == "Feature":
        from ledger.inputs.maps.geojson import read_with_states

        return MapFile(*read_with_states(data))
    return None
