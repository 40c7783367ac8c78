"""The front page: the turn, the map, the headlines, the standings, the promises and what is awaited."""

from operator import itemgetter

from ledger.core import entry
from ledger.core.model import Json
from ledger.core.times import instant
from ledger.i18n import N_
from projections.site.bonds import picture
from projections.site.debts import debts
from projections.site.figure import figure
from projections.site.page import Page
from projections.site.pages.promises import latest_breaches
from projections.site.story import headlines
from projections.site.visit import Visit
from projections.site.voices import declarations

_HEADLINES = 4
_NEWEST = "SELECT id, entry, turn, summary FROM events WHERE type = ? AND NOT voided ORDER BY id DESC LIMIT ?"


def home(visit: Visit) -> str:
    deadline, zone = visit.campaign["deadline"], visit.campaign["deadline_zone"]
    return visit.shared_page(_home, bool(deadline) and instant(deadline, zone) <= instant(entry.now()))


def _home(visit: Visit, has_passed: bool) -> str:
    newest, has_promises = visit.campaign["entries"], visit.has("promises")
    return visit.render(
        "home.html",
        has_passed=has_passed,
        map=figure(visit, newest),
        great_events=_great_events(visit),
        voices=declarations(visit, 0, newest, 2),
        picture=picture(visit, visit.campaign["turn"]) if has_promises else None,
        breaches=latest_breaches(visit, 2) if has_promises else [],
        latest=headlines(visit, newest, 6),
        awaited=visit.rows("SELECT * FROM awaited ORDER BY id"),
        debts=debts(visit),
        **visit.view.pages.standings(visit),
    )


def _great_events(visit: Visit) -> list[Json]:
    """The newest, and of each entry only the one whose type the game lists first."""
    by_entry: dict[int, Json] = {}
    for kind in visit.view.great_events:
        for event in visit.rows(_NEWEST, kind, _HEADLINES):
            by_entry.setdefault(event["entry"], event)
    return sorted(by_entry.values(), key=itemgetter("id"), reverse=True)[:_HEADLINES]


PAGES = [Page("", home, N_("Overview"), rank=0)]
