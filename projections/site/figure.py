"""The map inside a page, as map_parts.html shows it."""

from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from markupsafe import Markup

from ledger.i18n import _
from ledger.options.offers import Place
from ledger.options.seat import Seat
from projections.database.reader import Reader
from projections.drawing.cartographer import cartographer
from projections.drawing.shapes import NEAR_PIXELS, Key, Link, Picture, Region, Symbol, box
from projections.drawing.svg import STYLE, Pen, image, path, xml_text
from projections.own_map import OwnMap, own_map_of
from projections.site.addresses import GROUND
from projections.site.ground_files import backdrop_name, files_of, listed
from projections.site.visit import Visit

_PIECES = 32  # every moment of a map with regions has as many, so that one moment can replace another
_SMALL_BYTES = 5_000  # such a map stays whole in each published moment, where it needs no JavaScript
_USUAL_WIDTH = 600  # pixels, to choose how near a page without JavaScript shows it


class Addresses(NamedTuple):
    static: Callable[[str], str]  # of a script or a style sheet, by its name
    ground: Callable[[str], str]  # of one of the ground's files
    root: str = ""  # that of the site, from which links start
    link: Callable[[Link], str] | None = None
    is_published: bool = False

    @classmethod
    def of(cls, visit: Visit) -> "Addresses":
        root = visit.file("")
        return cls(
            lambda name: visit.file(f"static/{name}"),
            lambda name: visit.link(GROUND, name),
            root,
            lambda link: visit.link(link.page, link.name, side=link.side).removeprefix(root),
            visit.static,
        )


class Figure:
    """Nothing is drawn until a template asks, since most of a player's forms have no map."""

    style, near_pixels = Markup(STYLE), NEAR_PIXELS

    def __init__(self, draw: Callable[[], OwnMap], label: str, addresses: Addresses) -> None:
        self._draw, self.label, self.addresses = draw, label, addresses

    @cached_property
    def own(self) -> OwnMap:
        return self._draw()

    @property
    def picture(self) -> Picture:
        return self.own.picture

    @property
    def distance(self) -> str:
        return "far" if _USUAL_WIDTH * self.picture.room / self.picture.width < NEAR_PIXELS else "near"

    @property
    def is_large(self) -> bool:
        return sum(map(len, self.pieces.values())) > _SMALL_BYTES

    def has(self, spots: Iterable[str]) -> bool:
        return any(map(self.picture.spot, spots))

    @property
    def ground(self) -> Markup:
        """What lies under the pieces, with what the script needs to know."""
        picture, under = self.picture, ""
        facts = f'data-size="{picture.width:g} {picture.height:g} {picture.room:g}"'
        facts += f' data-more="{xml_text(listed(picture.spots))}"'
        if drawing := picture.backdrop:
            under += Pen(self.addresses.ground(backdrop_name(drawing.digest))).write([drawing])
        if self._files:
            under += image(self._files[0], picture.width, picture.height)
            facts += f' data-spots="{xml_text(self._files[2])}"'
        return Markup(f"<g {facts}>{under}</g>")

    def _names(self) -> str:
        size = self.picture.width, self.picture.height
        return image(self._files[1], *size, ' class="near"') if self._files else ""

    @cached_property
    def _files(self) -> list[str]:
        return [*map(self.addresses.ground, files_of(self.picture.ground))] if self.picture.ground else []

    @cached_property
    def pieces(self) -> dict[str, Markup]:
        """The markup over the ground, by the id of the element that holds it."""
        picture, pen = self.picture, self._pen()
        parts = [self._written(region, pen) for region in picture.regions]
        size = -(-len(parts) // _PIECES)
        pieces = ["".join(parts[k * size : (k + 1) * size]) for k in range(_PIECES if parts else 0)]
        pieces.append(pen.write(picture.shapes) + self._names())
        symbols = "".join(markup for _name, markup in sorted(pen.definitions.items()))
        return {f"map-{k}": Markup(piece) for k, piece in enumerate([f"<defs>{symbols}</defs>", *pieces])}

    @property
    def legend(self) -> Markup:
        return Markup(f'<ul class="legend">{"".join(map(self._key, self.picture.legend))}</ul>')

    def ringed(self, spots: Iterable[str], kind: str = "ringed") -> Markup:
        rings = {name: spot.rings for name in spots if (spot := self.picture.spot(name))}
        return Markup(
            "".join(
                f'<path class="{kind}" data-spot="{xml_text(name)}" d="{path(each)}"/>'
                for name, each in rings.items()
            )
        )

    def plane(self, place: Place) -> Markup:
        """Where a point may be put, in the table's own measures."""
        (x, y), (across, down) = self.own.origin, self.own.scale
        bounds = path([box(*place.bounds)])
        zone = f'<path class="zone" d="{bounds}"/>'
        if place.within:
            zone = '<circle class="zone" cx="{}" cy="{}" r="{}" clip-path="url(#bounds)"/>'.format(
                *place.within
            )
            zone = f'<clipPath id="bounds"><path d="{bounds}"/></clipPath>{zone}'
        return Markup(
            f'<g class="plane" transform="translate({x:g} {y:g}) scale({across:g} {down:g})">{zone}'
            '<path class="pin halo" d=""/><path class="pin" d=""/></g>'
        )

    def _pen(self) -> Pen:
        ground = self.picture.ground
        if ground and Pen not in ground.kept:
            ground.kept[Pen] = {name: number for number, name in enumerate(ground.spots)}
        return Pen(link=self.addresses.link, numbers=ground.kept[Pen] if ground else {})

    def _written(self, region: Region, pen: Pen) -> str:
        way = bool(pen.link), self.addresses.is_published
        if way not in region.kept:
            own = self._pen()
            region.kept[way] = own.write(region.shapes), own.definitions
        markup, definitions = region.kept[way]
        pen.definitions |= definitions
        return str(markup)

    def _key(self, key: Key) -> str:
        label, link = xml_text(key.label), self.addresses.link
        if key.link and link:
            label = f'<a href="{xml_text(self.addresses.root + link(key.link))}">{label}</a>'
        distance = f' class="{key.seen_from}"' if key.seen_from else ""
        return f"<li{distance}>{_swatch(key.sample)}{label}</li>"


def figure(visit: Visit, entry: int, since: int = 0) -> Figure:
    """The public map. What has changed after the entry `since` is ringed."""

    def draw() -> OwnMap:
        drawer = cartographer(visit)
        drawer.ring_changes(since, entry, picture := drawer.draw(entry))
        return OwnMap(picture)

    return Figure(draw, _("The map after entry {n}", n=entry), Addresses.of(visit))


def own_figure(reader: Reader, seat: Seat[Any], addresses: Addresses, since: int = 0) -> Figure:
    return Figure(lambda: own_map_of(reader, seat, since), _("Your map"), addresses)


@lru_cache(1_000)
def _swatch(sample: Symbol) -> str:
    inside = (pen := Pen()).write(sample.shapes)
    return (
        f'<svg viewBox="-14 -14 28 28" aria-hidden="true">{"".join(pen.definitions.values())}{inside}</svg>'
    )
