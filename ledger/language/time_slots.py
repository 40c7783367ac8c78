"""The slots in which an order gives a time zone, a moment or a time that recurs."""

import re
from datetime import date, datetime, time

from ledger.core import times
from ledger.core.state import GameState
from ledger.core.times import TIME_OF_DAY, read_every, since_day_began
from ledger.core.zones import zone_in_words, zone_named
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.language.patterns import Deferred, Matches, Reader, Slot
from ledger.language.slots import match_text
from ledger.late_regex import late_regex


class Zone(Slot):
    _MOST_WORDS = 8
    _OTHER_PARTS = (
        "every",
        "chaque",
        "tous",
        "auto",
        "automatic",
        "automatique",
        "grace",
        "delai",
        "early",
        "anticipee",
        "anticipe",
        "fin",
    )

    def match(self, reader: Reader, position: int) -> Matches:
        position += reader.key(position) == ","
        last = position
        while last < position + self._MOST_WORDS and reader.key(last) not in (None, *self._OTHER_PARTS):
            last += 1
        if last == position:
            reader.expect(position, N_("a time zone such as Europe/Paris"))
        for end in range(last, position, -1):
            try:
                zone = zone_named(reader.span(position, end).strip('"«»“”, '))
            except Refusal as refusal:
                reader.complain(end, refusal)
            else:
                yield zone, end
                return

    def write(self, value: str) -> str:
        return zone_in_words(value)

    def placeholder(self) -> str:
        return N_("ZONE")


class When(Slot):
    """A date, perhaps with a time. With no offset it is in the zone that follows, or else the campaign's."""

    _MOMENT = late_regex(
        rf"""(?:(?:on|le)\s+)? (?:(?P<weekday>[a-z]{{3,9}})\.?,?\s+(?:the\s+)?)?
        (?P<date> [0-9]{{4}}-[0-9]{{1,2}}-[0-9]{{1,2}} | [0-9]{{1,2}}[-/.][0-9]{{1,2}}[-/.][0-9]{{4}}
          | (?: [0-9]{{1,2}}(?:er|st|nd|rd|th)?\s+(?:of\s+)?(?P<month>[^\W\d]{{3,9}})\.?
              | (?P<month_first>[^\W\d]{{3,9}})\.?\s+[0-9]{{1,2}}(?:st|nd|rd|th)? ) (?:,?\s+[0-9]{{4}})? )
        (?: (?:T|,?\s+(?:(?:at|à|a|@)\s+)?) {TIME_OF_DAY}
            (?:\s*(?P<offset>Z|UTC(?!\s*[-+−–])|[-+](?:0[0-9]|1[0-4]):?[0-5][0-9])(?!\S*\w))? )?""",
        re.VERBOSE | re.IGNORECASE,
    )

    def match(self, reader: Reader, position: int) -> Matches:
        if not (matched := match_text(self._MOMENT, reader, position)):
            reader.expect(position, N_("a date such as 2027-01-31 20:00"))
            return
        found, end = matched
        if re.match(r"[\s,]*(?:(?:at|à|a)\s+)?[0-9]", reader.line[found.end() :]):
            reader.complain(end, Refusal(_("Write the time as in 20:30 or 8:30 PM.")))
            return
        zones = list(Zone().match(reader, end)) if end < len(reader.tokens) and not found["offset"] else []
        try:
            moment = _moment(found, is_french=bool(reader.state and reader.state.language == "fr"))
            if found["offset"]:
                offset = found["offset"]
                yield moment + ("Z" if offset.isalpha() else f"{offset[:3]}:{offset[-2:]}"), end
            elif zones:
                yield from ((_in_zone(moment, zone), after) for zone, after in zones)
            else:
                yield Deferred(moment, _in_campaigns_zone), end
        except Refusal as refusal:
            reader.complain(len(reader.tokens), refusal)

    def write(self, value: str) -> str:
        moment, zone = moment_and_zone(value)
        return f"{moment[:16]} {zone_in_words(zone)}" if zone else value

    def placeholder(self) -> str:
        return N_("YYYY-MM-DD [HH:MM] [ZONE]")


class Every(Slot):
    def match(self, reader: Reader, position: int) -> Matches:
        matched = match_text(times.LENGTH, reader, position) or match_text(times.RECURRENCE, reader, position)
        if not matched:
            reader.expect(position, N_("days and a time, such as sunday 20:00, or a length such as 3 days"))
            return
        found, end = matched
        try:
            yield str(read_every(found[0])), end
        except Refusal as refusal:
            reader.complain(end, refusal)

    def write(self, value: str) -> str:
        return read_every(value).in_words()

    def placeholder(self) -> str:
        return N_("DAY HH:MM|N days")


def moment_and_zone(when: str) -> tuple[str, str | None]:
    moment, _bracket, zone = when.removesuffix("]").partition("[")
    return moment, zone or None


def _in_zone(moment: str, zone: str) -> str:
    return times.stored(times.sole_instant(moment, zone), zone)


def _in_campaigns_zone(moment: str, state: GameState) -> str:
    zone = state.schedule.zone if state.schedule else state.deadline_zone
    return _in_zone(moment, zone) if zone else moment


def _moment(found: re.Match[str], *, is_french: bool) -> str:
    try:
        day = _date(found, is_french=is_french)
        moment = found["time"] and datetime.combine(day, time()) + since_day_began(found)
    except (ValueError, OverflowError):
        raise times.no_such_date(found["date"]) from None
    if found["weekday"] and times.number_among(times.DAYS, found["weekday"]) != day.weekday():
        message = _("That date is {date}, not “{day}”.", date=times.in_words(str(day)), day=found["weekday"])
        raise Refusal(message)
    return moment.isoformat(timespec="minutes") if moment else str(day)


def _date(found: re.Match[str], *, is_french: bool) -> date:
    """In figures the day comes first: in a French campaign, or where that can be read only one way."""
    text = found["date"]
    numbers = [int(number) for number in re.findall("[0-9]+", text)]
    if name := found["month"] or found["month_first"]:
        if (month := times.number_among(times.MONTHS, name)) is None:
            raise Refusal(_("“{text}” is not a date such as 2027-01-31 20:00.", text=found[0]))
        if len(numbers) == 1:
            raise Refusal(_("“{date}” needs its year.", date=text))
        return date(numbers[1], month + 1, numbers[0])
    if text[:4].isdigit():
        return date(numbers[0], numbers[1], numbers[2])
    day, month, year = numbers
    if is_french:
        return date(year, month, day)
    if day != month and max(day, month) <= 12:
        raise Refusal(_("“{date}” can be read two ways: write a date such as 2027-01-31.", date=text))
    return date(year, min(day, month), max(day, month))
