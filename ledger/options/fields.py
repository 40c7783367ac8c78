"""The fields of a form. Their labels and notes are already in the reader's language."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from ledger import limits

if TYPE_CHECKING:
    from ledger.options.offers import Blank


class Option(NamedTuple):
    value: Any
    label: str
    note: str = ""  # its cost, or its consequence
    spot: str | None = None  # where it can be tapped, among the spots of the player's own map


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

    blanks: Callable[[list[Any]], Sequence["Blank"]]  # what may follow the parts that there are
    single: bool = False
