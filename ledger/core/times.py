"""Moments, times that recur, and both in words. Nothing here looks at the clock."""

import re
from datetime import UTC, datetime, time, timedelta
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple, Self

from ledger import limits
from ledger.core.zones import offset_in_words, zone_in_words, zone_rules
from ledger.errors import Refusal
from ledger.i18n import N_, _, language, listing, ngettext, speaking
from ledger.late_regex import late_regex
from ledger.names import fold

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


DAYS = (
    N_("Monday"),
    N_("Tuesday"),
    N_("Wednesday"),
    N_("Thursday"),
    N_("Friday"),
    N_("Saturday"),
    N_("Sunday"),
)
MONTHS = (
    *(N_("January"), N_("February"), N_("March"), N_("April"), N_("May"), N_("June")),
    *(N_("July"), N_("August"), N_("September"), N_("October"), N_("November"), N_("December")),
)
RECURRENCE = late_regex(rf"(?P<days>\D{{1,120}}?) (?<![^\W\d]) {TIME_OF_DAY}", re.VERBOSE | re.IGNORECASE)
LENGTH = late_regex(
    r"(?:(?:every|each|chaque|tous|toutes)\s+)?(?:les\s+)?(?:(?P<count>[0-9]{1,9})\s*|(?=week|semaine))"
    r"(?:(?P<hours>hours?|heures?|h)|(?P<weeks>weeks?|semaines?)|days?|jours?|j)\b",
    re.IGNORECASE,
)
_EVERY_DAY = ("day", "days", "daily", "jour", "jours")
_LINKS = ("every", "each", "on", "at", "and", "chaque", "tous", "les", "le", "a", "et")
_END_OF_DAY = "T23:59"


def instant(moment: str, zone: str | None = None) -> datetime:
    """An ISO moment with no offset is in `zone`, or else in UTC. A bare date lasts to its end."""
    read = datetime.fromisoformat(moment if "T" in moment else moment + _END_OF_DAY)
    return read if read.tzinfo else _real(read.replace(tzinfo=zone_rules(zone)))


def sole_instant(moment: str, zone: str) -> datetime:
    """As `instant`, for what someone has just typed: an hour that comes twice in one night is refused."""
    try:
        first = instant(moment, zone)
        second = first.astimezone(zone_rules(zone)).replace(fold=1)
    except (ValueError, OverflowError):
        raise no_such_date(moment) from None
    if second.utcoffset() != first.utcoffset():
        message = _(
            "This time comes twice when the clocks go back. As its zone, write {first} or {second}.",
            first=offset_in_words(first),
            second=offset_in_words(second),
        )
        raise Refusal(message)
    return first


def no_such_date(text: str) -> Refusal:
    return Refusal(_("There is no such date as {date}.", date=text))


@lru_cache(maxsize=256)
def number_among(names: tuple[str, ...], word: str) -> int | None:
    """Which of `DAYS` or `MONTHS` a word names or abbreviates, in English or French."""
    start = fold(word)
    with speaking("fr"):
        found = {
            n for n, name in enumerate(names) for said in (name, _(name)) if fold(said).startswith(start)
        }
    return found.pop() if len(found) == 1 and len(start) >= 3 else None


def stored(moment: datetime, zone: str | None) -> str:
    """As RFC 9557 has it: the offset is kept, so that no later change of a zone's law moves it."""
    return moment.isoformat(timespec="minutes") + (f"[{zone}]" if zone else "")


def in_words(moment: str, zone: str | None = None) -> str:
    read = datetime.fromisoformat(moment)
    day = "1er" if read.day == 1 and language() == "fr" else read.day
    weekday, month = _(DAYS[read.weekday()]), _(MONTHS[read.month - 1])
    date = f"{weekday} {day} {month} {read.year}"
    if "T" not in moment:
        return date
    text = _("{date} at {time}", date=date, time=_time_in_words(read.time()))
    if zone in ("CET", "MET", "EET", "WET") and read.tzinfo:  # in summer, they go by another name
        zone = read.astimezone(zone_rules(zone)).tzname()
    return f"{text} ({zone_in_words(zone) if zone else offset_in_words(read)})" if read.tzinfo else text


def briefly(moment: datetime) -> str:
    """For a date that is near, in a narrow place."""
    return f"{moment.day} {_(MONTHS[moment.month - 1])}, {_time_in_words(moment.time())}"


class Recurrence(NamedTuple):
    """As in "sunday 20:00", "mercredi et samedi à 21h" or "day 08:00"."""

    weekdays: tuple[int, ...]  # Monday is 0
    at: time

    @classmethod
    def read(cls, text: str) -> Self:
        found = RECURRENCE.fullmatch(fold(text))
        words = re.findall(r"[^\s,.&/@]+", found["days"]) if found else []
        days = [_weekdays(word) for word in words if word not in _LINKS]
        if not found or not days or not all(days):
            message = N_(
                "Write the days and the time as in “sunday 20:00”, "
                "or a length such as “3 days”, not “{text}”."
            )
            raise Refusal(_(message, text=text))
        since = since_day_began(found)  # Sunday's midnight is Monday's 00:00
        weekdays = sorted({(day + since.days) % 7 for some in days for day in some})
        return cls(tuple(weekdays), (datetime.min + since).time())

    def __str__(self) -> str:
        days = "day" if len(self.weekdays) == 7 else ", ".join(DAYS[day].lower() for day in self.weekdays)
        return f"{days} {self.at:%H:%M}"

    def in_words(self) -> str:
        days = _("day") if len(self.weekdays) == 7 else listing(_(DAYS[day]) for day in self.weekdays)
        return _("{date} at {time}", date=days, time=_time_in_words(self.at))

    @property
    def shortest_gap(self) -> timedelta:
        days = self.weekdays
        return timedelta(min(later - day for day, later in pairwise((*days, days[0] + 7))))

    def first_after(self, moment: datetime, zone: str) -> datetime:
        """By the wall clock of the zone, so that 20:00 stays 20:00 across summer time."""
        today = moment.astimezone(zone_rules(zone)).date()
        dates = (today + timedelta(days) for days in range(9))
        times = (datetime.combine(date, self.at, zone_rules(zone)) for date in dates)
        return next(_real(at) for at in times if at.weekday() in self.weekdays and _real(at) > moment)


class Length(NamedTuple):
    """K6: turns that each last as long, as in "3 days", "48 heures" or "1 week"."""

    hours: int

    def __str__(self) -> str:
        count, unit = (self.hours, "hour") if self.hours % 24 else (self.hours // 24, "day")
        return f"{count} {unit}{'s' * (count > 1)}"

    def in_words(self) -> str:
        if self.hours % 24:
            return ngettext("{count} hour", "{count} hours", self.hours)
        return ngettext("{count} day", "{count} days", self.hours // 24)

    @property
    def shortest_gap(self) -> timedelta:
        return timedelta(hours=self.hours)

    def after(self, moment: datetime, zone: str) -> datetime:
        """To the minute. Whole days follow the zone's wall clock, across summer time too."""
        start = moment.astimezone(UTC if self.hours % 24 else zone_rules(zone)).replace(
            second=0, microsecond=0
        )
        return _real((start + self.shortest_gap).astimezone(zone_rules(zone)))


def read_every(text: str) -> Recurrence | Length:
    if not (found := LENGTH.fullmatch(text.strip())):
        return Recurrence.read(text)
    hours = int(found["count"] or 1) * (1 if found["hours"] else 7 * 24 if found["weeks"] else 24)
    if not 1 <= hours <= limits.TURN_DAYS * 24:
        raise Refusal(_("A turn lasts from 1 hour to {limit} days.", limit=limits.TURN_DAYS))
    return Length(hours)


def _real(moment: datetime) -> datetime:
    """With a plain offset. An hour that summer time skips becomes the one after it."""
    return datetime.fromisoformat(moment.astimezone(UTC).astimezone(moment.tzinfo).isoformat())


def _time_in_words(at: time) -> str:
    if language() == "fr":
        return f"{at.hour}\xa0h" + (f"\xa0{at.minute:02}" if at.minute else "")
    return f"{at:%H:%M}"


def _weekdays(word: str) -> tuple[int, ...]:
    if word in _EVERY_DAY:
        return tuple(range(7))
    day = number_among(DAYS, word.removesuffix("s"))
    return () if day is None else (day,)
