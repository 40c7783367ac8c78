"""The front page: the turn, the map, the headlines, the standings, the promises and what is awaited."""

from ledger.core import entry
from ledger.core.times import instant
from ledger.i18n import N_
from projections.site.bonds import picture
from projections.site.debts import debts
from projections.site.figure import figure
from projections.site.page import Page
from projections.site.pages.promises import latest_breaches
from projections.site.story import great_events, latest_events
from projections.site.visit import Visit
from projections.site.voices import declarations


def home(visit: Visit) -> str:
    deadline, zone = visit.campaign["deadline"], visit.campaign["deadline_zone"]
    return visit.shared_page(_home, bool(deadline) and instant(deadline, zone) <= instant(entry.now()))


def _home(visit: Visit, has_passed: bool) -> str:
    newest, has_promises = visit.campaign["entries"], visit.has("promises")
    return visit.render(
        "home.html",
        has_passed=has_passed,
        map=figure(visit, newest),
        great_events=great_events(visit, 0, newest, 4),
        voices=declarations(visit, 0, newest, 2),
        picture=picture(visit, visit.campaign["turn"]) if has_promises else None,
        breaches=latest_breaches(visit, 2) if has_promises else [],
        latest=latest_events(visit, newest, 6),
        awaited=visit.rows("SELECT * FROM awaited ORDER BY id"),
        debts=debts(visit),
        **visit.view.pages.standings(visit),
    )


PAGES = [Page("", home, N_("Overview"), rank=0)]
