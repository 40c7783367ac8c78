"""What holds for several orders at once: that they are for a later turn, or meant to be secret."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ledger.intake.reading.clauses import Clause, Subject
from ledger.intake.reading.tokens import Token, has, tokenize
from ledger.intake.reading.vocabulary import vocabulary

_SPOILER = re.compile(
    r"(?i)[\[<](/?)(i?spoiler|spoil|hide|details)\b([^\[\]<>]{0,80})[\]>]|\|\|[^|\n]+\|\||>![^!\n]+!<"
)


class Frame(NamedTuple):
    turn: int | None = None  # a later one
    is_left: bool = False  # its orders are plainly left for that turn, rather than foretold
    secret: bool | None = False  # None if it may be meant so

    def hiding(self, secret: bool | None) -> "Frame":
        return self if secret is False else self._replace(secret=self.secret or secret)

    def timed(self, clause: Clause, now: int, *, is_proposal: bool) -> "Frame":
        """With the later turn that a clause names, whose words it takes out. A proposal's are terms."""
        tokens = clause.fronted + clause.before_head * bool(clause.head) if is_proposal else clause.tokens
        turns = {token: now + 1 for token in tokens if token.has("next")}
        turns |= {
            token: token.values[0] for token in tokens if token.kind == "date" and token.values[0] > now
        }
        turns |= {
            t: now + t.values[0]
            for lead, t in pairwise(tokens)
            if t.kind == "turn" and lead.key in ("dans", "in")
        }
        for word in turns:
            word.kind, word.classes = "", frozenset({"filler"})
        if not turns:
            return self._replace(turn=None) if has(clause.tokens, "now") else self
        is_left = clause.subject is Subject.NONE and turns.keys().isdisjoint(clause.trailing)
        return self._replace(turn=max(turns.values()), is_left=is_left)

    def under(self, tokens: list[Token], turn: int | None, *, is_title: bool) -> "Frame":
        """With what a sentence that gives no order says of the next. A title may count turns its own way."""
        leads = tokens[-1].key == ":"
        is_numbered = is_title and any(t.text[-1:].isdigit() for t in tokens) and not has(tokens, "for")
        frame = self._replace(turn=turn) if leads or not is_numbered else self
        secret = secrecy(tokens) and (leads or None)  # story may speak of a secret, and ask for none
        return frame.hiding(secret) if leads or is_title else frame


def secrecy(tokens: list[Token]) -> bool | None:
    """Whether the words ask for secrecy. None if they only hint at it, or may deny it."""
    said = [index for index, token in enumerate(tokens) if token.has("secret")]
    is_denied = said and has(tokens[max(said[0] - 4, 0) : said[0]], "not", "without")
    is_hint = said and all(tokens[index].has("hushed") for index in said)
    return None if is_denied or is_hint else bool(said)


def hidden_lines(text: str) -> Iterator[tuple[int, bool | None]]:
    """Each line of a spoiler, and its secrecy. One with a plain title only folds a long post."""
    opened: list[bool | None] = []
    for number, line in enumerate(text.split("\n"), start=1):
        seen = opened[:1]
        for found in _SPOILER.finditer(line):
            if found[1]:
                opened = opened[:-1]
                continue
            keys = [token.key for token in tokenize(found[3] or "")]
            named = {
                name for code in ("en", "fr") for each in vocabulary(code).classes(keys) for name in each
            }
            is_secret = bool(named & {"secret", "referee"}) or (found[2] or "").lower() == "hide"
            seen.append(is_secret or (False if any(map(str.isalpha, keys)) else None))
            opened += seen[-1:] if found[2] else []
        if True in seen or None in seen:
            yield number, True in seen or None
