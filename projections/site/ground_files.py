"""The files of a map that no order changes. Each is named by its content, so a browser keeps it for good."""

import json
from hashlib import sha256

from ledger.core.picture import MEDIA_TYPE
from projections.database.reader import Reader
from projections.drawing.cartographer import cartographer
from projections.drawing.shapes import Ground, Picture, Spot
from projections.drawing.svg import path, svg
from projections.site.page import File, Missing


def files_of(ground: Ground) -> dict[str, File]:
    """By name: its terrain, its names, and its spots, as a script since a page on a disk loads no data."""
    if File not in ground.kept:
        terrain, names = (
            svg(Picture(ground.width, ground.height, [*part])) for part in (ground.terrain, ground.names)
        )
        spots = f"document.currentScript.spots = {listed(ground.spots)};\n"
        parts = (
            (terrain, "svg", "image/svg+xml"),
            (names, "svg", "image/svg+xml"),
            (spots, "js", "text/javascript"),
        )
        ground.kept[File] = {
            f"{ground.since}-{sha256(text.encode()).hexdigest()[:16]}.{ending}": File(
                text.encode(), media_type, True
            )
            for text, ending, media_type in parts
        }
    files: dict[str, File] = ground.kept[File]
    return files


def listed(spots: dict[str, Spot]) -> str:
    """As map.js reads them."""
    rows = [(name, spot.title, *map(round, spot.at), path(spot.rings)) for name, spot in spots.items()]
    return json.dumps(rows, separators=(",", ":"))


def backdrop_name(digest: str) -> str:
    return f"{digest[:16]}.jpg"


def ground_file(reader: Reader, name: str) -> File:
    if reader.picture and name == backdrop_name(reader.picture.digest):
        return File(reader.picture_bytes(), MEDIA_TYPE, True)
    since = name.partition("-")[0][:12]
    ground = cartographer(reader).ground(int(since)) if since.isascii() and since.isdigit() else None
    if not ground or name not in files_of(ground):
        raise Missing("")
    return files_of(ground)[name]
