"""Going through a form step by step, from the values that have been sent so far.

A field's input is named by its path, such as `f.clauses.0.debtor`. `PATH!` says that the step which begins
with that field is done. A `Parts` lists its parts' numbers under its path, and each one's form under theirs.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pydantic import ValidationError

from commands.forms.controls import Control, Values, control_of, keys_of
from ledger.core.model import Phrase
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.i18n.prose import prose
from ledger.language.patterns import write_phrase
from ledger.options.offers import Chosen, Field, Form, Offer, Parts, Pick, Spots

ROOT = "f"
JOINED = "+"  # after the path of a field that opened filled in: it starts no step of its own
_MOST_PARTS = 100


class DoneStep(NamedTuple):
    """A step that is done."""

    path: str
    lines: list[tuple[str, str]]  # each field's label, and its value in words
    button: str = "undo"  # the one that opens it again


class PartsList(NamedTuple):
    """The parts that there are, and those that may be added."""

    path: str
    field: Parts
    parts: list[tuple[str, str, str]]  # each one's path, its words, and its first step if it has any
    forms: list[tuple[str, Form]]  # by key


@dataclass
class Filling:
    """Where a form stands: either it has made its `phrase`, or the step at `path` is open."""

    form: Form
    values: dict[str, str]
    phrase: Phrase | None = None
    done: list[DoneStep] = field(default_factory=list)
    path: str = ""
    controls: list[Control] = field(default_factory=list)
    implied: list[Control] = field(default_factory=list)  # the last ones, if they left nothing to choose
    listing: PartsList | None = None
    part: tuple[str, Form] | None = None  # the one that the open step belongs to, and its path
    fault: str | None = None

    def steps(self, *, in_part: bool) -> list[DoneStep]:
        """The steps that gave something, in the open part or before it."""
        inside = f"{self.part[0]}." if self.part else "."
        return [step for step in self.done if step.lines and step.path.startswith(inside) == in_part]

    @property
    def hidden(self) -> dict[str, str]:
        """What the page must carry, besides the open step's inputs."""
        return {
            name: value
            for name, value in self.values.items()
            if not any(control.owns(name) for control in self.controls)
        }


def filled(form: Form, sent: Values) -> Filling:
    """`sent` has the fields, and the button that was pressed: `ok`, `undo`, `add` or `drop`."""
    values = {name: value for name, value in sent.items() if name.startswith(f"{ROOT}.")}
    _press(values, sent)
    filling = Filling(form, values)
    try:
        filling.phrase = _Walk(filling).through(form, ROOT)
    except _StepIsOpen:
        values.pop(f"{filling.path}!", None)
    return filling


def own_inputs(sent: Values) -> dict[str, str]:
    """Of all that a page sent, what `filled` reads."""
    return {
        name: value
        for name, value in sent.items()
        if name.startswith(f"{ROOT}.") or name in ("ok", "undo", "add", "drop")
    }


def first_spots(form: Form) -> list[str]:
    """Where the form can be begun from the map."""
    spots = next((control.spots for control in filled(form, {}).controls if control.spots), [])
    return [*spots, form.spot] if form.spot else spots


def may_begin_at(form: Form, spot: str) -> bool:
    first = next(iter(form.fields.values()), None)
    if isinstance(first, Pick) and isinstance(first.options, Spots):
        return spot == form.spot or first.options.has(spot)
    return spot in first_spots(form)


def begun_at(form: Form, spots: Sequence[str]) -> Filling:
    """The form with these spots picked in turn. A step that asks nothing else is done."""
    filling = filled(form, {})
    for spot in spots:
        for control in filling.controls:
            if there := [box for box in control.boxes if box.option.spot == spot]:
                *earlier, last = filling.controls
                sent = filling.values | {control.name: "", there[0].name: there[0].key}
                is_all = control is last and all(each.is_forced for each in earlier)
                if is_all and len(there) == 1 and there[0].name == control.name:
                    sent["ok"] = filling.path
                filling = filled(form, sent)
                break
    return filling


def form_keys(forms: Sequence[Form]) -> list[str]:
    return keys_of(
        (each.phrase.__name__, each.label, each.fixed, each.about and each.about.title) for each in forms
    )


def offers_by_key(offers: Sequence[Offer]) -> dict[str, Offer]:
    """A button's key is its order in words."""
    keys = iter(form_keys([offer for offer in offers if isinstance(offer, Form)]))
    return {next(keys) if isinstance(each, Form) else write_phrase(each.order): each for each in offers}


def forms_by_key(parts: Parts, made: Sequence[Any]) -> dict[str, Form]:
    """Those that may follow the parts that are made."""
    forms = [form for form in parts.forms(list(made)) if form.has_choices]
    return dict(zip(form_keys(forms), forms, strict=True))


def _press(values: dict[str, str], sent: Values) -> None:
    if path := sent.get("ok"):
        values[f"{path}!"] = "1"
    elif path := sent.get("undo"):
        values.pop(f"{path}!", None)
    elif added := sent.get("add"):
        _add(values, *added.rpartition("=")[::2])
    elif part := sent.get("drop"):
        _drop(values, part)


def _add(values: dict[str, str], path: str, key: str) -> None:
    numbers = values.get(path, "").split()[:_MOST_PARTS]
    number = next(str(number) for number in range(_MOST_PARTS + 1) if str(number) not in numbers)
    values[path], values[f"{path}.{number}"] = " ".join([*numbers, number]), key


def _drop(values: dict[str, str], part: str) -> None:
    path, _dot, number = part.rpartition(".")
    for name in [name for name in values if f"{name}.".startswith(f"{part}.")]:
        del values[name]
    values[path] = " ".join(each for each in values.get(path, "").split() if each != number)
    values.pop(f"{path}!", None)


def _asks(step: list[Control]) -> bool:
    return any(control.fault or not control.is_forced for control in step)


class _StepIsOpen(Exception):
    """The walk has reached a step that is still to fill in."""


class _Walk:
    def __init__(self, filling: Filling) -> None:
        self.filling, self.values = filling, filling.values

    def through(self, form: Form, path: str) -> Phrase:
        chosen: Chosen = dict(form.fixed)
        step: list[Control] = []
        last: list[Control] | PartsList = []  # what opens again if the whole is at fault
        for name, asked in form.fields.items():
            is_plain = isinstance(asked, Field) and not isinstance(asked, Parts)
            is_joined = f"{path}.{name}{JOINED}" in self.values and not any(each.fault for each in step)
            if not (is_plain or is_joined) and _asks(step):
                last, step = self._finish(step), []
            found = asked if isinstance(asked, Field) else asked(dict(chosen))
            value: Any = None
            if isinstance(found, Parts):
                value, last = self._parts(f"{path}.{name}", found)
            elif found:
                step.append(control_of(f"{path}.{name}", found, self.values))
                value = step[-1].value
            if value is not None:
                chosen[name] = value
        if _asks(step) or (step and not last and path == ROOT):
            last = self._finish(step)
        else:
            self.filling.implied = step
        try:
            phrase = form.made(chosen)
            fault = form.check(phrase) if form.check else None
        except Refusal as refusal:
            fault = str(refusal)
        except ValidationError:
            fault = _("These choices don't make an order.")
        if fault:
            self._reopen(last, fault)
        return phrase

    def _finish(self, step: list[Control]) -> list[Control]:
        path = step[0].name
        is_sent = f"{path}!" in self.values
        if is_sent and not any(control.fault for control in step):
            lines = [(control.field.label, control.told) for control in step if control.told]
            self.filling.done.append(DoneStep(path, lines))
            return step
        for control in step:
            control.fault = control.fault if is_sent else None
        self.filling.path, self.filling.controls = path, step
        raise _StepIsOpen

    def _parts(self, path: str, parts: Parts) -> tuple[Any, PartsList]:
        made: list[Any] = []
        shown: list[tuple[str, str, str]] = []
        forms = forms_by_key(parts, made)
        if path not in self.values and len(forms) == 1 and not parts.optional:
            _add(self.values, path, *forms)
        for number in self.values.get(path, "").split()[: 1 if parts.single else _MOST_PARTS]:
            place = f"{path}.{number}"
            if form := forms.get(self.values.get(place, "")):
                made.append(self._part(form, place, shown))
                forms = forms_by_key(parts, made)
            else:
                _drop(self.values, place)
                self.filling.fault = _("What you had chosen is no longer possible.")
        listing = PartsList(path, parts, shown, [] if parts.single and made else list(forms.items()))
        is_sent = f"{path}!" in self.values or (parts.single and made)
        if not is_sent or not (made or parts.optional):
            self.filling.path, self.filling.listing = path, listing
            self.filling.fault = _("Add at least one.") if is_sent else self.filling.fault
            raise _StepIsOpen
        if parts.single and made:
            self.filling.done.append(DoneStep(shown[0][0], [(parts.label, shown[0][1])], "drop"))
        else:
            self.filling.done.append(
                DoneStep(path, [(parts.label, "\n".join(text for _at, text, _step in shown))] * bool(made))
            )
        return (made[0] if parts.single else made) if made else None, listing

    def _part(self, form: Form, place: str, shown: list[tuple[str, str, str]]) -> Phrase:
        before = len(self.filling.done)
        try:
            phrase = self.through(form, place)
        except _StepIsOpen:
            self.filling.part = self.filling.part or (place, form)
            raise
        first_step = next((step.path for step in self.filling.done[before:]), "")
        del self.filling.done[before:]
        shown.append((place, prose(write_phrase, phrase), first_step))
        return phrase

    def _reopen(self, last: list[Control] | PartsList, fault: str) -> None:
        self.filling.fault = fault
        if last:
            self.filling.done.pop()
        if isinstance(last, PartsList):
            self.filling.path, self.filling.listing = last.path, last
        elif last:
            self.filling.path, self.filling.controls = last[0].name, last
        raise _StepIsOpen
