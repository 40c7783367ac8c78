"""The words that belong to no order: those that say who acts, when, and whether they mean it."""

import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from ledger.intake.reading.inflection import forms

ROLES = ("to", "at", "of", "from", "with", "for", "against", "by", "as", "under", "without")
DETERMINERS = frozenset({"definite", "one", "some", "mine", "theirs"})
SMALL = DETERMINERS | {*ROLES, "every", "clitic", "filler", "and", "him", "me", "there", "will"}
NOUNS = frozenset({"cell", "agreement", "troops", "token", "label", "turn"})
# The classes that change an order wherever they stand, those that do in its clause, and the idle.
CHANGING = ("if", "limiting", "later", "next", "perhaps", "unreal", "undone", "unsaid", "hearsay", "speech")
LOADED = (*CHANGING, "not", "or", "secret", "vague", "earlier", "habit", "brief", "scoffing")
IDLE = (
    *("idle", "title", "self", "you", "they", "have", "be", "was", "that", "because", "carrier", "telling"),
    *("gladly", "obliged", "money", "figure", "referee", "receiving", "hired", "posted", "heading"),
    "stating",
)
OR_ELSE = "sinon quoi autrement otherwise else"  # « quoi » as in « sans quoi »
_LOST = frozenset({"if", "that", "not", "have", "they", "and", "vague", "against"})
_OVERRIDING = ("idle", "filler", "secret", "from")  # “without delay”, “tell nobody”
_ADDING = ("scoffing", "leaving", "joining", "rules", "replying", "this", "now")


class Vocabulary:
    def __init__(self, language: str) -> None:
        self.language = language
        self._expressions: dict[str, list[tuple[list[str], str]]] = {}
        self.words: dict[str, frozenset[str]] = {}
        self.carriers = {
            spelling: form
            for entry in _classes()["carrier"][language].split()
            for spelling, form in forms(entry.lstrip("*"), language).items()
        }
        for name, languages in _classes().items():
            alone = frozenset({name})
            for entry in languages[language].split():
                first, *rest = entry.split("_")
                if rest:
                    self._expressions.setdefault(first, []).append((rest, name))
                    continue
                for word in forms(entry[1:], language) if entry[0] == "*" else (entry,):
                    self.words[word] = self.words[word] | alone if word in self.words else alone

    def classes(self, keys: Sequence[str]) -> list[frozenset[str]]:
        """Of each word of a line. An expression takes its words' own classes away, but for the small ones."""
        found = [self.words.get(key, frozenset()) for key in keys]
        for index, key in enumerate(keys):
            for rest, name in self._expressions.get(key, ()):
                if list(keys[index + 1 : index + 1 + len(rest)]) == rest:
                    lost = (*_LOST, *LOADED) if name in _OVERRIDING else () if name in _ADDING else _LOST
                    for inside in range(index, index + 1 + len(rest)):
                        found[inside] = found[inside].difference(lost) | {name}
        return found


@cache
def vocabulary(language: str) -> Vocabulary:
    return Vocabulary(language)


@cache
def _classes() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
