"""A map inside a page."""

from functools import cache

from markupsafe import Markup

from ledger.core.model import Json
from ledger.i18n import _
from projections.drawing import marks
from projections.drawing.cartographer import cartographer
from projections.drawing.shapes import SWATCH, Key, Link, Picture, box
from projections.drawing.svg import Linker, svg, svg_pieces, xml_text
from projections.site.atlas import Atlas
from projections.site.visit import Visit

_SMALL_BYTES = 30_000  # such a map stays whole in each page, where it needs no JavaScript


def figure(visit: Visit, entry: int, since: int | None = None, atlas: Atlas | None = None) -> Json:
    """With `since`, what has changed after that entry is ringed. With an atlas, a large map goes there."""

    @cache
    def address(link: Link) -> str:
        return visit.link(link.page, link.name, side=link.side)

    drawer = cartographer(visit)
    picture = drawer.draw(entry)
    if since and since < entry and (outlines := drawer.changes(since, entry, picture)):
        picture.shapes += marks.highlight(outlines)
        picture.legend.append(
            Key(_("Changed since entry {n}", n=since), marks.highlight([box(3, 3, 25, 25)]))
        )

    def drawn(address: Linker) -> tuple[list[str], list[str]]:
        label = _("The map after entry {n}", n=entry)
        return svg_pieces(picture, label, address), [_key(key, address) for key in picture.legend]

    width, root = round(picture.width), visit.file("")
    if atlas:
        # Pages at two depths share the pieces, so their links start from the site's folder.
        sheet, legend = drawn(lambda link: address(link).removeprefix(root))
        if sum(map(len, sheet)) > _SMALL_BYTES:
            return {"width": width, "runs": {"sheet": atlas.runs(sheet), "legend": atlas.runs(legend)}}
    sheet, legend = drawn(address)
    return {"width": width, "runs": None, "svg": Markup("".join(sheet)), "legend": Markup("".join(legend))}


def _key(key: Key, address: Linker) -> str:
    label = xml_text(key.label)
    if key.link:
        label = f'<a href="{xml_text(address(key.link))}">{label}</a>'
    return f"<li>{svg(Picture(SWATCH, SWATCH, list(key.sample)))}{label}</li>"
