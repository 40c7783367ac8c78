from ledger.i18n import N_
from projections.site.pages import Page
from projections.site.visit import Visit


def home(visit: Visit) -> str:
    return visit.render("base.html")


PAGES = [Page("", home, N_("Overview"), rank=0)]
