"""Time zones, as people name them. A stored zone is an IANA name, or an offset such as UTC+05:30."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from ledger.errors import Refusal
from ledger.i18n import LANGUAGES, _
from ledger.late_regex import late_regex
from ledger.names import fold, suggesting

# An abbreviation means its region's wall clock all year, since people write EST in July too.
# A name that stands under several zones is asked about.
_CUSTOMARY = {
    "UTC": "utc, gmt, z, tu, zulu",
    "CET": "cet, cest, met, mest, hec, hnec, haec, central european, europe centrale",
    "EET": "eet, eest, eastern european",
    "WET": "wet, west, western european",
    "Europe/Paris": "francaise, french",
    "Europe/Brussels": "belge, belgian",
    "Europe/Zurich": "geneve, geneva, berne, bern, lausanne, swiss",
    "Europe/London": "bst, uk, british, anglaise, england, angleterre",
    "Europe/Dublin": "ist",
    "Europe/Madrid": "cordoba",
    "Europe/Moscow": "msk",
    "America/New_York": "est, edt, et, eastern, east coast, boston, georgia",
    "America/Montreal": "hne, hae, he, quebec, ottawa",
    "America/Chicago": "cst, cdt, ct, central",
    "America/Denver": "mst, mdt, mt, mountain",
    "America/Phoenix": "mst, arizona",
    "America/Los_Angeles": "pst, pdt, pt, pacific, pacifique, west coast, san francisco, seattle",
    "America/Vancouver": "victoria",
    "America/Anchorage": "akst, akdt, alaska",
    "America/Halifax": "ast, adt, atlantic, atlantique",
    "America/Puerto_Rico": "ast, san juan",
    "America/Argentina/Cordoba": "cordoba",
    "America/Argentina/San_Juan": "san juan",
    "Pacific/Honolulu": "hst, hawaii",
    "Pacific/Auckland": "nzst, nzdt, nzt",
    "Asia/Jerusalem": "ist",
    "Asia/Kolkata": "ist, delhi, new delhi, mumbai",
    "Asia/Riyadh": "ast",
    "Asia/Shanghai": "cst, beijing, pekin",
    "Asia/Tbilisi": "georgia",
    "Asia/Tokyo": "jst",
    "Asia/Seoul": "kst",
    "Australia/Sydney": "aest, aedt, aet",
    "Australia/Brisbane": "aest",
    "Australia/Melbourne": "victoria",
    "Australia/Perth": "awst",
}
_CITY = late_regex(
    r"(Africa|America|Antarctica|Asia|Atlantic|Australia|Europe|Indian|Pacific)/(?!(North|South|West)$).+"
)
_AROUND_A_NAME = late_regex(
    r"^(?:(?:in|en|a|l|la|le|the|heure|de|d|du|des|ete|hiver|normale|avancee) )+"
    r"|(?: (?:standard|daylight|summer|time))+$"
)
_OFFSET = late_regex(r"(?:utc|gmt|tu)?([-+])([0-9]{1,2})(?:[:h]?(00|30|45)|h)?")
_MISLEADING = late_regex(r"Etc/GMT[-+][1-9]|Factory|localtime", re.IGNORECASE)
_MOST_ASKED = 4


def zone_named(text: str) -> str:
    """The zone to store for an IANA name, a city, a country, an abbreviation or an offset."""
    bare = fold(text).strip("() ").replace(" ", "")
    if bare.startswith("etc/") and _MISLEADING.match(bare):
        message = _(
            "“{name}” counts its hours backwards. Write a city, or an offset such as UTC+1.", name=text
        )
        raise Refusal(message)
    if re.match(r"(?:utc|gmt|tu)?[-+]", bare):
        return _offset_named(bare, text)
    zones = _usual_names().get(_key(text)) or _translated_names().get(_key(text))
    if not zones:
        message = _("There is no time zone “{name}”: write one such as Europe/Paris.", name=text)
        cities = [name.rpartition("/")[2].replace("_", " ") for name in offered_zones()]
        raise Refusal(suggesting(message, text, offered_zones() if "/" in text else cities, cutoff=0.8))
    if len(zones) > 1:
        some = ", ".join(zones[:_MOST_ASKED]) + "…" * (len(zones) > _MOST_ASKED)
        raise Refusal(
            _("“{name}” could mean several time zones ({zones}): write yours.", name=text, zones=some)
        )
    return zones[0]


def zone_rules(zone: str | None) -> tzinfo:
    """Of a stored zone, or of UTC if there is none."""
    if zone and zone.startswith(("UTC+", "UTC-")):
        return datetime.strptime(zone, "UTC%z").tzinfo or ZoneInfo("UTC")
    return ZoneInfo(zone or "UTC")


def zone_in_words(zone: str) -> str:
    """A fixed zone is told by its offset: IANA's Etc/GMT-1 is UTC+1, and its EST has no summer."""
    if zone.startswith(("UTC+", "UTC-", "Etc/GMT")) or zone in ("EST", "MST", "HST"):
        return offset_in_words(datetime(2020, 1, 1, tzinfo=zone_rules(zone)))
    return zone


def offset_in_words(moment: datetime) -> str:
    offset = moment.utcoffset() or timedelta()
    hours, minutes = divmod(abs(offset) // timedelta(minutes=1), 60)
    sign = "+" if offset > timedelta() else "−"
    return f"UTC{sign}{hours}" + f":{minutes:02}" * bool(minutes) if offset else "UTC"


@cache
def offered_zones() -> list[str]:
    """Those that a list may offer: each means what it seems to."""
    return [*sorted(filter(_CITY.fullmatch, available_timezones())), "UTC"]


def _offset_named(bare: str, text: str) -> str:
    found = _OFFSET.fullmatch(bare)
    if not found or not -12 <= int(found[1] + found[2]) <= 14:
        raise Refusal(_("“{name}” is not an offset: write one such as UTC−4 or UTC+5:30.", name=text))
    offset = f"{found[2]:0>2}:{found[3] or '00'}"
    return "UTC" if offset == "00:00" else f"UTC{found[1]}{offset}"


def _key(name: str) -> str:
    """Alike for "New_York", "(New York time)" and "heure de New-York"."""
    return _AROUND_A_NAME.sub("", " ".join(re.findall(r"[^\s_'(),./-]+", fold(name))))


@cache
def _usual_names() -> dict[str, list[str]]:
    cities = sorted(offered_zones(), key=len, reverse=True)  # of one city's two names, the shorter wins
    names = {_key(zone.rpartition("/")[2]): [zone] for zone in cities}
    names |= {_key(zone): [zone] for zone in available_timezones() if not _MISLEADING.match(zone)}
    customary: dict[str, list[str]] = {}
    for zone, spellings in _CUSTOMARY.items():
        for spelling in spellings.split(", "):
            customary.setdefault(spelling, []).append(zone)
    return names | customary


@cache
def _translated_names() -> dict[str, list[str]]:
    """Cities and countries in each of our languages. Zones that keep the same time count as one."""
    by_time: dict[str, dict[tuple[timedelta | None, ...], str]] = {}
    known = set(offered_zones())
    for name, zone in _places():
        if zone in known:
            offsets = tuple(ZoneInfo(zone).utcoffset(datetime(2026, month, 1)) for month in (1, 7))
            by_time.setdefault(_key(name), {}).setdefault(offsets, zone)
    return {name: list(zones.values()) for name, zones in by_time.items()}


def _places() -> Iterator[tuple[str, str]]:
    from babel import Locale
    from babel.core import get_global

    for locale in map(Locale, LANGUAGES):
        yield from ((names["city"], zone) for zone, names in locale.time_zones.items() if "city" in names)
        for country, zones in get_global("territory_zones").items():
            best_known_first = sorted(zones, key=lambda zone: (not zone.startswith("Europe/"), len(zone)))
            yield from ((locale.territories.get(country, country), zone) for zone in best_known_first)
