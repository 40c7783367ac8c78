"""The inputs with which a form opens already filled in."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from commands.forms.controls import ORDER_OF, control_of, counter_keys, keys_of
from commands.forms.filling import JOINED, ROOT, filled, forms_by_key
from ledger.core.model import Phrase
from ledger.options.offers import Counters, Field, Form, Option, Parts, Pick, Place, Ranking, Words

Inputs = dict[str, str]


class Misfit(Exception):
    """The form has no place for one of the values."""


def inputs_for(form: Form, given: Mapping[str, Any], path: str = ROOT) -> Inputs:
    """A field that isn't given keeps its default. All that is given shows at once, and not step by step."""
    inputs: Inputs = {}
    chosen, is_known = dict(form.fixed), True
    if any(given.get(name, value) != value for name, value in chosen.items()):
        raise Misfit
    for name, asked in form.fields.items():
        place = f"{path}.{name}"
        found = asked if isinstance(asked, Field) else asked(dict(chosen)) if is_known else None
        if found is None:
            if given.get(name):
                raise Misfit
            continue
        if isinstance(found, Parts):
            value = given.get(name)
            inputs |= _parts(place, found, [value] if value and found.single else value or [])
        else:
            if name in given:
                inputs |= _inputs(place, found, given[name]) | {place + JOINED: "1"}
            value = given[name] if name in given else control_of(place, found, {}).value
        if value is not None:
            chosen[name] = value
        is_known &= value is not None or found.optional
        if path != ROOT:
            inputs[f"{place}!"] = "1"
    return inputs


def sent_unchanged(form: Form, inputs: Inputs) -> Phrase | None:
    """What the form gives to someone who only goes on, step after step."""
    filling, passed = filled(form, inputs), set()
    while filling.phrase is None and filling.path not in passed:
        passed.add(filling.path)
        filling = filled(form, filling.values | {"ok": filling.path})
    return filling.phrase


def _parts(path: str, parts: Parts, given: Sequence[Phrase]) -> Inputs:
    inputs = {path: " ".join(map(str, range(len(given))))} if given else {}
    for number, part in enumerate(given):
        inputs |= _part(f"{path}.{number}", forms_by_key(parts, given[:number]), part)
    return inputs


def _part(path: str, forms: Mapping[str, Form], part: Phrase) -> Inputs:
    for key, form in forms.items():
        if form.phrase is type(part):
            with suppress(Misfit):
                return {path: key} | inputs_for(form, dict(part), path)
    raise Misfit


def _inputs(name: str, field: Field, value: Any) -> Inputs:
    match field:
        case Pick(many=True):
            keys = [_key(field.options, item) for item in value or ()]
            return {name: "", name + ORDER_OF: " ".join(keys)} | {f"{name}~{key}": key for key in keys}
        case Pick():
            return {name: "" if value is None and field.optional else _key(field.options, value)}
        case Ranking():
            return {f"{name}~{rank}": _key(field.options, item) for rank, item in enumerate(value or ())}
        case Counters():
            counts = dict(_counted(field, item) for item in value or ())
            dials = {f"{name}~{key}": str(counts.get(key, 0)) for key in counter_keys(field)}
            return dials | {name + ORDER_OF: " ".join(counts)}
        case Place():
            x, y = (f"{tenths / 10:g}" for tenths in value) if value else ("", "")
            return {f"{name}~x": x, f"{name}~y": y}
    write = field.write if isinstance(field, Words) else str
    return {name: "" if value is None else write(value)}


def _key(options: Sequence[Option], value: Any) -> str:
    values = [option.value for option in options]
    if value not in values:
        raise Misfit
    return keys_of(values)[values.index(value)]


def _counted(counters: Counters, item: Any) -> tuple[str, int]:
    """The counter that makes this item, and with which of the item's numbers."""
    numbers = [held for _name, held in item if type(held) is int] if isinstance(item, Phrase) else [1]
    for key, counter in zip(counter_keys(counters), counters.counters, strict=True):
        for number in numbers:
            if counter.make(number) == item:
                return key, number
    raise Misfit
