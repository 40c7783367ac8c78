"""Using the map in a browser, and looking at its labels."""

import shapely

from projections.drawing.lettering import bounds_round
from projections.drawing.shapes import Group, Stamps, Text


def tap_spot(page, name, within=""):
    """As a finger would, or a mouse where there is no touch screen."""
    board = page.locator(f"{within} .map").first
    board.scroll_into_view_if_needed()
    at = board.evaluate(
        """async (map, name) => {
          await map.ready;
          map.lookAt([name]);
          map.sheet.scrollIntoView({ block: "center" });
          return { ...map.pointOf(name).toJSON(), touch: navigator.maxTouchPoints > 0 };
        }""",
        name,
    )
    (page.touchscreen.tap if at["touch"] else page.mouse.click)(at["x"], at["y"])


def about(page, name):
    """What the map says of a spot, once it is tapped."""
    tap_spot(page, name)
    return page.locator(".map .about")


def labels(shapes, distance, x=0, y=0, scale=1):
    """Each text that is seen from there, with its box."""
    for shape in shapes:
        if isinstance(shape, Text):
            left, top, right, bottom = bounds_round([shape])
            shift, ink = 0 if shape.centred else (right - left) / 2, 0.2 * shape.size  # less the leading
            edges = left + shift, top + ink, right + shift, bottom - ink
            yield shape.text, shapely.box(*((x, y)[k % 2] + scale * edge for k, edge in enumerate(edges)))
        elif isinstance(shape, Group) and shape.seen_from in (None, distance):
            at = x + scale * shape.at[0], y + scale * shape.at[1]
            yield from labels(shape.shapes, distance, *at, scale * shape.scale)
        elif isinstance(shape, Stamps):
            groups = [Group(shape.symbol.shapes, at=at, scale=shape.scale) for at in shape.points]
            yield from labels(groups, distance, x, y, scale)


def collisions(picture, distance):
    texts, boxes = zip(*labels(picture.layers(), distance), strict=True)
    pairs = zip(*shapely.STRtree(boxes).query(boxes, "intersects"), strict=True)
    return [(texts[a], texts[b]) for a, b in pairs if a < b and boxes[a].intersection(boxes[b]).area > 0.01]
