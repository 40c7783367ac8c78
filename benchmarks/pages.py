"""What the site's pages cost as a campaign grows."""

import urllib.request
from functools import partial

from benchmarks.processes import Built
from benchmarks.servers import site_of
from benchmarks.timing import print_ratio, seconds_of

PAGES = (
    "",
    "map",
    "promises",
    "nation/Avalon",
    "agreement/K9-0",
    "battle/9",
    "chronicle",
    "chronicle?actor=Avalon",
    "chronicle?q=pays",
    "feed.atom",
    "rules",
    "verify",
)
_BROWSER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def pages(medium: Built, large: Built) -> None:
    with site_of(medium.folder) as one, site_of(large.folder) as other:
        for page in PAGES:
            before, after = (
                seconds_of(partial(_fetch, f"{site.address}/{page}"), rounds=9) for site in (one, other)
            )
            print_ratio(f"/{page} at {large.entries:,} against {medium.entries:,}", after, before, 2)


def _fetch(address: str) -> None:
    with _BROWSER.open(address, timeout=60) as response:
        response.read()
