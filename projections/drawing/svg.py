"""A picture as SVG."""

import re
from collections.abc import Callable
from functools import lru_cache
from html import escape

from projections.drawing.shapes import INKS, Area, Disc, Line, Link, Picture, Point, Ring, Shape, Text

Linker = Callable[[Link], str]

_MOST_KEPT = 20_000  # one moment of a map has nearly all the shapes of the one before
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def svg(picture: Picture, label: str | None = None) -> str:
    """With no label it is only decoration."""
    return "".join(svg_pieces(picture, label, None))


def svg_pieces(picture: Picture, label: str | None, link: Linker | None) -> list[str]:
    """The opening tag, each shape, and the closing tag. With `link`, what has a page leads there."""
    width, height = _short(picture.width), _short(picture.height)
    role = f'role="group" aria-label="{xml_text(label)}"' if label else 'aria-hidden="true"'
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
        f'width="{width}" height="{height}" {role} font-family="system-ui, Arial, sans-serif" '
        'text-anchor="middle" fill-rule="evenodd" stroke-linejoin="round" stroke-linecap="round">'
    )
    return [opening, *(_element(shape, link) for shape in picture.shapes), "</svg>"]


def xml_text(text: str) -> str:
    return escape(_NOT_IN_XML.sub("", text))


def _element(shape: Shape, link: Linker | None) -> str:
    if isinstance(shape, Area):
        path = "".join(f"M{_points(ring)}Z" for ring in shape.rings if ring)
        return f'<path d="{path}"{_paint(shape.fill, shape.stroke, shape.width)}/>'
    if isinstance(shape, Line):
        return f'<path d="M{_points(shape.points)}"{_paint(None, shape.stroke, shape.width)}/>'
    if isinstance(shape, Text):
        return _text(shape)
    x, y = map(_short, shape.at)
    if isinstance(shape, Disc):
        paint = _paint(shape.fill, shape.stroke, shape.width)
        return f'<circle cx="{x}" cy="{y}" r="{_short(shape.radius)}"{paint}/>'
    inside = f"<title>{xml_text(shape.title)}</title>" if shape.title else ""
    inside += "".join(_element(part, link) for part in shape.shapes)
    if link and shape.link:
        # The legend has the same links, so the keyboard need not pass through every cell.
        inside = f'<a href="{xml_text(link(shape.link))}" tabindex="-1">{inside}</a>'
    moved = (shape.at, shape.scale) != ((0, 0), 1)
    transform = f' transform="translate({x} {y}) scale({shape.scale:.6g})"' if moved else ""
    return f"<g{transform}>{inside}</g>"


@lru_cache(_MOST_KEPT)
def _text(shape: Text) -> str:
    style = ' font-weight="bold"' * shape.bold + ' text-anchor="start"' * (not shape.centred)
    style += ' paint-order="stroke"' * bool(shape.halo) + _paint(shape.fill, shape.halo, shape.size / 4)
    baseline, size = _short(shape.at[1] + 0.35 * shape.size), _short(shape.size)
    x = _short(shape.at[0])
    return f'<text x="{x}" y="{baseline}" font-size="{size}"{style}>{xml_text(shape.text)}</text>'


@lru_cache(_MOST_KEPT)
def _paint(fill: str | None, stroke: str | None, width: float) -> str:
    paint = f' fill="{INKS.get(fill, fill) if fill else "none"}"'
    if stroke:
        paint += f' stroke="{INKS.get(stroke, stroke)}" stroke-width="{_short(width)}"'
    themed = [f"{role}-{ink}" for role, ink in (("fill", fill), ("stroke", stroke)) if ink in INKS]
    return f'{paint} class="{" ".join(themed)}"' if themed else paint


def _points(ring: Ring) -> str:
    return _written(tuple(ring))


@lru_cache(_MOST_KEPT)
def _written(ring: tuple[Point, ...]) -> str:
    return " ".join(f"{_short(x)},{_short(y)}" for x, y in ring)


def _short(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")
