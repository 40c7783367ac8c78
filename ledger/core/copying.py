"""Quick copies of a state, which share whatever never changes: that is most of a state."""

from collections.abc import Collection
from copy import deepcopy
from dataclasses import fields, is_dataclass
from functools import cache
from itertools import chain
from typing import Any, TypeVar

from ledger.core.model import Model
from ledger.core.packing import Shelf
from ledger.names import Lexicon

_Value = TypeVar("_Value")


def copied(value: _Value) -> _Value:
    """As `deepcopy`, but it takes frozen models and frozen data classes at their word."""
    result: _Value = _copied(value, {})
    return result


def _copied(value: Any, done: dict[int, Any]) -> Any:
    """`done` has the copies so far, by their originals' ids: what is held twice is still held twice."""
    kind: type = type(value)
    if _is_frozen(kind):
        return value
    if id(value) in done:
        return done[id(value)]
    if isinstance(value, tuple):
        return tuple.__new__(type(value), [_copied(item, done) for item in value])
    twin: Any
    if kind is Shelf:
        twin = done[id(value)] = Shelf(value)
    elif isinstance(value, dict):
        twin = done[id(value)] = value.copy()
        if value and not _are_frozen(value.values()):
            for key, item in value.items():
                twin[key] = _copied(item, done)
    elif kind is list:
        twin = done[id(value)] = []
        twin += value if not value or _are_frozen(value) else [_copied(item, done) for item in value]
    elif kind is set:
        twin = done[id(value)] = value.copy()
    elif names := _field_names(kind):
        twin = done[id(value)] = object.__new__(kind)
        for name in getattr(value, "__dict__", names):
            setattr(twin, name, _copied(getattr(value, name), done))
    else:
        twin = deepcopy(value, done)
    return twin


@cache
def _field_names(kind: type) -> list[str]:
    return [field.name for field in fields(kind)] if is_dataclass(kind) else []


def _are_frozen(values: Collection[Any]) -> bool:
    """By their few types, and not one by one: a map has thousands of cells."""
    kinds = set(map(type, values))
    if kinds and all(issubclass(kind, tuple) for kind in kinds):
        return _are_frozen(list(chain.from_iterable(values)))
    return all(map(_is_frozen, kinds))


@cache
def _is_frozen(kind: type) -> bool:
    if is_dataclass(kind):
        return bool(kind.__dataclass_params__.frozen)  # type: ignore[attr-defined]
    return issubclass(kind, (str, int, float, bytes, frozenset, type(None), Model, Lexicon))
