"""A clause: the verb or noun that heads it, its subject, and the words that hang on it."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from ledger.intake.reading.grammar import Call
from ledger.intake.reading.inflection import VerbForm, is_french_infinitive
from ledger.intake.reading.tokens import Token
from ledger.intake.reading.vocabulary import DETERMINERS


class Subject(Enum):
    NONE = auto()  # as in a list of orders
    SELF = auto()
    OTHER = auto()
    THEY = auto()  # a pronoun, which may be the poster's nation
    UNKNOWN = auto()  # a character or a body, most often the poster's


@dataclass
class Clause:
    core: list[Token]  # the part that holds its head
    tokens: list[Token] = field(default_factory=list)  # with the parts that hang on it
    head: Token | None = None
    form: VerbForm = VerbForm.NOUN
    calls: list[Call] = field(default_factory=list)
    subject: Subject = Subject.NONE
    who: str | None = None  # the player that its subject names
    passive: bool = False
    subordinate: bool = False
    leader: "Clause | None" = None  # the clause whose verb it shares, as in “I may recruit and attack”
    led: Any = None  # its leader's `Stance`, kept so that a chain of clauses is gone through once

    @property
    def mentions(self) -> list[Token]:
        return [token for token in self.tokens if token.kind]

    @property
    def before_head(self) -> list[Token]:
        return self.core[: self.core.index(self.head)] if self.head else self.core

    @property
    def after_head(self) -> list[Token]:
        return self.core[self.core.index(self.head) + 1 :] if self.head else []

    @property
    def fronted(self) -> list[Token]:
        return self.tokens[: self.tokens.index(self.core[0])]

    @property
    def trailing(self) -> list[Token]:
        return self.tokens[self.tokens.index(self.core[-1]) + 1 :]

    @property
    def cued(self) -> set[Token]:
        return {token for call in self.calls for token in call.tokens}

    @property
    def is_own(self) -> bool:
        return self.subject in (Subject.SELF, Subject.NONE)

    @property
    def is_open(self) -> bool:
        """Whether its head leaves the meaning to other words, as “send” does."""
        own = [call for call in self.calls if call.tokens[0] is self.head]
        return self.head is not None and (self.head.has("carrier") or all(call.cue.weak for call in own))


def is_infinitive(tokens: list[Token], index: int, language: str) -> bool:
    token = tokens[index]
    if token.kind or token.is_plain or token.text[:1].isupper():
        return False
    before = tokens[index - 1] if index else token
    if language == "fr":
        return (
            is_french_infinitive(token.key)
            and len(token.key) > 3
            and not before.has(*DETERMINERS - {"definite"})
        )
    return before.key == "to"
