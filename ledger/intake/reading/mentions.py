"""Marking what a line mentions: names, numbers, sums, counted units, and the role of each."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, takewhile
from typing import Any

from ledger import limits
from ledger.intake.reading.counts import count_after, count_before, is_whole, number_at
from ledger.intake.reading.grammar import Grammar
from ledger.intake.reading.names import Found, Names
from ledger.intake.reading.rewording import reword
from ledger.intake.reading.roles import give_roles
from ledger.intake.reading.scene import Scene
from ledger.intake.reading.tokens import ALL, Token, counts, has, says, sign_after, tokenize
from ledger.intake.reading.vocabulary import DETERMINERS, ROLES, vocabulary
from ledger.language import tokens as order_tokens
from ledger.language.patterns import Reader

_CODE = re.compile(r"[A-Za-z]{0,3}-?\d+")  # as most cells are named
_BEFORE_A_STOP = re.compile(r'(?:[^«»"“”„#.!?]|\.(?=\d)){0,80}')  # no notation is longer
_ORDINAL_OR_HOUR = re.compile(r"\d+(?:e|er|ere|i?eme|nde?|st|rd|th|[ap]m|h\d*|min)s?")
_NUMBERED = ("n°", "numero", "number")
_FRACTIONS = {"moitie": 50, "half": 50, "tiers": 33, "third": 33, "quart": 25, "quarts": 25, "quarter": 25}


class Marker:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.names = Names(
            {
                kind: {
                    spelling: name
                    for spelling, name in scene.names(kind).items()
                    if kind != "cell" or not _CODE.fullmatch(spelling)
                }
                for kind in scene.KINDS
            }
        )
        self.places = Names({"cell": scene.places()})

    def mark(self, words: list[Token], grammar: Grammar) -> list[Token]:
        for word, classes in zip(
            words, vocabulary(grammar.language).classes([w.key for w in words]), strict=True
        ):
            word.classes = classes
        for previous, word in pairwise(words):
            is_due = previous.key.isdigit() or (word.text.istitle() and previous.has(*ROLES, "definite"))
            if is_due and not word.is_common and not grammar.knows(word.key):
                word.key = self.names.respelt(word.key)
        tokens: list[Token] = []
        index = 0
        while index < len(words):
            token, index = self._next(words, index, tokens, grammar)
            tokens.append(token)
        tokens = self._counted(tokens)
        reword(tokens)
        give_roles(tokens)
        return self._with_owners(tokens)

    def _next(
        self, words: list[Token], index: int, before: list[Token], grammar: Grammar
    ) -> tuple[Token, int]:
        word = words[index]
        if word.kind == "quoted":
            inside = [
                token for token in tokenize(word.values[0]) if token.key not in ("le", "la", "les", "the")
            ]
            for names in (self.names, self.places) if inside else ():
                if (named := next(names.at(inside, 0), None)) and named.whole and named.end == len(inside):
                    return replace(word, kind=named.kind, values=named.names), index + 1
            return word, index + 1
        if special := self._special(words, index, grammar):
            return special
        number = number_at(words, index, grammar.language)
        places = [
            found
            for found in self.places.at(words, index)
            if _is_place(found, words[index : found.end], grammar)
        ]
        for found in sorted([*self.names.at(words, index), *places], key=lambda found: -found.end):
            is_longer = not number or (found.end > number[1] and (found.whole or found.kind == "player"))
            if is_longer and self._is_meant(found, words, index, before, grammar):
                return _merged(words[index : found.end], found.kind, *found.names), found.end
        if number:
            return self._measured(words, index, *number, before)
        if _CODE.fullmatch(word.text):
            cell = self.scene.cell(word.text)
            if not cell and re.fullmatch(r"t\d+", word.key):
                return _merged([word], "date", int(word.key[1:])), index + 1
            return _merged([word], "cell" if cell else "unknown", cell or word.text), index + 1
        if word.key[0].isdigit() and not _ORDINAL_OR_HOUR.fullmatch(word.key):
            return _merged([word], "unknown", word.text), index + 1  # “2k”, “1O”
        if word.has("everything") and self.scene.HAS_ARMIES:
            inside = list(takewhile(lambda token: token.has("everything"), words[index:]))
            return _merged(inside, "army", word.key), index + len(inside)
        is_all = word.key in ("everything", "everyone", "tout") and has(before[-1:], "with")
        is_last = all(
            t.is_stop or t.is_separator or t.has("except", "at", "from", "if") for t in words[index + 1 :][:1]
        )
        if is_all and is_last and self.scene.HAS_ARMIES:
            return _merged([word], "army", word.key), index + 1
        if word.has("rate"):
            end = next((i for i in range(index, len(words)) if words[i].has("turn")), index) + 1
            return _merged(words[index:end], "rate", True), end
        if word.key in _FRACTIONS and has(words[:index], "if", "under"):
            times = before.pop().values[0] if before and before[-1].kind == "number" else 1
            return _merged([word], "percent", _FRACTIONS[word.key] * times), index + 1
        return word, index + 1

    def _special(self, words: list[Token], index: int, grammar: Grammar) -> tuple[Token, int] | None:
        """What a game writes in its own way, such as a position: its slot reads it."""
        word = words[index]
        if not grammar.special_slots or not any(map(str.isdigit, word.text)):
            return None
        if self.scene.cell(word.text) and not (index and words[index - 1].has("one")):
            return None  # D6 is a cell before it is a die
        text = (_BEFORE_A_STOP.match(word.source, word.start) or [""])[0].replace(")", " ")
        reader = Reader(text, order_tokens.tokenize(text), self.scene.state)
        for slot in grammar.special_slots:
            for value, end in slot.match(reader, 0):
                stop = word.start + reader.tokens[end - 1].end
                inside = [token for token in words[index : index + stop - word.start] if token.start < stop]
                mention = replace(_merged(inside, "notation", value), owner=type(slot).__name__)
                return mention, index + len(inside)
        return None

    def _is_meant(
        self, found: Found, words: list[Token], index: int, before: list[Token], grammar: Grammar
    ) -> bool:
        """Whether the words are the name, rather than the common words that it is made of."""
        word, is_single = words[index], found.end == index + 1
        previous = before[-1] if before else sign_after(word, ".")
        is_capital = word.text[:1].isupper()
        is_verb = (
            grammar.knows(word.key)
            and previous.has("self", "they", "clitic")
            and not previous.has("definite")
        )
        if is_single and not is_capital and (is_verb or word.is_small):
            return False
        if found.whole:
            return True
        if is_single and (word.is_small or len(word.key) < 2):
            return False
        is_common = is_single and (word.is_common or grammar.knows(word.key))
        is_counted = previous.kind == "number" or previous.has("one") or previous.key == "autres"
        if found.kind in self.scene.COUNTED:
            if is_common:
                return previous.kind == "number" or (is_capital and previous.has("mine"))
            is_led = previous.has(*DETERMINERS, "filler", "of", "vague")
            return is_counted or is_capital or is_led or not is_single
        if is_counted and not (is_capital and previous.kind):
            return False
        if found.kind == "player":
            is_capital = is_capital and not (is_common and previous.is_stop)
            is_aimed_at = has(before[-2:], "to", "against", "with")
            return not previous.has("mine") and (is_capital or is_aimed_at or not word.is_common)
        if found.kind == "agreement":
            return not is_common and (is_capital or not is_single)
        if is_common:
            return is_capital and not previous.is_stop
        is_aimed_at = has(
            [token for token in before[-2:] if not token.has("definite") or token.has("to")][-1:], "to", "at"
        )
        return (
            is_capital or not is_single or is_aimed_at or (found.kind != "cell" and previous.has("definite"))
        )

    def _measured(
        self, words: list[Token], index: int, value: int | str, end: int, before: list[Token]
    ) -> tuple[Token, int]:
        """A number with what it measures, if that is money, turns or men."""
        if not isinstance(value, int) or value > limits.NUMBER:
            return _merged(words[index:end], "unknown", value), end
        after = words[end] if end < len(words) else sign_after(words[-1], ".")
        names = list(self.names.at(words, end)) if end < len(words) else []
        for previous in [token for token in before[-2:] if token.key not in _NUMBERED][-1:]:
            is_date = previous.has("turn") and not previous.has("filler") and words[index].key.isdigit()
            if is_date and not after.has("money") and not names:
                return _merged(words[index:end], "date", value), end
            if previous.has("cell") and (cell := self.scene.cell(str(value))):
                return _merged(words[index:end], "cell", cell), end
        if after.has("idle") and says(words[end + 1 : end + 2], "um ums"):
            end, after = end + 1, words[end + 1]  # « les 15 premières UM »
        kind = next((kind for kind in ("money", "turn", "figure") if after.has(kind)), "")
        if kind and not any(found.whole for found in names):
            end += 1
            while kind == "money" and (more := [t for t in words[end : end + 2] if t.has("money")]):
                end = words.index(more[0]) + 1  # « pièces d'or »
            return _merged(words[index:end], kind, value), end
        if after.key in ("%", "percent", "pourcent"):
            return _merged(words[index : end + 1], "percent", value), end + 1
        return _merged(words[index:end], "number", value), end

    def _counted(self, tokens: list[Token]) -> list[Token]:
        """Join each kind of unit to its number, and mark “all my troops”."""
        done: list[Token] = []
        index = 0
        while index < len(tokens):
            token, after = tokens[index], tokens[index + 1 : index + 4]
            index += 1
            if token.kind in self.scene.COUNTED:
                start, token.count = count_before(done, token)
                if token.count in (None, ALL) and (taken := count_after(after)):
                    token.count, token.end = after[taken - 1].values[0], after[taken - 1].end
                    index += taken
                if start < len(done):
                    token.start = done[start].start
                    token.classes = frozenset().union(
                        *(t.classes & {"hired", "half"} for t in (*done[max(start - 2, 0) :], *after[:2]))
                    )
                    del done[start:]
            elif token.has("troops") and self.scene.HAS_ARMIES and is_whole(done, after):
                token = _merged([token], "army", token.key)
            elif token.has("one") and after and after[0].has("turn") and done and done[-1].has("for", "of"):
                token, index = _merged([token, after[0]], "turn", 1), index + 1
            done.append(token)
        return done

    def _with_owners(self, tokens: list[Token]) -> list[Token]:
        """As in “the 4 riders hired from the Company”."""
        done: list[Token] = []
        for token in tokens:
            start = len(done)
            while start and done[start - 1].has("of", "hired", "definite", "to", "by", "from"):
                start -= 1
            is_owner = has(done[start:][:1], "of", "hired", "from") and counts(done[start - 1 : start])
            if token.kind == "player" and is_owner and len(token.values) == 1:
                done[start - 1].owner, done[start - 1].end = token.values[0], token.end
                del done[start:]
            else:
                done.append(token)
        return done


def _is_place(found: Found, words: Sequence[Token], grammar: Grammar) -> bool:
    """Not in “I dig a mine” or “to the sea”, though cells be called Mine and Sea of Amber."""
    first = words[0]
    if len(words) == 1 and (first.is_common or grammar.knows(first.key) or _CODE.fullmatch(first.text)):
        return False
    return found.whole or not words[-1].text.islower()


def _merged(words: Sequence[Token], kind: str, *values: Any) -> Token:
    first = words[0]
    text = first.source[first.start : words[-1].end]
    return replace(first, text=text, end=words[-1].end, classes=frozenset(), kind=kind, values=values)
