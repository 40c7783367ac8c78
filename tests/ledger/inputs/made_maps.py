"""Whole maps in each format, whose cells and borders can be counted by hand."""

import base64
import json
import struct
import zlib


def hexjson(columns, rows, layout="odd-r"):
    hexes = {
        f"E{q:02}{r:02}": {"n": f"Vale {q} and Hill {r}", "q": q - 3, "r": r - 5, "colour": "#abc"}
        for q in range(columns)
        for r in range(rows)
    }
    return json.dumps({"layout": layout, "hexes": hexes})


def tmx(columns, rows, kind):
    tiles = base64.b64encode(zlib.compress(struct.pack("<I", 1) * columns * rows)).decode()
    data = f'<data encoding="base64" compression="zlib">{tiles}</data>'
    return f'<map {kind}><layer name="Ground" width="{columns}" height="{rows}">{data}</layer></map>'


def geojson(rings):
    features = [
        {
            "type": "Feature",
            "properties": {"nom": name},
            "geometry": {"type": "Polygon", "coordinates": [[*ring, ring[0]]]},
        }
        for name, ring in rings.items()
    ]
    return json.dumps({"type": "FeatureCollection", "features": features})


def squares(columns, rows):
    return geojson(
        {
            f"Pays {x}-{y}": [(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)]
            for x in range(columns)
            for y in range(rows)
        }
    )


def horseshoe():
    """A region whose middle lies in its neighbour."""
    return geojson(
        {
            "Côte": [(0, 0), (9, 0), (9, 9), (8, 9), (8, 1), (1, 1), (1, 9), (0, 9)],
            "Baie": [(1, 1), (8, 1), (8, 9), (1, 9)],
        }
    )
