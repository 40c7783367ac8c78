"""Quick copies of a state, which share whatever never changes: that is most of a state."""

from collections.abc import Iterable
from copy import deepcopy
from dataclasses import fields, is_dataclass
from functools import cache
from types import UnionType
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
    if _FROZEN[kind]:
        return value
    if id(value) in done:
        return done[id(value)]
    if isinstance(value, tuple):
        return tuple.__new__(type(value), [_copied(item, done) for item in value])
    twin: Any
    if kind is Shelf:
        twin = done[id(value)] = Shelf(value)
    elif kind is list or isinstance(value, dict):
        twin = done[id(value)] = value.copy()
        if value and not _are_frozen(value if kind is list else value.values()):
            for key, item in enumerate(value) if kind is list else value.items():
                twin[key] = _copied(item, done)
    elif kind is set:
        twin = done[id(value)] = value.copy()
    elif names := _field_names(kind):
        twin = done[id(value)] = object.__new__(kind)
        for name in getattr(value, "__dict__", names):
            item = getattr(value, name)
            setattr(twin, name, item if _FROZEN[type(item)] else _copied(item, done))
    else:
        twin = deepcopy(value, done)
    return twin


@cache
def _field_names(kind: type) -> list[str]:
    return [field.name for field in fields(kind)] if is_dataclass(kind) else []


def _are_frozen(values: Iterable[Any]) -> bool:
    """By their few types, and not one by one: a map has thousands of cells."""
    return all(map(_FROZEN.__getitem__, set(map(type, values))))


class _FrozenKinds(dict[Any, bool]):
    """Whether the values of a type never change."""

    def __missing__(self, kind: Any) -> bool:
        if is_dataclass(kind):
            self[kind] = kind.__dataclass_params__.frozen  # type: ignore[union-attr]
        elif hasattr(kind, "_fields"):  # a named tuple is, if its parts are
            self[kind] = False  # for now, as it may be a part of itself
            self[kind] = all(self[kind.__annotations__.get(name)] for name in kind._fields)
        elif isinstance(kind, UnionType):
            self[kind] = all(self[each] for each in kind.__args__)
        else:
            self[kind] = isinstance(kind, type) and issubclass(kind, _FROZEN_CLASSES)
        return self[kind]


_FROZEN_CLASSES = (str, int, float, bytes, frozenset, type(None), Model, Lexicon)
_FROZEN = _FrozenKinds()
