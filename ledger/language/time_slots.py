"""The slots in which an order gives a time zone, a moment or a time that recurs."""

from ledger.core import times
from ledger.core.times import Recurrence
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.language.patterns import Matches, Reader, Slot
from ledger.language.slots import Moment


class Zone(Slot):
    _LEAD_IN = ("heure", "de", "d'", "in", "en")

    def match(self, reader: Reader, position: int) -> Matches:
        while reader.key(position) in self._LEAD_IN:
            position += 1
        if position >= len(reader.tokens) or reader.tokens[position].is_punctuation:
            reader.expect(position, N_("a time zone such as Europe/Paris"))
            return
        try:
            yield times.zone_named(reader.tokens[position].text.strip("()")), position + 1
        except Refusal as refusal:
            reader.complain(position + 1, refusal)

    def placeholder(self) -> str:
        return N_("ZONE")


class When(Moment):
    """A moment with no offset is in the zone that follows it, or else in the campaign's."""

    def match(self, reader: Reader, position: int) -> Matches:
        for moment, end in super().match(reader, position):
            clock = reader.state and reader.state.schedule
            is_bare = len(moment) <= len("2027-01-31T20:00")
            zones = list(Zone().match(reader, end)) if is_bare and end < len(reader.tokens) else []
            for zone, after in zones or [(clock.zone if clock and is_bare else None, end)]:
                try:
                    yield times.stored(times.instant(moment, zone), zone) if zone else moment, after
                except OverflowError:
                    reader.complain(after, Refusal(_("There is no such date as {date}.", date=moment)))

    def write(self, value: str) -> str:
        moment, zone = moment_and_zone(value)
        return f"{moment[:16]} {zone}" if zone else value

    def placeholder(self) -> str:
        return N_("YYYY-MM-DD [HH:MM] [ZONE]")


class Every(Slot):
    _MOST_WORDS = 20

    def match(self, reader: Reader, position: int) -> Matches:
        for end in range(min(position + self._MOST_WORDS, len(reader.tokens)), position, -1):
            try:
                every = Recurrence.read(reader.span(position, end))
            except Refusal:
                continue
            yield str(every), end
        reader.expect(position, N_("days and a time, such as sunday 20:00"))

    def write(self, value: str) -> str:
        return Recurrence.read(value).in_words()

    def placeholder(self) -> str:
        return N_("DAY HH:MM")


def moment_and_zone(when: str) -> tuple[str, str | None]:
    moment, _bracket, zone = when.removesuffix("]").partition("[")
    return moment, zone or None
