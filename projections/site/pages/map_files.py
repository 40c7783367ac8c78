"""The map's files: its ground, and its picture for a link's preview."""

from projections.drawing.poster import poster_png
from projections.site.addresses import GROUND
from projections.site.ground_files import ground_file
from projections.site.page import File, Page
from projections.site.pages.replay import entry_asked
from projections.site.visit import Visit


def ground(visit: Visit) -> File:
    return ground_file(visit, visit.address.name or "")


def picture(visit: Visit) -> File:
    """Only the present's is kept, as each is large."""
    entry, turn = entry_asked(visit), visit.number("turn")
    is_present = entry == visit.campaign["entries"] and turn is None
    return File(
        visit.shared(_present, visit.picture) if is_present else poster_png(visit, entry, turn), "image/png"
    )


def _present(visit: Visit, _backdrop: object) -> bytes:
    return poster_png(visit, visit.campaign["entries"])


PAGES = [Page(GROUND, ground, named=True), Page("map.png", picture)]
