"""Time zones, times that recur, and moments in words. Nothing here looks at the clock."""

import re
from datetime import UTC, datetime, time, timedelta
from typing import NamedTuple, Self
from zoneinfo import ZoneInfo, available_timezones

from ledger.errors import Refusal
from ledger.i18n import N_, _, language, listing, speaking
from ledger.names import fold, suggesting

DAYS = (
    N_("Monday"),
    N_("Tuesday"),
    N_("Wednesday"),
    N_("Thursday"),
    N_("Friday"),
    N_("Saturday"),
    N_("Sunday"),
)
_MONTHS = (
    *(N_("January"), N_("February"), N_("March"), N_("April"), N_("May"), N_("June")),
    *(N_("July"), N_("August"), N_("September"), N_("October"), N_("November"), N_("December")),
)
_EVERY_DAY = ("day", "daily", "jour")
_LINKS = ("every", "each", "at", "and", "chaque", "tous", "les", "le", "a", "et")
_RECURRENCE = re.compile(r"(?P<days>\D+?)\s*(?P<hour>[01]?\d|2[0-3])\s?[:h]\s?(?P<minute>[0-5]\d)?")
_END_OF_DAY = "T23:59"


def zone_named(text: str) -> str:
    """The IANA name of a zone that is given in any case, or by its city alone."""
    names = sorted(available_timezones() - {"Factory", "localtime"}, key=len, reverse=True)
    known = {fold(name.rpartition("/")[2]): name for name in names} | {fold(name): name for name in names}
    known |= {"cest": "CET", "bruxelles": "Europe/Brussels", "geneve": "Europe/Zurich"}
    if name := known.get(fold(text).replace(" ", "_")):
        return name
    message = _("There is no time zone “{name}”: write one such as Europe/Paris.", name=text)
    raise Refusal(suggesting(message, text, known.values()))


def instant(moment: str, zone: str | None = None) -> datetime:
    """An ISO moment with no offset is in `zone`, or else in UTC. A bare date lasts to its end."""
    read = datetime.fromisoformat(moment if "T" in moment else moment + _END_OF_DAY)
    return read if read.tzinfo else _real(read.replace(tzinfo=ZoneInfo(zone) if zone else UTC))


def stored(moment: datetime, zone: str | None) -> str:
    """As RFC 9557 has it: the offset is kept, so that no later change of a zone's law moves it."""
    return moment.isoformat(timespec="minutes") + (f"[{zone}]" if zone else "")


def in_words(moment: str, zone: str | None = None) -> str:
    read = datetime.fromisoformat(moment)
    day = "1er" if read.day == 1 and language() == "fr" else read.day
    weekday, month = _(DAYS[read.weekday()]), _(_MONTHS[read.month - 1])
    date = f"{weekday} {day} {month} {read.year}"
    if "T" not in moment:
        return date
    text = _("{date} at {time}", date=date, time=_time_in_words(read.time()))
    return f"{text} ({zone or read.tzname()})" if read.tzinfo else text


class Recurrence(NamedTuple):
    """As in "sunday 20:00", "mercredi et samedi à 21h" or "day 08:00"."""

    weekdays: tuple[int, ...]  # Monday is 0
    at: time

    @classmethod
    def read(cls, text: str) -> Self:
        found = _RECURRENCE.fullmatch(fold(text))
        words = (
            [word for word in re.findall(r"[^\s,]+", found["days"]) if word not in _LINKS] if found else []
        )
        days = [_weekdays().get(word.removesuffix("s")) for word in words]
        if not found or not days or not all(days):
            raise Refusal(_("Write the days and the time as in “sunday 20:00”, not “{text}”.", text=text))
        weekdays = sorted({day for some in days for day in some or ()})
        return cls(tuple(weekdays), time(int(found["hour"]), int(found["minute"] or 0)))

    def __str__(self) -> str:
        days = "day" if len(self.weekdays) == 7 else ", ".join(DAYS[day].lower() for day in self.weekdays)
        return f"{days} {self.at:%H:%M}"

    def in_words(self) -> str:
        days = _("day") if len(self.weekdays) == 7 else listing(_(DAYS[day]) for day in self.weekdays)
        return _("{date} at {time}", date=days, time=_time_in_words(self.at))

    def first_after(self, moment: datetime, zone: str) -> datetime:
        """By the wall clock of the zone, so that 20:00 stays 20:00 across summer time."""
        today = moment.astimezone(ZoneInfo(zone)).date()
        dates = (today + timedelta(days) for days in range(9))
        times = (datetime.combine(date, self.at, ZoneInfo(zone)) for date in dates)
        return next(_real(at) for at in times if at.weekday() in self.weekdays and _real(at) > moment)


def _real(moment: datetime) -> datetime:
    """With a plain offset. An hour that summer time skips becomes the one after it."""
    return datetime.fromisoformat(moment.astimezone(UTC).astimezone(moment.tzinfo).isoformat())


def _time_in_words(at: time) -> str:
    if language() == "fr":
        return f"{at.hour}\xa0h" + (f"\xa0{at.minute:02}" if at.minute else "")
    return f"{at:%H:%M}"


def _weekdays() -> dict[str, tuple[int, ...]]:
    with speaking("fr"):
        named = {fold(name): (number,) for number, day in enumerate(DAYS) for name in (day, _(day))}
    return dict.fromkeys(_EVERY_DAY, tuple(range(7))) | named
