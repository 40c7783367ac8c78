"""A map inside a page."""

from markupsafe import Markup

from ledger.core.model import Json
from ledger.i18n import _
from projections.drawing.cartographer import cartographer
from projections.drawing.shapes import SWATCH, Link, Picture
from projections.drawing.svg import svg
from projections.site.visit import Visit


def figure(visit: Visit, entry: int) -> Json:
    def address(link: Link) -> str:
        return visit.link(link.page, link.name, side=link.side)

    picture = cartographer(visit).draw(entry)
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
