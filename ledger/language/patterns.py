"""Patterns, which both read a phrase and write it back.

attack {cell} with {units}      a word, or a field that its slot reads
defence|defense                 either word; the first is the one written
[for {turns}]                   optional; written if its fields are set, or if it has none
(the)                           tolerated, and never written
(#)                             any number, which is ignored

An order's ASKED_AS holds more patterns, in the words of the prompts that ask for it. They are only read.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

from ledger.core.model import Phrase
from ledger.core.state import GameState
from ledger.errors import Refusal
from ledger.i18n import _, language
from ledger.language.tokens import Token
from ledger.names import fold
from ledger.options.offers import Field

Matches = Iterator[tuple[Any, int]]  # each possible value, and the position after it

_PIECE = re.compile(r"[\[\]()]|\{\w+\}|[^\s\[\]()]+")
_ARTICLES = ("le", "la", "les", "l'", "the")
_CONTRACTED = {"au": "le ", "du": "le ", "aux": "les ", "des": "les "}
_SMALL_WORDS = frozenset((*_ARTICLES, *_CONTRACTED, "a", "de", "d'", "en", "sur", "case", "cell", "to", "at"))


class Keyword(str):
    """A word that was expected, in quotes, and the languages in which it is worth suggesting."""

    languages: tuple[str, ...] = ()


@dataclass
class Reader:
    """A line being matched. It remembers the furthest failure, which makes the best message."""

    line: str
    tokens: list[Token]
    state: GameState | None  # None where no names are known, as in an example
    new_names: set[str] = field(default_factory=set)  # folded; made by earlier lines of the file
    any_names: bool = False  # take any run of words for a name
    furthest: int = -1
    expected: list[str] = field(default_factory=list)
    complaint: Refusal | None = None

    def key(self, position: int) -> str | None:
        return self.tokens[position].key if position < len(self.tokens) else None

    def span(self, start: int, end: int) -> str:
        return self.line[self.tokens[start].start : self.tokens[end - 1].end]

    def expect(self, position: int, what: str) -> None:
        """`what` is a keyword in quotes, or an untranslated description."""
        if position > self.furthest:
            self.furthest, self.expected, self.complaint = position, [what], None
        elif position == self.furthest:
            self.expected.append(what)

    def suggestions(self) -> list[str]:
        """What was expected, without the other language's words or tolerated ones if there is more."""
        code = language()
        apt = [what for what in self.expected if not isinstance(what, Keyword) or code in what.languages]
        return list(dict.fromkeys(apt or self.expected))

    def complain(self, position: int, refusal: Refusal) -> None:
        """The right kind of thing stands there, but can't be taken."""
        if position + 1 >= self.furthest:
            self.furthest, self.expected, self.complaint = position + 1, [], refusal


class Slot:
    """How one field is read and written. It is given as `Annotated` metadata."""

    any_words = False  # whether it takes any run of words for a name, having no lexicon

    def match(self, reader: Reader, position: int) -> Matches:
        raise NotImplementedError

    def write(self, value: Any) -> str:
        return str(value)

    def placeholder(self) -> str:
        """What stands for it in a usage line, untranslated."""
        raise NotImplementedError

    def usage(self) -> str:
        return _(self.placeholder())

    def form_field(self, state: GameState) -> Field | None:
        """How a form asks for it, where the order's options don't say better. With None, it is typed."""
        return None

    def label(self) -> str:
        return self.usage().capitalize()


class Unbound(NamedTuple):
    """A name as it was typed. It is looked up when its order's turn comes."""

    kind: str
    text: str


class Deferred(NamedTuple):
    """A value that the state completes when its order's turn comes, as the lines above may change that."""

    text: str
    complete: Callable[[str, GameState], str]


class Parsed(NamedTuple):
    phrase: type[Phrase]
    fields: dict[str, Any]


class _Word(NamedTuple):
    written: str
    keys: frozenset[str]
    expected: Keyword


class _Field(NamedTuple):
    name: str
    slot: Slot


class _Optional(NamedTuple):
    parts: tuple[Any, ...]
    written: bool


_Part = _Word | _Field | _Optional


def match_phrase(phrase: type[Phrase], reader: Reader, position: int) -> Matches:
    for pattern in (*phrase.ENGLISH, *phrase.FRENCH):
        yield from match_pattern(phrase, pattern, reader, position)


def match_pattern(phrase: type[Phrase], pattern: str, reader: Reader, position: int) -> Matches:
    for fields, end in _match(_compiled(phrase, pattern), reader, position, {}):
        yield Parsed(phrase, fields), end


def first_slot(phrase: type[Phrase], pattern: str) -> Slot | None:
    """The slot that a pattern starts with, if it doesn't start with a word."""
    first = _compiled(phrase, pattern)[0]
    return first.slot if isinstance(first, _Field) else None


def pattern_fields(phrase: type[Phrase], pattern: str) -> dict[str, bool]:
    """The fields that a pattern writes, in its order, and whether it needs each."""
    fields = {}
    for part in _compiled(phrase, pattern):
        if isinstance(part, _Field):
            fields[part.name] = True
        elif isinstance(part, _Optional) and part.written:
            fields |= dict.fromkeys(sorted(_field_names(part.parts)), False)
    return fields


def slot_of(phrase: type[Phrase], name: str) -> Slot | None:
    return next(
        (item for item in reversed(phrase.model_fields[name].metadata) if isinstance(item, Slot)), None
    )


def write_phrase(value: Phrase) -> str:
    """In the current language, by the first pattern that says all of it."""
    phrase, values = type(value), value.__dict__
    given = tuple([name for name, default in _defaults(phrase) if values[name] != default])
    template, fields = _template(phrase, language(), given)
    return template.format(*[slot.write(values[name]) for name, slot in fields])


def usages(phrase: type[Phrase]) -> list[str]:
    return [_usage(_compiled(phrase, pattern)) for pattern in patterns_in(phrase, language())]


def patterns_in(phrase: type[Phrase], code: str) -> tuple[str, ...]:
    return phrase.FRENCH if code == "fr" else phrase.ENGLISH


def _match(parts: Sequence[_Part], reader: Reader, position: int, fields: dict[str, Any]) -> Matches:
    for index, part in enumerate(parts):
        if isinstance(part, _Word):
            key = reader.key(position)
            if key not in part.keys and not (part.written == "#" and key and key.isdigit()):
                reader.expect(position, part.expected)
                return
            position += 1
        elif isinstance(part, _Field):
            after_small_word = position > 0 and reader.tokens[position - 1].key in _SMALL_WORDS
            for value, end in part.slot.match(reader, position):
                if after_small_word and isinstance(value, Unbound) and not part.slot.any_words:
                    value = _whole_name(value, reader, position)
                yield from _match(parts[index + 1 :], reader, end, {**fields, part.name: value})
            return
        else:
            for more, end in _match(part.parts, reader, position, fields):
                yield from _match(parts[index + 1 :], reader, end, more)
    yield fields, position


def _whole_name(name: Unbound, reader: Reader, position: int) -> Unbound:
    """With the first word that a pattern took for its own, as in "attaque La Rochelle" and "au Mans"."""
    if reader.state is None or reader.tokens[position].quoted:
        return name
    before, lexicon = reader.tokens[position - 1], reader.state.lexicon(name.kind)
    if lexicon.most_words == 1 or (before.key not in _ARTICLES and lexicon.knows(name.text)):
        return name
    typed = reader.line[before.start : reader.tokens[position].start]
    wholes = (start + name.text for start in (typed, _CONTRACTED.get(before.key, typed)))
    return next((Unbound(name.kind, whole) for whole in wholes if lexicon.knows(whole)), name)


@cache
def _compiled(phrase: type[Phrase], pattern: str) -> tuple[_Part, ...]:
    stack: list[list[_Part]] = [[]]
    languages = tuple(code for code in ("en", "fr") if pattern in patterns_in(phrase, code))
    tolerated = 0
    for piece in _PIECE.findall(pattern):
        tolerated += (piece == "(") - (piece == ")")
        if piece in "[(":
            stack.append([])
        elif piece in "])":
            inside = tuple(stack.pop())
            stack[-1].append(_Optional(inside, written=piece == "]"))
        elif piece.startswith("{"):
            name = piece[1:-1]
            slot = slot_of(phrase, name)
            assert slot is not None
            stack[-1].append(_Field(name, slot))
        else:
            words = piece.split("|")
            expected = Keyword(f"“{words[0]}”")
            expected.languages = () if tolerated else languages
            stack[-1].append(_Word(words[0], frozenset(map(fold, words)), expected))
    return tuple(stack[0])


@cache
def _defaults(phrase: type[Phrase]) -> list[tuple[str, Any]]:
    return [
        (name, info.get_default(call_default_factory=True))
        for name, info in phrase.model_fields.items()
        if not info.is_required()
    ]


@cache
def _template(phrase: type[Phrase], code: str, optional_given: tuple[str, ...]) -> tuple[str, list[_Field]]:
    given = {*optional_given, *(name for name, info in phrase.model_fields.items() if info.is_required())}

    def flatten(parts: Sequence[_Part]) -> Iterator[_Word | _Field]:
        for part in parts:
            if not isinstance(part, _Optional):
                yield part
            elif part.written and (not (names := _field_names(part.parts)) or names & given):
                yield from flatten(part.parts)

    candidates = [list(flatten(_compiled(phrase, pattern))) for pattern in patterns_in(phrase, code)]
    parts = min(candidates, key=lambda parts: (len(given - _field_names(parts)), len(_field_names(parts))))
    words = ["{}" if isinstance(part, _Field) else part.written for part in parts]
    return _joined(words, code), [part for part in parts if isinstance(part, _Field)]


def _field_names(parts: Sequence[_Part]) -> set[str]:
    names = {part.name for part in parts if isinstance(part, _Field)}
    return names.union(*(_field_names(part.parts) for part in parts if isinstance(part, _Optional)))


def _usage(parts: Sequence[_Part]) -> str:
    words = []
    for part in parts:
        if isinstance(part, _Word):
            words.append(part.written)
        elif isinstance(part, _Field):
            words.append(part.slot.usage())
        elif part.written:
            words.append(f"[{_usage(part.parts)}]" if _field_names(part.parts) else _usage(part.parts))
    return _joined(words, language())


def _joined(words: list[str], code: str) -> str:
    text = " ".join(words).replace("' ", "'").replace(" ,", ",")
    return text if code == "fr" else text.replace(" :", ":").replace(" ;", ";")
