"""The site's pages of a campaign in memory, with no server."""

import html
import re
from functools import cache

from projections.database.catching_up import catch_up
from projections.site.addresses import Address
from projections.site.visit import Site, Visit


@cache
def _site(rules_name):
    return Site(rules_name)


def page_of(play, page, name=None, **query):
    catch_up(play.db, play.ledger)
    site = _site(play.ledger.opened.rules)
    address = Address(page, name and str(name), tuple((key, str(value)) for key, value in query.items()))
    visit = Visit(site, play.db.conn, address)
    with visit.reading():
        return site.page_at(address).view(visit)


def words(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())
