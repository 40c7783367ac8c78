"""A map inside a page."""

from markupsafe import Markup

from ledger.core.model import Json
from ledger.i18n import _
from projections.drawing import marks
from projections.drawing.cartographer import cartographer
from projections.drawing.shapes import SWATCH, Key, Link, Picture, box
from projections.drawing.svg import svg
from projections.site.visit import Visit


def figure(visit: Visit, entry: int, since: int | None = None) -> Json:
    """With `since`, what has changed after that entry is ringed."""

    def address(link: Link) -> str:
        return visit.link(link.page, link.name, side=link.side)

    drawer = cartographer(visit)
    picture = drawer.draw(entry)
    if since and since < entry and (outlines := drawer.changes(since, entry, picture)):
        picture.shapes += marks.highlight(outlines)
        picture.legend.append(
            Key(_("Changed since entry {n}", n=since), marks.highlight([box(3, 3, 25, 25)]))
        )
    return {
        "svg": Markup(svg(picture, _("The map after entry {n}", n=entry), address)),
        "width": round(picture.width),
        "legend": [
            (
                Markup(svg(Picture(SWATCH, SWATCH, list(key.sample)))),
                key.label,
                key.link and address(key.link),
            )
            for key in picture.legend
        ],
    }
