"""What a player is offered: buttons, and forms with their fields, all in the reader's language."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from ledger import limits
from ledger.core.model import Order, Phrase


class Option(NamedTuple):
    value: Any
    label: str
    note: str = ""  # its cost, or its consequence
    spot: str | None = None  # where it can be tapped, among the spots of the player's own map


class Spots(Sequence[Option]):
    """Options on a map, which may be thousands. They are listed only once their form is opened."""

    def __init__(
        self,
        spots: Collection[str],
        fits: Callable[[str], object],
        options: Callable[[Iterable[str]], list[Option]],
    ) -> None:
        self._spots, self._fits, self._options = spots, fits, options

    def has(self, spot: str) -> bool:
        return spot in self._spots and bool(self._fits(spot))

    def __bool__(self) -> bool:
        return any(map(self._fits, self._spots))

    def __len__(self) -> int:
        return len(self._listed)

    def __getitem__(self, index: Any) -> Any:
        return self._listed[index]

    @cached_property
    def _listed(self) -> list[Option]:
        return self._options(filter(self._fits, self._spots))


class Counter(NamedTuple):
    make: Callable[[int], Any]  # the list's item for so many
    label: str
    most: int
    default: int = 0
    note: str = ""
    weight: int = 1  # what each one adds to the total


@dataclass(frozen=True)
class Field:
    label: str
    _: KW_ONLY
    hint: str = ""
    optional: bool = False  # left empty, it gives nothing, and the phrase has its default


@dataclass(frozen=True)
class Pick(Field):
    """One of some values, or with `many` a list of them."""

    options: Sequence[Option]
    default: Any = None
    many: bool = False
    check: Callable[[Any], None] | None = None  # may refuse what is picked


@dataclass(frozen=True)
class Ranking(Field):
    """Some of the values, from first to last."""

    options: Sequence[Option]


@dataclass(frozen=True)
class Quantity(Field):
    least: int = 1
    most: int = limits.NUMBER
    default: int | None = None
    unit: str = ""


@dataclass(frozen=True)
class Words(Field):
    default: str = ""
    long: bool = False
    read: Callable[[str], Any] = str  # may refuse
    suggested: Sequence[str] = ()
    write: Callable[[Any], str] = str  # a value as `read` takes it


@dataclass(frozen=True)
class Counters(Field):
    """A list with an item for each counter above zero. Their weights add up to a total, within bounds."""

    counters: Sequence[Counter]
    unit: str = ""  # of the total, which is shown if it has one
    least: int = 1
    most: int | None = None


@dataclass(frozen=True)
class Place(Field):
    """A point, to a tenth of a unit. All its lengths are in tenths."""

    make: Callable[[int, int], Any]
    bounds: tuple[int, int, int, int]  # least x, least y, most x, most y
    default: tuple[int, int] | None = None
    within: tuple[int, int, int] | None = None  # a circle: x, y and radius
    suggested: Sequence[Option] = ()  # each value is an (x, y)
    unit: str = ""


@dataclass(frozen=True)
class Parts(Field):
    """Phrases that are added one by one, such as clauses. With `single`, one phrase and not a list."""

    forms: Callable[[list[Any]], Sequence["Form"]]  # what may follow the parts that there are
    single: bool = False


Chosen = dict[str, Any]
Step = Callable[[Chosen], Field | None]  # a field that follows from those before it; None leaves it out


@dataclass(frozen=True)
class Decision:
    """Something to decide. The offers about decisions of one title share a card, at the top of the page."""

    title: str
    facts: Sequence[str] = ()
    spots: Sequence[str] = ()  # ringed on their map
    urgent: bool = True  # others wait for it
    may_roll: bool = True  # False spares a page the trial of each answer


@dataclass(frozen=True)
class Answer:
    """A whole order, as a button."""

    order: Order
    label: str
    consequence: str = ""
    _: KW_ONLY
    about: Decision | None = None
    group: str = ""  # its heading in the menu, if it is about no decision
    confirm: bool = False  # its preview comes first: for what is grave, and isn't asked for
    leads_to_dice: bool = False  # in a later entry: dice that it rolls itself are noticed


@dataclass(frozen=True)
class Form:
    """A form, for an order or for a part of one."""

    phrase: type[Phrase]
    label: str
    fields: Mapping[str, Field | Step] = field(default_factory=dict)  # in the order in which they are asked
    _: KW_ONLY
    fixed: Mapping[str, Any] = field(default_factory=dict)
    hint: str = ""
    about: Decision | None = None
    group: str = ""
    make: Callable[[Chosen], Phrase] | None = None  # where the form's fields aren't the phrase's own
    check: Callable[[Any], str | None] | None = None  # what is wrong with a phrase that each field allows
    leads_to_dice: bool = False
    spot: str | None = None  # a tap there on their map offers it, as on a spot of its first pick

    @property
    def has_choices(self) -> bool:
        """False if it asks for a pick among nothing."""
        return all(each.options or each.optional for each in self.fields.values() if isinstance(each, Pick))

    def made(self, chosen: Chosen) -> Phrase:
        return self.make(chosen) if self.make else self.phrase(**chosen)


Offer = Answer | Form
