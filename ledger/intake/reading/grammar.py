"""What prose can say, worked out from the order classes: the words that call each up, and its fields."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import product
from typing import Any, NamedTuple, get_args

from ledger.core.model import Phrase
from ledger.intake.reading.inflection import VerbForm, forms, french_infinitive, is_french_infinitive
from ledger.intake.reading.scene import Fields
from ledger.intake.reading.tokens import Token, counts, tokenize
from ledger.intake.reading.vocabulary import DETERMINERS, ROLES, SMALL, vocabulary
from ledger.language import slots
from ledger.language.patterns import Slot, patterns_in

_PIECE = re.compile(r"[\[\]()]|\{\w+\}|[^\s\[\]()]+")
_NO_CUE = ("ne", "car", "parce", "que", "because")
_GAP = 3  # the other words that may come between two of a cue's
_NUMBERS: tuple[tuple[type[Slot], tuple[str, ...]], ...] = (
    (slots.Percent, ("percent",)),
    (slots.Turns, ("turn",)),
    (slots.Amount, ("money", "number")),
    (slots.Number, ("number", "figure", "date")),
    (slots.Quoted, ("quoted",)),
    (slots.NewName, ("quoted", "new")),
)


@dataclass
class Field:
    name: str
    required: bool
    kinds: tuple[str, ...] = ()  # of the mentions that can fill it
    many: bool = False
    lot: type[Phrase] | None = None  # the phrase that holds a count and a name
    choices: dict[Any, list[list[str]]] = field(default_factory=dict)  # each value's spellings
    slot: Slot | None = None
    roles: set[str] = field(default_factory=set)
    keywords: set[str] = field(default_factory=set)  # the other words that patterns put before it


class Cue(NamedTuple):
    """Words that call up an order."""

    words: tuple[str, ...]
    phrase: type[Phrase]
    preset: Fields
    weak: bool = False  # they mean other things too
    negative: bool = False  # they mean it when denied


class Call(NamedTuple):
    """A cue, where a sentence has it."""

    cue: Cue
    tokens: tuple[Token, ...]
    form: VerbForm


class Grammar:
    def __init__(
        self,
        phrases: Sequence[type[Phrase]],
        language: str,
        more: Iterable[tuple[str, type[Phrase], Fields]] = (),
    ) -> None:
        self.phrases, self.language = phrases, language
        self._cues: dict[str, list[Cue]] = {}
        self._lemmas: dict[str, list[str]] = {}
        for phrase in phrases:
            for cue in (*_from_patterns(phrase, language), *_declared(phrase, language)):
                self._add(cue)
        for text, phrase, preset in more:
            if words := [word for word in _keys(text) if not _is_small(word, language)]:
                self._add(Cue((_lemma(words[0], language), *words[1:]), phrase, preset, text[0] == "~"))
                self._add(Cue(tuple(words), phrase, preset, text[0] == "~"))
        self.special_slots = list(
            {
                type(part.slot): part.slot
                for phrase in phrases
                for part in fields_of(phrase, language)
                if part.slot
            }.values()
        )

    def knows(self, key: str) -> bool:
        return key in self._lemmas

    def carrier_form(self, key: str) -> VerbForm:
        return vocabulary(self.language).carriers.get(key, VerbForm.NOUN)

    def calls(self, tokens: Sequence[Token], index: int) -> list[Call]:
        first, found = tokens[index], []
        for lemma in () if first.kind else self._lemmas.get(first.key, ()):
            form = forms(lemma, self.language)[first.key]
            for cue in self._cues[lemma]:
                if rest := self._rest(cue.words[1:], tokens, index):
                    found.append(Call(cue, rest, form))
        return found

    def _add(self, cue: Cue) -> None:
        lemma = cue.words[0]
        if lemma not in self._cues:
            for spelling in forms(lemma, self.language):
                self._lemmas.setdefault(spelling, []).append(lemma)
        alike = self._cues.setdefault(lemma, [])
        alike[:] = [other for other in alike if other[:3] != cue[:3]]  # a class may weaken its pattern's verb
        alike.append(cue)

    def _rest(self, words: Sequence[str], tokens: Sequence[Token], index: int) -> tuple[Token, ...]:
        found = [tokens[index]]
        for word in words:
            gap, spellings, kind = 0, forms(word, self.language), word.removeprefix("_")
            while True:
                index += 1
                if index == len(tokens) or gap > _GAP:
                    return ()
                token = tokens[index]
                if (
                    (kind == token.kind or token.has(kind))
                    if kind != word
                    else (not token.kind and token.key in spellings)
                ):
                    break
                if token.has("without"):
                    return ()  # « livrer sans combat » is no « livrer combat »
                if token.is_separator and not counts(tokens[index + 1 : index + 2]):
                    return ()
                gap += 0 if token.kind or token.is_small else 1 if token.is_plain else 2
            found.append(tokens[index])
        return tuple(found)


@lru_cache(maxsize=16)
def grammar_of(
    phrases: tuple[type[Phrase], ...],
    verbs: tuple[tuple[str, type[Phrase], tuple[tuple[str, Any], ...]], ...],
    language: str,
) -> Grammar:
    """Building one takes longer than reading a post with it."""
    return Grammar(phrases, language, [(words, phrase, dict(preset)) for words, phrase, preset in verbs])


@cache
def fields_of(phrase: type[Phrase], language: str) -> list[Field]:
    fields = {}
    for name, info in phrase.model_fields.items():
        if slot := next((item for item in reversed(info.metadata) if isinstance(item, Slot)), None):
            fields[name] = _described(Field(name, info.is_required()), slot, language)
            if int in get_args(info.annotation) and isinstance(slot, slots.Name):
                fields[name].kinds += ("number",)
    for pattern in patterns_in(phrase, language):
        before: list[str] = []
        for piece in _PIECE.findall(pattern):
            if piece[0] == "{":
                for word in before:
                    roles = vocabulary(language).words.get(word, frozenset()).intersection(ROLES)
                    fields[piece[1:-1]].roles |= roles
                    if not _is_small(word, language):
                        fields[piece[1:-1]].keywords.add(word)
                before = []
            elif piece not in "[]()":
                before += _keys(piece.replace("|", " "))
    for value, words in _modifiers(phrase, language):
        for part in fields.values():
            for choice, spellings in part.choices.items():
                if value in (str(choice), part.name):
                    spellings.append(words)
    return list(fields.values())


@cache
def words_of_order(phrase: type[Phrase], language: str) -> frozenset[str]:
    """Every form of the words that say it, but for those that only make one of its choices."""
    entries = [entry for entry in _entries(phrase, language) if not (entry[0] == "+" and "=" in entry)]
    text = re.sub(r"\{\w+\}|=\w+|\|", " ", " ".join((*patterns_in(phrase, language), *entries)))
    lemmas = {lemma for key in _keys(text) for lemma in (key, _lemma(key, language))}
    return frozenset(spelling for lemma in lemmas for spelling in forms(lemma, language))


@cache
def field_sets(phrase: type[Phrase]) -> list[tuple[set[str], set[str]]]:
    """For each pattern, the fields that it needs and those that it can hold."""
    return [
        (set(re.findall(r"\{(\w+)\}", " ".join(_required(pattern)))), set(re.findall(r"\{(\w+)\}", pattern)))
        for pattern in (*phrase.ENGLISH, *phrase.FRENCH)
    ]


def _described(part: Field, slot: Slot, language: str) -> Field:
    if isinstance(slot, slots.Listed):
        part.many = True
        return _described(part, slot.item, language)
    if isinstance(slot, slots.OneOf):
        if "count" in slot.phrases[0].model_fields:
            part.lot = slot.phrases[0]
            part.kinds = (fields_of(part.lot, language)[1].kinds[0], "army")
    elif isinstance(slot, slots.Choice):
        for value, spellings in slot.spellings.items():
            choices = [_keys(spelling) for spelling in spellings[language == "fr"].split("|")]
            meaningful = ([word for word in words if not _is_small(word, language)] for words in choices)
            part.choices[value] = [words for words in meaningful if words]
    elif kinds := next((kinds for base, kinds in _NUMBERS if isinstance(slot, base)), None):
        part.kinds = kinds
    elif isinstance(slot, slots.Name):
        part.kinds = (slot.kind,)
    else:
        part.kinds, part.slot = ("notation",), slot
    return part


def _from_patterns(phrase: type[Phrase], language: str) -> Iterator[Cue]:
    """A pattern's words that can't be left out, but for the small ones."""
    for pattern in patterns_in(phrase, language):
        pieces = [piece.split("|") for piece in _required(pattern) if piece[0] != "{"]
        spellings = [[key for word in piece for key in _keys(word)[:1]] for piece in pieces]
        kept = [
            words
            for words in spellings
            if words
            and words[0] not in _NO_CUE
            and (len(spellings) == 1 or not _is_small(words[0], language))
        ]
        for first, *rest in product(*kept) if kept else ():
            yield Cue((_lemma(first, language, kept[0]), *rest), phrase, {})


def _declared(phrase: type[Phrase], language: str) -> Iterator[Cue]:
    for entry in _entries(phrase, language):
        if entry[0] != "+":
            words, _sign, value = entry.partition("=")
            preset = {
                part.name: choice
                for part in fields_of(phrase, language)
                for choice in part.choices
                if value in (str(choice), part.name)
            }
            keys = [
                key
                for word in words.split()
                for key in ([f"_{word[1:-1]}"] if word[0] == "{" else _keys(word))
            ]
            yield Cue(tuple(keys), phrase, preset, weak=entry[0] == "~", negative=entry[0] == "!")


def _modifiers(phrase: type[Phrase], language: str) -> Iterator[tuple[str, list[str]]]:
    for entry in _entries(phrase, language):
        if entry[0] == "+":
            words, _sign, value = entry[1:].partition("=")
            yield value, _keys(words)


def _entries(phrase: type[Phrase], language: str) -> list[str]:
    return [entry.strip() for entry in phrase.WORDS[language == "fr"].split(",") if entry.strip()]


def _required(pattern: str) -> Iterator[str]:
    depth = 0
    for piece in _PIECE.findall(pattern):
        depth += (piece in "[(") - (piece in "])")
        if not depth and piece not in "])":
            yield piece


def _keys(text: str) -> list[str]:
    return [
        token.key
        for token in tokenize(re.sub("'(?= |$)", "'x", text))
        if (token.key[0].isalnum() or token.key == "->") and token.key != "x"
    ]


def _lemma(word: str, language: str, beside: Sequence[str] = ()) -> str:
    """`beside` are the pattern's other spellings, among which the infinitive may be."""
    if language != "fr":
        return word
    return next(
        (other for other in beside if is_french_infinitive(other) and word in forms(other, "fr")), None
    ) or french_infinitive(word)


def _is_small(word: str, language: str) -> bool:
    return not vocabulary(language).words.get(word, frozenset()).isdisjoint(SMALL | DETERMINERS)
