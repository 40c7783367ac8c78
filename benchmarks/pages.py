"""What the site's pages cost as a campaign grows."""

import re
import subprocess
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from benchmarks.processes import Built
from benchmarks.timing import campaign, print_ratio, seconds_of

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
    with served(medium.folder) as one, served(large.folder) as other:
        for page in PAGES:
            before, after = (seconds_of(partial(_fetch, site + page), rounds=9) for site in (one, other))
            print_ratio(f"/{page} at {large.entries:,} against {medium.entries:,}", after, before, 2)


def _fetch(address: str) -> None:
    with _BROWSER.open(address, timeout=60) as response:
        response.read()


@contextmanager
def served(folder: Path) -> Iterator[str]:
    with subprocess.Popen(
        campaign(folder, "serve", "--port", "0"), stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            assert server.stdout is not None
            yield next(found[0] for line in server.stdout if (found := re.search(r"http://127\S+/", line)))
        finally:
            server.terminate()
