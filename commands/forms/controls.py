"""Each kind of field: what its inputs hold, and the value that they give."""

import dataclasses
import math
import re
from collections.abc import Iterable, Mapping
from hashlib import sha256
from typing import Any, NamedTuple

from ledger.errors import Refusal
from ledger.i18n import _, language, listing
from ledger.names import fold
from ledger.options.offers import Counter, Counters, Field, Option, Pick, Place, Quantity, Ranking, Words

Values = Mapping[str, str]

ORDER_OF = "^"  # after a list's name: the keys of the items that it opened with, which keep their order

MOST_LISTED = 200  # of the spots of a map: beyond that, one is tapped or typed

_SPARE_RANKS = 3
_WHOLE = re.compile(r"[-+]?[0-9]{1,18}")
_TENTHS = re.compile(r"[-+]?[0-9]{1,9}(\.[0-9]*)?")


class ChoiceInput(NamedTuple):
    """A radio button or a checkbox."""

    name: str
    key: str
    option: Option
    checked: bool


class CounterInput(NamedTuple):
    name: str
    counter: Counter
    text: str


@dataclasses.dataclass
class Control:
    """A field of a form, with what its inputs hold and the value or the fault that they give."""

    name: str  # its inputs have this name, or begin with it and a tilde
    field: Field
    value: Any = None
    told: str = ""  # the value in words
    fault: str | None = None
    text: str = ""
    point: tuple[str, str] = ("", "")
    boxes: list[ChoiceInput] = dataclasses.field(default_factory=list)
    ranks: list[list[ChoiceInput]] = dataclasses.field(default_factory=list)
    dials: list[CounterInput] = dataclasses.field(default_factory=list)

    @property
    def kind(self) -> str:
        return type(self.field).__name__.lower()

    @property
    def is_forced(self) -> bool:
        """Whether there is nothing to choose."""
        return isinstance(self.field, Pick) and len(self.boxes) == 1 and not self.field.optional

    @property
    def fits_a_menu(self) -> bool:
        """Whether it is one choice among bare labels, which would be long, or may be left empty."""
        is_single = isinstance(self.field, Pick) and not self.field.many
        is_bare = not any(box.option.note for box in self.boxes)
        return is_single and is_bare and (len(self.boxes) > 6 or self.field.optional)

    @property
    def spots(self) -> list[str]:
        return [box.option.spot for box in self.boxes if box.option.spot]

    @property
    def is_typed(self) -> bool:
        """Whether it is a choice among so many spots that they are named instead of listed."""
        return len(self.boxes) > MOST_LISTED and len(set(self.spots)) == len(self.boxes)

    def owns(self, name: str) -> bool:
        return name.partition("~")[0] == self.name


def keys_of(things: Iterable[object]) -> list[str]:
    """A short digest of each. Its place in the list would mean something else once the game has moved on."""
    keys: dict[str, None] = {}
    for thing in things:
        key = sha256(repr(thing).encode(errors="replace")).hexdigest()[:10]
        while key in keys:
            key += "x"
        keys[key] = None
    return list(keys)


def control_of(name: str, asked: Field, values: Values) -> Control:
    """Read a field's inputs. Until they have been sent, they hold its default."""
    control = Control(name, asked)
    try:
        match asked:
            case Pick():
                _pick(control, asked, values)
            case Ranking():
                _ranking(control, asked, values)
            case Quantity():
                _quantity(control, asked, values)
            case Words():
                _words(control, asked, values)
            case Counters():
                _counters(control, asked, values)
            case Place():
                _place(control, asked, values)
    except Refusal as refusal:
        control.fault = str(refusal)
    if control.value is None and not (asked.optional or control.fault or control.told):
        control.fault = _("Make a choice.") if isinstance(asked, Pick | Place) else _("Fill this in.")
    return control


def _pick(control: Control, pick: Pick, values: Values) -> None:
    name, is_sent = control.name, control.name in values
    defaults = list(pick.default or ()) if pick.many else [pick.default]
    is_forced = len(pick.options) == 1 and not pick.optional
    for key, option in zip(keys_of(option.value for option in pick.options), pick.options, strict=True):
        sent = f"{name}~{key}" in values if pick.many else values.get(name) == key
        checked = sent if is_sent else is_forced or option.value in defaults
        control.boxes.append(ChoiceInput(f"{name}~{key}" if pick.many else name, key, option, checked))
    if control.is_typed:
        _take_typed(control, pick, values.get(name, ""))
    if chosen := _as_opened({box.key: box.option for box in control.boxes if box.checked}, name, values):
        control.value = [option.value for option in chosen] if pick.many else chosen[0].value
        control.told = listing(option.label for option in chosen)
        if pick.check:
            pick.check(control.value)
    elif not pick.many and values.get(name, "").strip():
        raise Refusal(_("What you had chosen is no longer possible."))


def _take_typed(control: Control, pick: Pick, text: str) -> None:
    """Tick the spots that it names, by themselves or by the places' own names."""
    ticked = [box.option.spot or "" for box in control.boxes if box.checked]
    control.text = ", ".join(ticked) or text
    if ticked or not text.strip():
        return
    places = {
        fold(name): k
        for k, box in enumerate(control.boxes)
        for name in (*box.option.label.split(" · "), box.option.spot or "")
    }
    for name in filter(None, map(str.strip, text.split(",") if pick.many else [text])):
        if (k := places.get(fold(name))) is None:
            raise Refusal(_("“{name}” is not among the places that you can choose here.", name=name[:60]))
        control.boxes[k] = control.boxes[k]._replace(checked=True)


def _as_opened(items: dict[str, Any], name: str, values: Values) -> list[Any]:
    keys = dict.fromkeys([*values.get(name + ORDER_OF, "").split(), *items])
    return [items[key] for key in keys if key in items]


def _ranking(control: Control, ranking: Ranking, values: Values) -> None:
    options = dict(zip(keys_of(option.value for option in ranking.options), ranking.options, strict=True))
    sent = (values.get(f"{control.name}~{rank}", "") for rank in range(len(options)))
    keys = list(dict.fromkeys(key for key in sent if key in options))
    for rank, picked in enumerate([*keys, *[""] * _SPARE_RANKS][: len(options)]):
        name = f"{control.name}~{rank}"
        control.ranks.append([ChoiceInput(name, key, each, key == picked) for key, each in options.items()])
    if keys:
        control.value = [options[key].value for key in keys]
        control.told = ", ".join(options[key].label for key in keys)


def _quantity(control: Control, quantity: Quantity, values: Values) -> None:
    control.text = values.get(control.name, "" if quantity.default is None else str(quantity.default))
    if control.text.strip():
        control.value = _whole(control.text, quantity.least, quantity.most)
        control.told = f"{control.value}\xa0{quantity.unit}".strip()


def _words(control: Control, words: Words, values: Values) -> None:
    control.text = values.get(control.name, words.default)
    text = " ".join(control.text.split())  # an order is one line
    if '"' in text:  # and its text goes between the kind of quotation marks that it lacks
        text = re.sub("« ?| ?»", '"', text)
    if text:
        control.value, control.told = words.read(text), text


def counter_keys(counters: Counters) -> list[str]:
    return keys_of(counter.make(1) for counter in counters.counters)


def _counters(control: Control, counters: Counters, values: Values) -> None:
    keys = counter_keys(counters)
    for key, counter in zip(keys, counters.counters, strict=True):
        name = f"{control.name}~{key}"
        control.dials.append(CounterInput(name, counter, values.get(name, str(counter.default))))
    counts = [
        (dial.counter, _whole(dial.text.strip() or "0", 0, dial.counter.most)) for dial in control.dials
    ]
    total = sum(counter.weight * count for counter, count in counts)
    if not any(count for _counter, count in counts):
        if counters.optional:
            return
        if counters.least <= 1:
            raise Refusal(_("Take at least one."))
    words = {"total": f"{total}\xa0{counters.unit}".strip()}
    if total < counters.least:
        raise Refusal(_("That makes {total}, and it takes at least {least}.", least=counters.least, **words))
    if counters.most is not None and total > counters.most:
        raise Refusal(_("That makes {total}, and the most is {most}.", most=counters.most, **words))
    counts = _as_opened(dict(zip(keys, counts, strict=True)), control.name, values)
    control.value = [counter.make(count) for counter, count in counts if count]
    control.told = listing(f"{counter.label} ×\xa0{count}" for counter, count in counts if count)


def _place(control: Control, place: Place, values: Values) -> None:
    name = control.name
    for key, option in zip(keys_of(each.value for each in place.suggested), place.suggested, strict=True):
        control.boxes.append(ChoiceInput(name, key, option, values.get(name) == key))
    x, y = (f"{tenths / 10:g}" for tenths in place.default) if place.default else ("", "")
    control.point = values.get(f"{name}~x", x), values.get(f"{name}~y", y)
    point = next((box.option.value for box in control.boxes if box.checked), None)
    if point is None:
        if not "".join(control.point).strip():
            return
        left, top, right, bottom = place.bounds
        point = _tenths(control.point[0], left, right), _tenths(control.point[1], top, bottom)
        if place.within and math.dist(point, place.within[:2]) > place.within[2]:
            reach = f"{_decimal(place.within[2])}\xa0{place.unit}".strip()
            raise Refusal(_("That is too far: the most is {most}.", most=reach))
    control.value, control.told = place.make(*point), f"x\xa0{_decimal(point[0])}, y\xa0{_decimal(point[1])}"


def _whole(text: str, least: int, most: int) -> int:
    digits = "".join(text.split()).replace("−", "-")
    if not (_WHOLE.fullmatch(digits) and least <= int(digits) <= most):
        raise Refusal(_("Give a whole number from {least} to {most}.", least=least, most=most))
    return int(digits)


def _tenths(text: str, least: int, most: int) -> int:
    digits = text.strip().replace(",", ".")
    if not (_TENTHS.fullmatch(digits) and least <= (tenths := round(10 * float(digits))) <= most):
        raise Refusal(
            _("Here a number must be from {least} to {most}.", least=_decimal(least), most=_decimal(most))
        )
    return tenths


def _decimal(tenths: int) -> str:
    return f"{tenths / 10:g}".replace(".", "," if language() == "fr" else ".")
