"""What a door gives to be timed."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from benchmarks.servers import Server


class Feature(NamedTuple):
    name: str
    work: Callable[[], object]
    before: Callable[[], object] | None = None  # done before each run, and not timed
    server: Server | None = None  # which does the work


# A door stays open until its last feature has been timed.
Features = Iterator[Feature]
