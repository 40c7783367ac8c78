"""A setup's `[clock]` table."""

from typing import Annotated

from pydantic import Field, StrictBool, StrictInt

from ledger import limits
from ledger.core import entry, times
from ledger.core.deadlines import GRACE_HOURS, check_may_be_automatic, next_deadline
from ledger.core.model import Json, Model
from ledger.core.state import Clock
from ledger.core.zones import zone_named
from ledger.errors import Refusal


class ClockKeys(Model):
    zone: str
    every: str | None = None
    auto: StrictBool = False
    early: StrictBool = False
    grace_hours: Annotated[StrictInt, Field(ge=0, le=limits.GRACE_HOURS)] = GRACE_HOURS


def opening_fields(keys: ClockKeys, *, may_be_automatic: bool) -> Json:
    """What the first entry holds of it: the clock, and the first deadline if they recur."""
    key = "zone"
    try:
        zone, key = zone_named(keys.zone), "every"
        every, key = None if keys.every is None else times.read_every(keys.every), "auto"
        check_may_be_automatic(may_be_automatic or not keys.auto)
        key = "early"
        check_may_be_automatic(may_be_automatic or not keys.early)
    except Refusal as refusal:
        raise Refusal(refusal.message, key=["clock", key]) from None
    clock = Clock(
        zone=zone,
        every=every and str(every),
        auto=keys.auto,
        grace_hours=keys.grace_hours,
        early=keys.early or None,
    )
    first = next_deadline(clock, times.instant(entry.now()))
    return {"clock": clock, "deadline": first and times.stored(first, None)}
