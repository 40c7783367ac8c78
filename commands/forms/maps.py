"""A player's own map in a page, with the spots that they can tap."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from statistics import median

from markupsafe import Markup

from ledger.i18n import _
from ledger.options.offers import Place
from projections.drawing.shapes import SWATCH, Group, Picture, Ring, Shape, Text, box
from projections.drawing.svg import svg, xml_text
from projections.own_map import OwnMap

_THUMB = 32  # pixels: a tap beside a spot also picks it
_WIDEST = 2400
_LEGIBLE = 10  # pixels, for a label


class TappableMap:
    def __init__(self, own: OwnMap) -> None:
        self._own = own
        self.width = round(own.picture.width)

    @cached_property
    def legend(self) -> list[tuple[Markup, str]]:
        return [
            (Markup(svg(Picture(SWATCH, SWATCH, list(key.sample)))), key.label)
            for key in self._own.picture.legend
        ]

    @cached_property
    def width_to_read(self) -> int:
        """The width in pixels at which a usual label is legible."""
        sizes = list(_label_sizes(self._own.picture.shapes))
        return round(self.width * _LEGIBLE / median(sizes)) if sizes else 0

    def has(self, spots: Iterable[str]) -> bool:
        return any(spot in self._own.spots for spot in spots)

    def width_to_tap(self, spots: Iterable[str]) -> int:
        """The width in pixels at which a usual one of these spots fits a thumb."""
        rings = [self._own.spots[spot] for spot in spots if spot in self._own.spots]
        sizes = [max(max(axis) - min(axis) for axis in zip(*ring, strict=True)) for ring in rings]
        return min(round(self.width * _THUMB / max(median(sizes), 1)), _WIDEST) if sizes else 0

    def drawn(
        self, ringed: Iterable[str], pickable: Iterable[str], place: Place | None, tappable: Iterable[str]
    ) -> Markup:
        """The map as SVG, with its spots. A tappable one isn't marked until it is tapped."""
        over = (
            self._spots([self._own.home or ""], "home")
            + self._spots(ringed, "ringed")
            + self._spots(tappable, "tappable")
            + (self._plane(place) if place else "")
        )
        return Markup(f"{self._unclosed}{over}{self._spots(pickable, 'pickable')}</svg>")

    @cached_property
    def _unclosed(self) -> str:
        return svg(self._own.picture, _("Your map")).removesuffix("</svg>")

    def _spots(self, names: Iterable[str], kind: str) -> str:
        wanted = set(names)
        return "".join(
            f'<path class="{kind}" data-spot="{xml_text(name)}" d="{_outline(ring)}"/>'
            for name, ring in self._own.spots.items()
            if name in wanted
        )

    def _plane(self, place: Place) -> str:
        (x, y), (across, down) = self._own.origin, self._own.scale
        bounds = _outline(box(*place.bounds))
        zone = f'<path class="zone" d="{bounds}"/>'
        if place.within:
            zone = '<circle class="zone" cx="{}" cy="{}" r="{}" clip-path="url(#bounds)"/>'.format(
                *place.within
            )
            zone = f'<clipPath id="bounds"><path d="{bounds}"/></clipPath>{zone}'
        return (
            f'<g class="plane" transform="translate({x:g} {y:g}) scale({across:g} {down:g})">{zone}'
            '<path class="pin halo" d=""/><path class="pin" d=""/></g>'
        )


def _label_sizes(shapes: Iterable[Shape]) -> Iterator[float]:
    for shape in shapes:
        if isinstance(shape, Text):
            yield shape.size
        elif isinstance(shape, Group):
            yield from (shape.scale * size for size in _label_sizes(shape.shapes))


def _outline(ring: Ring) -> str:
    return "M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in ring) + "Z"
