"""How sentences name a campaign's players, and the markers by which a translation asks for their grammar.

`{nation:le}`, `{nation:de}`, `{nation:à}` and `{nation:que}` give the name with its article, contracted or
elided; with a capital, they start a sentence. `{nation:a|ont}` agrees in number, and `{nation:|e|s|es}` in
gender and number. Under `{agreement}`, or marked as in `{name:le accord}`, the name is an agreement's.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Protocol, Self

from ledger.i18n.french import Noun, agreement_noun, noun_called, noun_of


class HasNames(Protocol):
    @property
    def called(self) -> Mapping[str, str]:
        """A player's words in a French sentence, with their article."""

    @property
    def shown_as(self) -> Mapping[str, str]:
        """A renamed player's new name."""

    @property
    def plurals(self) -> Mapping[str, str]:
        """A unit type's plural."""

    @property
    def turn_word(self) -> str:
        """What French calls a turn of the ledger. A translation asks for it with `~tour`."""


@dataclass(frozen=True)
class Names:
    called: Mapping[str, str] = field(default_factory=dict)
    shown_as: Mapping[str, str] = field(default_factory=dict)
    plurals: Mapping[str, str] = field(default_factory=dict)
    turn_word: str = "tour"

    @classmethod
    def of(cls, source: HasNames) -> Self:
        return cls(dict(source.called), dict(source.shown_as), dict(source.plurals), source.turn_word)


_NO_NAMES = Names()
_names: ContextVar[HasNames] = ContextVar("names", default=_NO_NAMES)


def names() -> HasNames:
    return _names.get()


def set_names(source: HasNames) -> None:
    """A game's state will do, and is followed as it changes."""
    _names.set(source)


@contextmanager
def naming(source: HasNames) -> Iterator[None]:
    token = _names.set(source)
    try:
        yield
    finally:
        _names.reset(token)


def shown(player: str) -> str:
    return _names.get().shown_as.get(player, player)


class Listing(str):
    """The text "a, b and c", which remembers its items so that each can take its article."""

    items: Sequence[str] = ()


class Framed(str):
    """A name between two marks that stand for a link's tags. Its article goes outside them."""

    name = before = after = ""

    @classmethod
    def round(cls, name: str, before: str, after: str) -> Self:
        framed = cls(before + name + after)
        framed.name, framed.before, framed.after = name, before, after
        return framed


def marked(value: str, marker: str, placeholder: str = "") -> str:
    """What `{value:marker}` stands for."""
    items = value.items if isinstance(value, Listing) else [value]
    is_agreement = marker.endswith(" accord") or placeholder in ("agreement", "agreements")
    marker, guess = marker.removesuffix(" accord"), agreement_noun if is_agreement else _noun
    found = [guess(item.name if isinstance(item, Framed) else item) for item in items]
    if "|" in marker:
        forms = marker.split("|")
        plural = len(found) > 1 or any(noun.plural for noun in found)
        feminine = all(noun.feminine for noun in found)
        return forms[plural] if len(forms) == 2 else forms[2 * plural + feminine]
    preposition = marker.lower().removeprefix("le")
    phrases: list[str] = []
    for item, noun in zip(items, found, strict=True):
        words = item.before + noun.words + item.after if isinstance(item, Framed) else noun.words
        before = noun.introduced("" if phrases and preposition == "que" else preposition)
        phrases.append((before.capitalize() if marker[0].isupper() and not phrases else before) + words)
    *most, last = phrases or [""]
    return f"{', '.join(most)} et {last}" if most else last


def _noun(name: str) -> Noun:
    known = _names.get()
    if known.called:
        player = next((old for old, new in known.shown_as.items() if new == name), name)
        if called := known.called.get(player):
            return noun_called(called)
    return noun_of(name)
