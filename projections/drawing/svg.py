"""A picture as SVG."""

import re
from base64 import urlsafe_b64encode
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import sha256
from html import escape
from itertools import groupby, pairwise

from projections.drawing.shapes import (
    INKS,
    Area,
    Backdrop,
    Disc,
    Group,
    Line,
    Link,
    Picture,
    Ring,
    Shape,
    Stamps,
    Symbol,
    Text,
    groups_in,
)

STYLE = (
    'font-family="system-ui, Arial, sans-serif" font-weight="bold" text-anchor="middle" fill="none" '
    'fill-rule="evenodd" stroke-linejoin="round" stroke-linecap="round"'
)
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass
class Pen:
    """Writes shapes, and gathers the definitions that they use."""

    backdrop: str = ""  # its address
    link: Callable[[Link], str] | None = None  # in a page: what has one of its own leads there
    numbers: Mapping[str, int] = field(default_factory=dict)  # of the spots, as the page's script has them
    definitions: dict[str, str] = field(default_factory=dict)

    def write(self, shapes: Iterable[Shape]) -> str:
        return "".join(map(self._element, shapes))

    def define(self, symbol: Symbol) -> str:
        name, definitions = _defined(symbol)
        self.definitions |= definitions
        return name

    def _element(self, shape: Shape) -> str:
        match shape:
            case Group():
                return self._group(shape)
            case Text():
                return _text(shape)
            case Area(rings, fill, stroke, width, hatched):
                paint = _paint(self._bands(fill) if hatched else fill, stroke, width)
                return f'<path d="{path(rings)}"{paint}/>'
            case Line(points, stroke, width):
                return f'<path d="{_steps(points)}"{_paint(None, stroke, width)}/>'
            case Disc((x, y), radius, fill, stroke, width):
                paint = _paint(fill, stroke, width)
                return f'<circle cx="{_short(x)}" cy="{_short(y)}" r="{_short(radius)}"{paint}/>'
            case Stamps(symbol, [(x, y)], scale):
                return f'<use href="#{self.define(symbol)}"{_transform(x, y, scale)}/>'
            case Stamps(symbol, points, scale):  # a marker stands on each corner of a path that isn't drawn
                style = f"marker:url(#{self.define(symbol)}m)" + f";stroke-width:{scale:g}" * (scale != 1)
                return f'<path d="{_steps(sorted(points))}" style="{style}"/>' if points else ""
            case Backdrop((left, top, right, bottom)):
                return image(
                    self.backdrop, right - left, bottom - top, f' x="{_short(left)}" y="{_short(top)}"'
                )

    def _group(self, group: Group) -> str:
        marks = _transform(*group.at, group.scale) + f' class="{group.seen_from}"' * bool(group.seen_from)
        if numbers := sorted(self.numbers[spot] for spot in group.spots if spot in self.numbers):
            marks += f' data-on="{_runs(numbers)}"'
        if self.link and group.link:
            marks += f' data-link="{xml_text(self.link(group.link))}"'
        title = f"<title>{xml_text(group.title)}</title>" if group.title else ""
        return f"<g{marks}>{title}{self.write(group.shapes)}</g>"

    def _bands(self, colour: str | None) -> str:
        paint = _paint(colour, None, 0)
        name = _name_of(paint)
        self.definitions[name] = (
            f'<pattern id="{name}" width="10" height="10" patternUnits="userSpaceOnUse" '
            f'patternTransform="rotate(45)"><path d="M0 0h3v10h-3z"{paint}/></pattern>'
        )
        return f"url(#{name})"


def svg(picture: Picture, label: str = "", backdrop: str = "") -> str:
    """A file that stands alone."""
    pen = Pen(backdrop)
    inside = pen.write(picture.layers())
    width, height = _short(picture.width), _short(picture.height)
    role = f' role="group" aria-label="{xml_text(label)}"' if label else ""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        f'height="{height}"{role} {STYLE}><defs>{"".join(pen.definitions.values())}</defs>{inside}</svg>'
    )


def tooltips(picture: Picture) -> list[Shape]:
    """For a file, which has no script: each of the ground's spots says what is on it."""
    about = defaultdict[str, list[str]](list)
    for group in groups_in(picture.layers()):
        for name in group.spots if group.title else ():
            about[name].append(group.title or "")
    return [
        Group([Area(spot.rings, "#00000000")], " · ".join([spot.title, *about[name]]))
        for name, spot in (picture.ground.spots.items() if picture.ground else ())
    ]


def image(address: str, width: float, height: float, more: str = "") -> str:
    size = f'width="{_short(width)}" height="{_short(height)}"'
    return f'<image href="{xml_text(address)}" {size} preserveAspectRatio="none"{more}/>'


def path(rings: Iterable[Ring]) -> str:
    return "".join(f"{_steps(ring)}z" for ring in rings if ring)


def _runs(numbers: list[int]) -> str:
    """As in "3 7-12"."""
    runs = (
        [number for _k, number in run]
        for _gap, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    )
    return " ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def xml_text(text: str) -> str:
    return escape(_NOT_IN_XML.sub("", text))


@lru_cache(4_000)
def _defined(symbol: Symbol) -> tuple[str, dict[str, str]]:
    pen = Pen()
    name = _name_of(inside := pen.write(symbol.shapes))
    marker = f'<marker id="{name}m" overflow="visible"><g id="{name}">{inside}</g></marker>'
    return name, pen.definitions | {name: marker}


def _name_of(markup: str) -> str:
    """By its content, so that it is the same at every moment and in every map of a page."""
    return "s" + urlsafe_b64encode(sha256(markup.encode()).digest())[:6].decode()


def _text(shape: Text) -> str:
    style = ' font-weight="400"' * (not shape.bold) + ' text-anchor="start"' * (not shape.centred)
    style += ' paint-order="stroke"' * bool(shape.halo) + _paint(shape.fill, shape.halo, shape.size / 4)
    baseline, size = _short(shape.at[1] + 0.35 * shape.size), f"{shape.size:.3g}"
    across = f' x="{_short(shape.at[0])}"' if shape.at[0] else ""
    return f'<text{across} y="{baseline}" font-size="{size}"{style}>{xml_text(shape.text)}</text>'


@lru_cache(4_000)
def _paint(fill: str | None, stroke: str | None, width: float) -> str:
    paint = _colour("fill", fill) if fill else ""
    return f'{paint}{_colour("stroke", stroke)} stroke-width="{width:.2g}"' if stroke else paint


def _colour(role: str, ink: str) -> str:
    colour = INKS.get(ink, ink)
    if colour[0] == "#" and colour[7:]:
        return f' {role}="{colour[:7]}" {role}-opacity="{int(colour[7:], 16) / 255:.2g}"'
    return f' {role}="{colour}"'


def _transform(x: float, y: float, scale: float) -> str:
    steps = f"translate({_short(x)} {_short(y)})" * bool(x or y) + f"scale({scale:.4g})" * (scale != 1)
    return f' transform="{steps}"' if steps else ""


def _steps(points: Ring) -> str:
    """Each point from the one before, which is shorter. They are rounded first, so that no error adds up."""
    tenths = [(round(10 * x), round(10 * y)) for x, y in points]
    steps, last = [f"M{tenths[0][0] / 10:.8g} {tenths[0][1] / 10:.8g}"], ""
    for (left, top), (x, y) in pairwise(tenths):
        across, down = f"{(x - left) / 10:.8g}", f"{(y - top) / 10:.8g}"
        verb, step = ("v", down) if x == left else ("h", across) if y == top else ("l", f"{across} {down}")
        steps.append(f" {step}" if verb == last else verb + step)
        last = verb
    return "".join(steps).replace(" -", "-")


def _short(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")
