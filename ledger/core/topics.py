"""Gathering a game's orders and events from the modules that declare them. None is lost in silence."""

from collections.abc import Iterator, Sequence
from types import ModuleType
from typing import TypeVar

from ledger.core.model import Event, Order

_Declared = TypeVar("_Declared", Event, Order)


class Misdeclared(Exception):
    """A fault in a game's code, which must not pass for a damaged ledger."""


def declared(
    base: type[_Declared], key: str, topics: Sequence[ModuleType], package: str
) -> dict[str, type[_Declared]]:
    """By stored name, which is the attribute `key`. `package` is the game's own."""

    def is_the_games(cls: type) -> bool:
        return f"{cls.__module__}.".startswith(f"{package}.")

    found: dict[str, type[_Declared]] = {}
    seen = [cls for cls in _descendants(base) if is_the_games(cls) and hasattr(cls, key)]
    for topic in topics:
        for cls in vars(topic).values():
            if not (isinstance(cls, type) and base in cls.__mro__ and hasattr(cls, key)):
                continue
            seen.append(cls)
            if cls.__module__ == topic.__name__:
                first = found.setdefault(getattr(cls, key), cls)
                # Only a shared class gives up its place, and only to a game's own subclass of it.
                if first is not cls and (is_the_games(first) or first not in cls.__mro__):
                    raise Misdeclared(f"{_name(cls)} takes the {key} {getattr(cls, key)!r} of {_name(first)}")
                found[getattr(cls, key)] = cls
    for cls in seen:
        if cls not in found.get(getattr(cls, key), base).__mro__:
            raise Misdeclared(f"{_name(cls)} is in none of the TOPICS of {package}")
    return found


def check_topics(topics: Sequence[ModuleType]) -> None:
    """A module that becomes a package would otherwise stay listed, and bring nothing."""
    for topic in topics:
        classes = (value for value in vars(topic).values() if isinstance(value, type))
        if not any(cls.__module__ == topic.__name__ and {Event, Order} & {*cls.__mro__} for cls in classes):
            raise Misdeclared(f"The topic {topic.__name__} declares no order and no event")


def _descendants(cls: type[_Declared]) -> Iterator[type[_Declared]]:
    for child in cls.__subclasses__():
        yield child
        yield from _descendants(child)


def _name(cls: type) -> str:
    return f"{cls.__module__}.{cls.__qualname__}"
