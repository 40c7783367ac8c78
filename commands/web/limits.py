"""How much, and how often."""

import math
import time
from collections import deque
from collections.abc import Callable

from ledger.i18n import ngettext

BODY_BYTES = 64 * 2**10
BODY_SECONDS = 30

# Each a minute.
FORMS_PER_PLAYER = 40
PAGES_PER_PLAYER = 240
FAILURES_PER_ADDRESS = 20

_WINDOW_SECONDS = 60
_MOST_CALLERS = 10_000


class RateLimit:
    """At most so many requests from each caller in any minute."""

    def __init__(self, most: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._most = most
        self._clock = clock
        self._times: dict[str, deque[float]] = {}  # the caller who was heard from last comes last

    def wait(self, caller: str) -> int:
        """0, and the request is counted; or the seconds until there is room for it."""
        now = self._clock()
        times = self._times[caller] = self._times.pop(caller, deque(maxlen=self._most))
        if len(self._times) > _MOST_CALLERS:
            del self._times[next(iter(self._times))]
        if len(times) == self._most and (left := times[0] + _WINDOW_SECONDS - now) > 0:
            return math.ceil(left)
        times.append(now)
        return 0


def too_many(seconds: int) -> str:
    return ngettext(
        "Too many requests. Nothing was changed: try again in {count} second.",
        "Too many requests. Nothing was changed: try again in {count} seconds.",
        seconds,
    )
