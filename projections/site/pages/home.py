"""The overview: the turn, the map, the standings, the latest events and what is awaited."""

from ledger.i18n import N_
from projections.site.figure import figure
from projections.site.page import Page
from projections.site.story import headlines
from projections.site.visit import Visit

_MOST_AWAITED = 30


def home(visit: Visit) -> str:
    newest = visit.campaign["entries"]
    awaited = visit.rows("SELECT * FROM awaited ORDER BY id LIMIT ?", _MOST_AWAITED + 1)
    return visit.render(
        "home.html",
        map=figure(visit, newest),
        latest=headlines(visit, newest, 8),
        awaited=awaited[:_MOST_AWAITED],
        more_awaited=len(awaited) > _MOST_AWAITED,
        **visit.view.pages.standings(visit),
    )


PAGES = [Page("", home, N_("Overview"), rank=0)]
