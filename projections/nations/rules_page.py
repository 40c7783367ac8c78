"""What the nation game adds to the page of rules."""

from ledger.i18n import N_, _
from ledger.rules.nations.units import DOMAIN_WORDS, unit_name
from projections.site.page import Page
from projections.site.pages.rules import rules as shared_rules
from projections.site.visit import Visit


def rules(visit: Visit) -> str:
    units = [
        unit | {"name": unit_name(name), "domain": _(DOMAIN_WORDS[unit["domain"]])}
        for name, unit in visit.setup["units"].items()
    ]
    return shared_rules(visit, units=units)


PAGES = [Page("rules", rules, N_("Rules"), rank=40)]
