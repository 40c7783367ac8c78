"""Unit types (N1), and how units are counted, stored and written."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Annotated, Literal, NamedTuple, get_args

from pydantic import Field

from ledger.core.model import Model, Phrase, Value
from ledger.i18n import N_, _, counted_name, language, listing, ngettext
from ledger.i18n.french import plural_of
from ledger.language.slots import Choice, Count, Listed, Name, OneOf
from ledger.names import Lexicon

Tier = Literal["improvised", "militia", "basic", "medium", "elite"]
Domain = Literal["land", "naval", "air"]
Front = Literal["land", "naval", "air", "all"]  # what a strike aims at, and a tally is kept for (N9, N36)
TIERS: tuple[Tier, ...] = get_args(Tier)
DOMAINS: tuple[Domain, ...] = get_args(Domain)
DOMAIN_WORDS = {"land": N_("land"), "naval": N_("naval"), "air": N_("air")}
LEVY = "improvised"


class UnitType(Model):
    tier: Tier
    attack: int
    defence: int
    initiative: int
    domain: Domain = "land"
    reach: tuple[Domain, ...] = ()
    upkeep: int = 0
    cost: int | None = None
    men: int = 0
    requires: tuple[str, ...] = ()
    nation: str | None = None  # the only one that recruits it (N38)
    plural: str | None = None
    # The default is what a ledger means by leaving it out, so it may never change.
    hit_points_per_defence: int = Field(3, exclude_if=lambda points: points == 3)

    @property
    def hit_points(self) -> int:
        return self.hit_points_per_defence * self.defence


HIT_POINTS_PER_DEFENCE = 3  # N1, for the types that are defined today
BUILT_IN_SCORES: dict[Tier, tuple[int, int, int]] = {
    "elite": (7, 5, 3),
    "medium": (5, 4, 2),
    "basic": (3, 2, 1),
    "militia": (2, 1, 0),
    "improvised": (1, 1, 0),
}
# The first is the French name; the others are spellings that players use too.
FRENCH_TIERS = {
    "elite": ("élite",),
    "medium": ("moyenne", "moyen"),
    "basic": ("basique", "base"),
    "militia": ("milice", "milicien"),
    "improvised": ("improvisée", "improvisé"),
}


def built_in_types() -> dict[str, UnitType]:
    return {
        tier: UnitType(
            tier=tier,
            attack=attack,
            defence=defence,
            initiative=initiative,
            hit_points_per_defence=HIT_POINTS_PER_DEFENCE,
        )
        for tier, (attack, defence, initiative) in BUILT_IN_SCORES.items()
    }


def type_name(key: str) -> str:
    """Orders name a type, whereas state and events hold its key: see `new_key`."""
    return key.partition(' "')[0]


def new_key(types: Mapping[str, UnitType], name: str, nation: str | None) -> str:
    """The first type of a name has it for a key. The next add their nation in quotes, which no name has."""
    return f'{name} "{nation or ""}"' if name in types else name


def type_key(types: Mapping[str, UnitType], name: str, owner: str | None) -> str:
    """The type that a name means among an owner's units: their own, else the common one, else any (N38)."""
    namesakes = {kind.nation: key for key, kind in types.items() if type_name(key) == name}
    return namesakes.get(owner) or namesakes.get(None) or next(iter(namesakes.values()), name)


def unit_lexicon(names: Iterable[str]) -> Lexicon:
    """From spellings to names. Given the types themselves, it knows their declared plurals too."""
    unknown = N_("There is no unit type “{name}”.")
    kinds = names.items() if isinstance(names, Mapping) else ()
    plurals = [(kind.plural, type_name(key)) for key, kind in kinds if kind.plural]
    declared = Lexicon(unknown, names := list(dict.fromkeys(map(type_name, names))), plurals)
    singulars = [(word, name) for name in names for word in (name, *FRENCH_TIERS.get(name, ()))]
    spellings = [
        (form, name) for word, name in singulars for form in (word, plural_of(word), *_plurals(word))
    ]
    guesses = [(form, name) for form, name in spellings if not declared.knows(form)]
    lexicon = Lexicon(unknown, names, [*plurals, *guesses])
    lexicon.spellings = dict(singulars)  # most of the plurals are guesses, never to be suggested
    return lexicon


def _plurals(word: str) -> list[str]:
    first, space, rest = word.partition(" ")
    forms = [f"{word}s", f"{word}x", f"{word}es", f"{first}s{space}{rest}", "s ".join(word.split()) + "s"]
    endings = (("y", "ies"), ("man", "men"), ("al", "aux"))
    return forms + [word.removesuffix(one) + many for one, many in endings if word.endswith(one)]


def unit_name(unit: str, count: int = 1) -> str:
    """A built-in type in the current language. A campaign's own types only take their plural."""
    unit = type_name(unit)
    if language() == "fr" and unit in FRENCH_TIERS:
        return FRENCH_TIERS[unit][0] + "s" * (count > 1)
    return unit if unit in FRENCH_TIERS else counted_name(unit, count)


class Group(NamedTuple):
    """Units that are alike in every way."""

    commander: str
    owner: str
    unit: str
    cell: str = ""  # their garrison; none in the reserve
    loan: int = 0  # the lease or stationing that they serve under
    stood: str = ""  # in a battle, the cell they came from; once committed, the cell they took
    levy: bool = False  # raised for one battle (N15)


Force = dict[Group, int]


class Troops(Value):
    """A group and its count, as events carry it."""

    count: int
    unit: str
    owner: str
    commander: str | None = None  # if not the owner
    cell: str | None = None
    loan: int | None = None
    stood: str | None = None
    levy: bool | None = None

    @property
    def group(self) -> Group:
        commander = self.commander or self.owner
        return Group(
            commander,
            self.owner,
            self.unit,
            self.cell or "",
            self.loan or 0,
            self.stood or "",
            bool(self.levy),
        )


def troops_of(force: Mapping[Group, int]) -> list[Troops]:
    return [_troops(group, count) for group, count in sorted(force.items()) if count]


@lru_cache(maxsize=1024)  # the same units are sent, engaged, lost and brought home
def _troops(group: Group, count: int) -> Troops:
    return Troops(
        count=count,
        unit=group.unit,
        owner=group.owner,
        commander=group.commander if group.commander != group.owner else None,
        cell=group.cell or None,
        loan=group.loan or None,
        stood=group.stood or None,
        levy=group.levy or None,
    )


def add(force: Force, group: Group, count: int) -> None:
    """Add units, or with a negative count take them away."""
    if total := force.get(group, 0) + count:
        force[group] = total
    else:
        force.pop(group, None)


def together(force: Force, more: Force) -> Force:
    whole = dict(force)
    for group, count in more.items():
        add(whole, group, count)
    return whole


def by_type(force: Mapping[Group, int]) -> dict[str, int]:
    counts: dict[str, int] = {}
    for group, count in force.items():
        counts[group.unit] = counts.get(group.unit, 0) + count
    return counts


def troops_text(troops: Iterable[Troops], of: str | None = None) -> str:
    """As in "6 elite, 4 medium of Condottieri". Units that belong to `of` go without their owner."""
    counts: dict[tuple[str, str], int] = {}
    for part in troops:
        key = "" if of in (None, part.owner) else part.owner, part.unit
        counts[key] = counts.get(key, 0) + part.count
    owned: dict[str, list[str]] = {}
    for (owner, unit), count in sorted(counts.items(), key=lambda item: (item[0][0], _rank(item[0][1]))):
        owned.setdefault(owner, []).append(f"{count} {unit_name(unit, count)}")
    if language() == "fr":  # each owner is named once
        groups = [(owner, listing(units)) for owner, units in owned.items()]
    else:
        groups = [(owner, text) for owner, units in owned.items() for text in units]
    parts = [_("{units} of {owner}", units=text, owner=owner) if owner else text for owner, text in groups]
    text = (", plus " if language() == "fr" else ", ").join(parts)
    return text or ngettext("{count} unit", "{count} units", 0)


def force_text(force: Mapping[Group, int], nation: str) -> str:
    return troops_text(troops_of(force), nation)


def asks_text(asks: Iterable["UnitCount"], nation: str) -> str:
    troops = [Troops(count=ask.count, unit=ask.unit, owner=ask.owner or nation) for ask in asks]
    return troops_text(troops, nation)


def people_text(count: int) -> str:
    return ngettext("{count} inhabitant", "{count} people", count)


def _rank(unit: str) -> tuple[int, str]:
    return (-TIERS.index(unit) if unit in TIERS else -len(TIERS)), unit


class _UnitName(Name):
    def write(self, value: str) -> str:
        return super().write(unit_name(value))


UNIT = _UnitName("unit", N_("TYPE"))
CELL = Name("cell", N_("CELL"))
DOMAIN = Choice(
    {
        "land": ("land", "terre|terrestre|terrestres"),
        "naval": ("naval|sea", "mer|naval|navale|navales|navals"),
        "air": ("air", "air|aérien|aérienne|aériennes|aéronavale|aéronavales"),
    }
)


class UnitCount(Phrase):
    ENGLISH = ("{count} {unit} (units|unit) [of {owner}]",)
    FRENCH = ("{count} (unités|unité|troupes|troupe) (d'|de) {unit} [de|d'|des|du {owner}]",)
    count: Count
    unit: Annotated[str, UNIT]
    owner: Annotated[str | None, Name("player", N_("NATION"))] = None


class _UnitCountSlot(OneOf):
    def write(self, value: Phrase) -> str:
        assert isinstance(value, UnitCount)
        plural = (
            value.model_copy(update={"unit": unit_name(value.unit, value.count)})
            if language() == "fr"
            else value
        )
        return super().write(plural)


UNITS = Listed(_UnitCountSlot(N_("UNITS"), UnitCount), N_("UNITS"))
CELLS = Listed(CELL, N_("CELLS"))

CellName = Annotated[str, CELL]
Units = Annotated[list[UnitCount], Field(min_length=1), UNITS]
