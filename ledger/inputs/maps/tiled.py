"""Tiled maps: the first tile layer gives the cells; tilesets and named layers give their terrain."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ledger import limits
from ledger.core.model import Json
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.inputs.documents import choice_in, parse_json
from ledger.inputs.maps.board import Board, Cell, Landscape, check_cells
from ledger.inputs.maps.grids import Position, grid_name, grid_neighbours
from ledger.inputs.maps.grounds import GROUNDS, first_landscape, marks
from ledger.inputs.maps.tiles import TileReader, number_in, tables_in
from ledger.inputs.maps.tmx import as_json
from ledger.inputs.sheets.notices import notice
from ledger.inputs.text import may_read, read_text
from ledger.names import fold

_MOST_TILESETS = 50


class _Terrain(NamedTuple):
    ground: str | None = None
    landscape: Landscape | None = None


def read_tiled(data: Json, folder: Path) -> Board:
    first, *others = list(_tile_layers(data)) or [{}]
    if not first:
        raise Refusal(_("This Tiled map has no tile layer."))
    reader = TileReader(data)
    tiles = reader.tiles(first)
    check_cells((), len(tiles))
    by_tile = _tile_terrains(data, folder)
    grounds: dict[Position, str] = {}
    landscapes: dict[Position, Landscape] = {}
    for layer in (first, *others):
        named = _terrain(layer)
        if layer is first:  # it holds every cell, whatever it is called
            named = _Terrain(None, None if named.ground else named.landscape)
        if any(named) or by_tile:
            for position, tile in (tiles if layer is first else reader.tiles(layer)).items():
                own = by_tile.get(tile, _Terrain())
                ground = min(filter(None, (named.ground, own.ground)), key="land".__eq__, default=None)
                if ground and (ground != "land" or grounds.get(position) == "sea"):
                    grounds[position] = ground
                if landscape := own.landscape or named.landscape:
                    landscapes[position] = landscape

    layout, places = _places(data, list(tiles))
    # A finite map keeps the editor's columns and rows, even when the first ones are empty.
    corner = [(0, 0)] if "chunks" not in first and data["orientation"] != "staggered" else []
    left, top = map(min, zip(*places, *corner, strict=True))
    names = [grid_name(x - left, y - top) for x, y in places]
    if layout != "square":
        left = top = 0  # moving a hexagon would change which rows are shifted
    positions = {name: (x - left, top - y) for name, (x, y) in zip(names, places, strict=True)}
    neighbours = grid_neighbours(layout, positions)
    cells = {
        name: Cell(
            neighbours=neighbours[name],
            at=positions[name],
            **marks(grounds.get(tile), landscapes.get(tile), layout),
        )
        for name, tile in zip(names, tiles, strict=True)
    }
    return Board.model_validate({"layout": layout, "cells": cells})


def _tile_layers(holder: Json) -> Iterator[Json]:
    for layer in tables_in(holder, "layers"):
        if layer.get("type") == "group":
            yield from _tile_layers(layer)
        elif layer.get("type") == "tilelayer":
            yield layer


def _places(data: Json, tiles: list[Position]) -> tuple[str, list[Position]]:
    """The board's layout, and where each tile stands in it, still with y down."""
    orientation = choice_in(data, "orientation", ("orthogonal", "hexagonal", "isometric", "staggered"))
    if orientation in ("orthogonal", "isometric"):
        return "square", tiles
    by_rows = choice_in(data, "staggeraxis", ("x", "y")) == "y"
    odd = choice_in(data, "staggerindex", ("odd", "even")) == "odd"
    if orientation == "hexagonal":
        # Tiled shifts columns down, which is to shift the other ones up.
        return ("odd" if odd == by_rows else "even") + ("-r" if by_rows else "-q"), tiles
    # Staggered diamonds are a square grid, turned by an eighth.
    centres = [(2 * x + (y % 2 == odd), y) if by_rows else (x, 2 * y + (x % 2 == odd)) for x, y in tiles]
    return "square", [((y + x) // 2, (y - x) // 2) for x, y in centres]


def _tile_terrains(data: Json, folder: Path) -> dict[int, _Terrain]:
    terrains = {}
    tilesets = tables_in(data, "tilesets")
    if sum("source" in tileset for tileset in tilesets) > _MOST_TILESETS:
        raise Refusal(
            _("This map has more than {limit} tileset files. Embed or remove some.", limit=_MOST_TILESETS)
        )
    for tileset in tilesets:
        first = number_in(tileset, "firstgid", 1)
        source = tileset.get("source")
        # os.path, unlike Path, answers "no" for a name that is too long or can't be spelled.
        if isinstance(source, str) and may_read(folder / source) and os.path.isfile(folder / source):  # noqa: PTH113
            tileset = _external_tileset(folder / source)
        elif isinstance(source, str):
            notice(
                Path(source), _("this tileset is not beside the map, so its tiles don't tell sea from land.")
            )
        if isinstance(tileset.get("tiles"), list):
            for tile in tables_in(tileset, "tiles"):
                if any(terrain := _terrain(tile)):
                    terrains[first + number_in(tile, "id")] = terrain
    return terrains


def _external_tileset(path: Path) -> Json:
    text = read_text(path, limits.MAP_BYTES)
    try:
        tileset = as_json(text) if text.lstrip().startswith("<") else parse_json(text)
    except Refusal as refusal:
        raise refusal.at(str(path), refusal.line) from None
    return tileset if isinstance(tileset, dict) else {}


def _terrain(described: Json) -> _Terrain:
    """What a tile or a layer says of itself: by its class, its name, a flag, or a property's value."""
    words: list[Any] = [described.get(key) for key in ("class", "type", "name")]
    properties = described.get("properties")
    for item in tables_in(described, "properties") if isinstance(properties, list) else ():
        words.append(item.get("name") if item.get("value") in (True, "true", "1") else item.get("value"))
    found = (GROUNDS.get(fold(word[:40])) for word in words if isinstance(word, str))
    # Land is the vaguest: a tile of land that is also a town is a town.
    return _Terrain(min(filter(None, found), key="land".__eq__, default=None), first_landscape(words))
