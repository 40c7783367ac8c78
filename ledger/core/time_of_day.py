"""A time of day as people write it: 20:30, 20 h 30, 8:30 PM, 8h du soir, noon, minuit."""

import re
from datetime import timedelta

from ledger.errors import Refusal
from ledger.i18n import _

_MORNING = r"a\.?\s?m\b\.?|du\s+matin|in\s+the\s+morning"
_AFTERNOON = r"p\.?\s?m\b\.?|de\s+l['’]apr[eè]s[-\s]midi|in\s+the\s+afternoon"
_EVENING = r"du\s+soir|in\s+the\s+evening"

# To be matched without regard to case. A number alone is no time, since "at 8" may be either.
TIME_OF_DAY = rf"""(?P<time>
    (?:12(?::00)?\s*)? (?: (?P<noon>noon|midday|midi) | (?P<midnight>midnight|minuit) )
  | (?P<hour>[0-9]{{1,2}})
    (?: (?:[:.]|\s*(?:heures?|h)\s*) (?P<minute>[0-9]{{2}}) (?::00)? | \s*(?:heures?|h)\b
      | (?=\s*(?:{_MORNING}|{_AFTERNOON}|{_EVENING})) )
    (?: \s* (?: (?P<morning>{_MORNING}) | (?P<afternoon>{_AFTERNOON}) | (?P<evening>{_EVENING}) ) )?
)"""


def since_day_began(found: re.Match[str]) -> timedelta:
    """Of a match of `TIME_OF_DAY`. Midnight and 24:00 end the day, while 12 AM and 00:00 begin it."""
    if not found["hour"]:
        return timedelta(hours=12 if found["noon"] else 24)
    hour, minute = int(found["hour"]), int(found["minute"] or 0)
    if minute > 59 or (hour, minute) > (24, 0) or (found["morning"] and hour > 12):
        raise Refusal(_("There is no such time of day as “{time}”.", time=found["time"]))
    if found["morning"]:
        hour %= 12
    elif (found["afternoon"] and hour < 12) or (found["evening"] and hour <= 12):
        hour += 12
    return timedelta(hours=hour, minutes=minute)
