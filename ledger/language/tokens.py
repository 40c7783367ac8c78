"""Cutting a line into words, quoted texts and punctuation."""

import re
from typing import NamedTuple

from ledger.errors import Refusal
from ledger.i18n import _
from ledger.names import fold

_TOKEN = re.compile(
    r"""(?P<comment>\#.*)
      | «(?P<french>[^»]*)» | "(?P<plain>[^"]*)" | [“„](?P<curly>[^”“]*)[”“]
      | ["“”](?P<mixed>[^"“”]*)["“”] | ‘(?P<single>[^‘]*?)’(?!\w) | ‹(?P<angle>[^‹›]*)›
      | (?P<unclosed>["«»“”„])
      | (?P<word>[,;:] | (?i:[dl]|qu|jusqu)['’](?=[\w"«“]) | [^\s,;:"«»“”„\#]+)""",
    re.VERBOSE,
)


class UnclosedText(Refusal):
    pass


class Token(NamedTuple):
    text: str
    key: str  # folded; empty for quoted text, which is never a keyword
    start: int
    end: int
    quoted: bool = False

    @property
    def is_punctuation(self) -> bool:
        return self.key in (",", ";", ":")


def tokenize(line: str) -> list[Token]:
    tokens = []
    for found in _TOKEN.finditer(line):
        kind = found.lastgroup
        if kind == "word":
            tokens.append(Token(found[0], fold(found[0]), *found.span()))
        elif kind == "unclosed":
            raise UnclosedText(_("A quotation mark is opened and not closed."))
        elif kind and kind != "comment":
            tokens.append(Token(found[kind].strip(), "", *found.span(), quoted=True))
    return _without_final_stop(tokens)


def without_comment(line: str) -> str:
    starts = (
        (found.start() for found in _TOKEN.finditer(line) if found["comment"]) if "#" in line else iter(())
    )
    return line[: next(starts, None)]


def _without_final_stop(tokens: list[Token]) -> list[Token]:
    if tokens and not tokens[-1].quoted:
        last = tokens.pop()
        if text := last.text.rstrip(".!;…"):
            tokens.append(Token(text, fold(text), last.start, last.start + len(text)))
    return tokens


def quoted(text: str) -> str:
    return f"«{text}»" if '"' in text else f'"{text}"'
