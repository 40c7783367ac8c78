"""Dates, times and zones as people write them."""

from datetime import UTC, datetime

import pytest

from ledger.core import times
from ledger.core.deadlines import clock_in_words
from ledger.core.state import Clock
from ledger.core.zones import offered_zones, zone_in_words, zone_named, zone_rules
from tests.support import Play

pytestmark = pytest.mark.usefixtures("calendar")


@pytest.fixture
def ford():
    return Play.example("the-ford")


def deadline_in_utc(play):
    return f"{times.instant(play.state.deadline).astimezone(UTC):%m-%d %H:%M}"


@pytest.mark.parametrize(
    ("zones", "january", "july"),
    [
        ("GMT+1|GMT + 1|utc+01:00|+0100|+01:00|(UTC+1)|UTC +1h", "19:00", "19:00"),
        ("UTC-4|UTC−4|GMT–4|-0400", "00:00", "00:00"),
        ("UTC+5:30|+0530|GMT+5h30|India|Inde", "14:30", "14:30"),
        ("GMT|UTC|Z|UTC+0|TU", "20:00", "20:00"),
        (
            "EST|EDT|ET|Eastern Time|New York|new-york|heure de l'Est|Montréal|heure du Québec",
            "01:00",
            "00:00",
        ),
        ("PST|PDT|US Pacific|Pacific Standard Time|Los Angeles", "04:00", "03:00"),
        (
            'CET|CEST|Paris time|(heure de Paris)|, heure française|Bruxelles|"Genève"|Allemagne',
            "19:00",
            "18:00",
        ),
        ("BST|Londres|UK time|in London|Lisbonne", "20:00", "19:00"),
        ("La Réunion|heure de la Réunion", "16:00", "16:00"),
    ],
)
def test_a_zone_means_what_its_writer_meant(ford, zones, january, july):
    for zone in zones.split("|"):
        for month, expected in (("01", january), ("07", july)):
            ford(f"referee: deadline 2035-{month}-12 20:00 {zone}")
            assert deadline_in_utc(ford)[6:] == expected, zone
        ford(f"referee: clock every sunday 20:00 {zone} auto")
        ford("referee: deadline 2035-07-12 20:00")
        assert deadline_in_utc(ford)[6:] == july, zone


@pytest.mark.parametrize(
    ("spellings", "expected", "every"),
    [
        ("8pm|8 PM|8 p.m.|8h du soir|8 heures du soir|20h|20 heures|20:00:00", "12 20:00", "sunday 20:00"),
        ("8:30 PM|8.30pm|20h30|20 h 30|20\xa0h\xa030|20H30|8h30 du soir", "12 20:30", "sunday 20:30"),
        ("8am|8:00|8h du matin", "12 08:00", "sunday 08:00"),
        ("12 PM|noon|12 noon|midi", "12 12:00", "sunday 12:00"),
        ("2h de l’après-midi", "12 14:00", "sunday 14:00"),
        ("12 AM|00:00|0h", "12 00:00", "sunday 00:00"),
        ("midnight|minuit|24:00|24h|12h du soir", "13 00:00", "monday 00:00"),
    ],
)
def test_a_time_of_day(ford, spellings, expected, every):
    for time in spellings.split("|"):
        for order in (f"deadline 2035-07-12 {time} GMT", f"échéance le 12 juillet 2035 à {time}"):
            ford(f"referee: {order}")
            assert deadline_in_utc(ford) == f"07-{expected}", order
        for order in (f"clock every Sun. at {time} UTC", f"horloge tous les dimanches à {time} UTC"):
            ford(f"referee: {order}")
            assert ford.state.schedule.every == every, order


@pytest.mark.parametrize(
    "date",
    [
        "25 July 2035",
        "July 25th, 2035,",
        "Wed, Jul 25 2035",
        "mercredi 25 juil. 2035",
        "7/25/2035",
        "25.07.2035",
    ],
)
def test_a_date(ford, date):
    ford(f"referee: deadline {date} 8 p.m.")
    assert deadline_in_utc(ford) == "07-25 20:00"


@pytest.mark.parametrize(
    ("order", "cause"),
    [
        ("deadline 2035-07-12 20:00 IST", "Europe/Dublin, Asia/Jerusalem, Asia/Kolkata"),
        ("clock every sunday 8pm CST auto", "“CST” could mean several"),
        ("clock Cordoba", "Europe/Madrid, America/Argentina/Cordoba"),
        ("clock Espagne", "(Europe/Madrid, Atlantic/Canary)"),
        ("clock Canada", "several time zones"),
        ("clock Etc/GMT+1", "backwards"),
        ("clock UTC+25", "not an offset"),
        ("deadline 2035-07-12 20:00 UTC +5.5", "not an offset"),
        (
            "clock every sunday 8pm New Yrok auto",
            "“New Yrok”: write one such as Europe/Paris. Did you mean “New York”",
        ),
        ("clock every sunday 8pm", "a time zone"),
        ("clock every sunday 13:00 AM Paris", "no such time of day"),
        ("clock every sunday at 8 Paris", "days and a time"),
        ("clock every other sunday 8pm Paris", "the days and the time"),
        ("horloge chaque dimanche soir à 8h Paris", "the days and the time"),
        ("deadline 2035-07-12 24:30 Paris", "no such time of day"),
        ("deadline 2035-07-12 at 8 Paris", "Write the time"),
        ("deadline 12 July 8pm Paris", "needs its year"),
        ("deadline 31 June 2035 Paris", "no such date"),
        ("deadline 9999-12-31 midnight Paris", "no such date"),
        ("deadline Friday 12 July 2035", "is Thursday 12 July 2035"),
        ("deadline 07/12/2035", "two ways"),
        ("deadline sunday 20:00", "a date such as"),
        ("deadline 2035-10-28 02:30 Paris", "write UTC+2 or UTC+1"),
    ],
)
def test_a_refusal_names_the_real_cause(ford, order, cause):
    assert cause in ford.refused(f"referee: {order}")


@pytest.mark.parametrize("offset", ["+0530", "+05:30"])
def test_an_offset_may_be_joined_to_its_time(ford, offset):
    ford(f"referee: deadline 2035-07-12T20:00{offset}")
    assert ford.state.deadline == "2035-07-12T20:00+05:30"


def test_a_deadline_with_no_zone_follows_the_last(ford):
    ford("referee: deadline 2035-07-12 20:00 Paris", "referee: deadline 2035-07-13 20:00")
    assert deadline_in_utc(ford) == "07-13 18:00"
    ford("referee: clock New York", "referee: deadline 2035-07-13 10:00")
    assert deadline_in_utc(ford) == "07-13 14:00"


def test_an_offset_is_shown_as_it_was_meant(ford):
    assert "20:00 (UTC+1)" in ford("referee: deadline 2035-07-12 20:00 GMT+1")
    assert "20:00 (CEST)" in ford("referee: deadline 2035-07-12 20:00 CET")
    assert "(UTC+5:30)" in ford("referee: clock every day 8pm +0530")
    first = times.Recurrence.read("day 8pm").first_after(datetime(2035, 7, 1, tzinfo=UTC), "UTC+05:30")
    assert first == datetime(2035, 7, 1, 14, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    ("stored", "shown"), [("Etc/GMT+1", "UTC−1"), ("Etc/GMT-2", "UTC+2"), ("EST", "UTC−5")]
)
def test_a_fixed_zone_of_ianas_keeps_its_meaning_and_is_shown_by_it(stored, shown):
    assert f"({shown})" in clock_in_words(Clock(zone=stored))[0]
    july = datetime(2035, 7, 1)
    assert zone_rules(zone_named(shown)).utcoffset(july) == zone_rules(stored).utcoffset(july)


def test_every_offered_zone_is_read_and_shown_as_itself():
    assert [zone for zone in offered_zones() if zone_in_words(zone_named(zone)) != zone] == []
    assert not {"EST", "Etc/GMT+1"} & set(offered_zones())
