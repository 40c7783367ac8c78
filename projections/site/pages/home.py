"""The overview: the turn, the map, the standings, the latest events and what is awaited."""

from ledger.i18n import N_
from projections.site.debts import debts
from projections.site.figure import figure
from projections.site.page import Page
from projections.site.story import headlines
from projections.site.visit import Visit


def home(visit: Visit) -> str:
    newest = visit.campaign["entries"]
    return visit.render(
        "home.html",
        map=figure(visit, newest),
        latest=headlines(visit, newest, 8),
        awaited=visit.rows("SELECT * FROM awaited ORDER BY id"),
        debts=debts(visit),
        **visit.view.pages.standings(visit),
    )


PAGES = [Page("", home, N_("Overview"), rank=0)]
