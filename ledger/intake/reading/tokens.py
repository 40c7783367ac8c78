"""A line of prose as words and signs."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from ledger.intake.reading.vocabulary import NOUNS, SMALL
from ledger.names import fold

_PIECE = re.compile(
    r"""«(?P<quoted>[^«»]*)» | ["“„](?P<quoted2>[^"“”]*)["“”]
      | (?P<skipped>https?://\S+ | ^\s*[a-hA-H]\) | (?<!\w)(?:[:;]-?[DPp)(]|[xX]D|\^\^|[aAà@]\+|<3)(?!\w))
      | (?P<yes>[👍🤝✅]) | (?P<no>[👎❌])
      | (?P<arrow>[-=]+>|[→➜➔⇒])
      | (?P<number>(?:\d{1,3}(?:[ \u00a0\u202f]\d{3})+ | \d+(?:[.,]\d+(?!\s*[^\W\d]{4}))?)
            (?:(?!\w) | (?=(?i:ums?|po|pv|x|gp?)\b | [^\W\d]{5})) | [x×](?=\d+\b))
      | (?P<word>(?i:aujourd['’]hui | e\.g | n° | n['’]t\b(?!['’]) | ['’](?:ll|s|m|re|ve|d)\b)
          | (?i:[jldnsmtc]|qu|jusqu|lorsqu|puisqu|quelqu)['’](?=\s?[\w«"“])
          | \w+?(?=n['’]t\b) | \w+(?:[-‐]\w+)*)
      | (?P<sign>\.{2,}|[.!?…;:,()/|%&+=×@«»"“”]|(?<!\S)[-–—](?!\S))""",
    re.VERBOSE,
)
_FULL_FORMS = {
    "j'": "je", "l'": "le", "d'": "de", "n'": "ne", "s'": "se", "m'": "me", "t'": "te", "c'": "ce",
    "qu'": "que", "quelqu'": "quelque",
    "jusqu'": "jusque", "lorsqu'": "lorsque", "puisqu'": "puisque", "n't": "not",
    "'ll": "will", "'m": "am", "'re": "are", "'ve": "have", "'d": "would", "wo": "will", "×": "x",
    "pr": "pour", "ds": "dans", "avc": "avec", "tt": "tout", "ttes": "toutes", "dc": "donc",
    "im": "i", "ac": "avec", "ns": "nous", "qd": "quand",
}  # fmt: skip
_INVERTED = re.compile(r"(?!soit|faut|est|peut|semble|a-)\w+-(?:t-)?(?:il|elle)s?")
_ACCENT_MATTERS = frozenset({"où", "dès", "sûr", "dû", "là", "ça"})
_SYMBOLS = {"arrow": "->", "yes": "ok", "no": "nope"}
_STOPS = frozenset(".!?")
_SEPARATORS = frozenset(",;:/|=-")

ALL = -1  # as a count: all that there are


@dataclass(slots=True, eq=False)
class Token:
    """A word or a sign or, once it has a `kind`, a mention of something in the game."""

    key: str
    text: str
    line: int
    start: int
    end: int
    classes: frozenset[str] = frozenset()
    kind: str = ""
    values: tuple[Any, ...] = ()  # several if the name fits several things
    count: int | None = None
    owner: str | None = None  # of units; of a notation, the slot that read it
    excepted: dict[str, int] | None = None  # of a whole army, the units that stay out
    role: str = ""  # what its preposition makes of it
    bracketed: bool = False
    aside: bool = False  # it can't fill a field, though it must be accounted for
    source: str = field(default="", repr=False)  # its whole line

    def has(self, *classes: str) -> bool:
        return not self.classes.isdisjoint(classes)

    @property
    def is_quantity(self) -> bool:
        """Story seldom needs one."""
        is_figure = self.kind == "number" and self.text.isdigit()
        return is_figure or self.count is not None or self.kind in ("money", "army", "percent", "notation")

    @property
    def is_common(self) -> bool:
        """Whether the grammar has a use for the word, which is then less likely to be a name."""
        return not self.classes <= {"idle", "title", "replying"}

    @property
    def is_stop(self) -> bool:
        return not self.kind and (self.key in _STOPS or self.key == "…")

    @property
    def is_separator(self) -> bool:
        return not self.kind and (self.key in _SEPARATORS or "and" in self.classes)

    @property
    def is_small(self) -> bool:
        return not self.kind and (not self.classes.isdisjoint(SMALL) or not self.key[0].isalnum())

    @property
    def is_plain(self) -> bool:
        """Whether it can stand in an order and change nothing."""
        return self.is_small or (not self.kind and not self.classes.isdisjoint(NOUNS))


def tokenize(text: str, line: int = 0) -> list[Token]:
    tokens: list[Token] = []
    bracketed = False
    for found in _PIECE.finditer(text):
        group, piece = found.lastgroup or "", found[0]
        if group == "skipped":
            continue
        if piece in "()":
            bracketed = piece == "("
            continue
        token = Token(_key(group, piece), piece, line, *found.span(), bracketed=bracketed, source=text)
        if group.startswith("quoted"):
            token.kind, token.values = "quoted", (found[group].strip(),)
        tokens.append(token)
    return tokens


def has(tokens: Iterable[Token], *classes: str) -> bool:
    for token in tokens:  # noqa: SIM110 - it is the reader's hottest loop
        if not token.classes.isdisjoint(classes):
            return True
    return False


def says(tokens: Iterable[Token], words: str) -> bool:
    keys = words.split()
    return any(token.key in keys and not token.kind for token in tokens)


def naming(tokens: Iterable[Token], *kinds: str) -> bool:
    """Whether they mention something of these kinds or, with no kinds, anything."""
    return any(token.kind in kinds if kinds else token.kind for token in tokens)


def counts(tokens: Iterable[Token]) -> bool:
    """Whether they give a number of units."""
    return any(token.count for token in tokens)


def measures(tokens: Iterable[Token]) -> bool:
    return any(token.is_quantity for token in tokens)


def is_speech_tag(token: Token) -> bool:
    """A verb that says who speaks a line of dialogue."""
    return not token.kind and (token.has("speech") or bool(_INVERTED.fullmatch(token.key)))


def sign_after(token: Token, sign: str) -> Token:
    """One that a line break stands for."""
    return Token(sign, "", token.line, token.end, token.end, source=token.source)


def words_of(tokens: list[Token]) -> str:
    """The post's own words, from the first of some tokens to the last."""
    spans: dict[tuple[int, str], list[int]] = {}
    for token in tokens:
        spans.setdefault((token.line, token.source), []).extend((token.start, token.end))
    text = " ".join(source[min(ends) : max(ends)] for (_line, source), ends in spans.items())
    return text.strip(" ,;") + ")" * (text.count("(") > text.count(")"))


def _key(group: str, piece: str) -> str:
    if group in _SYMBOLS:
        return _SYMBOLS[group]
    if group.startswith("quoted"):
        return '"'
    if group == "sign":
        return (
            "…" if piece.startswith(("..", "…")) else "-" if piece in "–—" else _FULL_FORMS.get(piece, piece)
        )
    if piece.lower() in _ACCENT_MATTERS:
        return piece.lower()
    key = fold(piece) or "_"
    return _FULL_FORMS.get(key, key)
