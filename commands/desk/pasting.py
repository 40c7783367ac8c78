"""A pasted post while the referee looks it over: its orders and its questions, in the order of the post."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from ledger.campaign import Ledger
from ledger.core.entry import compact, digest
from ledger.core.state import GameState
from ledger.intake.invitations import Invitations
from ledger.intake.reading import Passage, read_in
from ledger.language.pastes import Voice, post_lines
from ledger.language.writer import with_anyway

STORY, OWN = "story", "own"  # the answers to a question, besides a reading's number


class Post(NamedTuple):
    text: str
    author: str
    source: str
    absent: bool  # the referee wrote it in the author's place


@dataclass
class Row:
    words: str  # the post's
    text: str  # its orders, a line each; for a question, those that the referee writes himself
    why: str | None = None  # makes it a question
    readings: list[str] = field(default_factory=list)
    answer: str = ""
    fault: str | None = None

    @property
    def is_open(self) -> bool:
        return self.why is not None and self.answer != STORY and not self.orders

    @property
    def orders(self) -> list[str]:
        choices = {OWN: self.text} | {str(index): text for index, text in enumerate(self.readings)}
        text = self.text if self.why is None else choices.get(self.answer, "")
        return [line for line in text.split("\n") if line.strip()]


@dataclass
class Sheet:
    post: Post
    rows: list[Row] = field(default_factory=list)  # the last is blank, for an order that the reading missed
    story: list[Passage] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    fault: str | None = None
    taken_as: list[tuple[int, int]] = field(default_factory=list)  # the entries that it became before
    added: list[str] = field(default_factory=list)  # how it was edited since
    removed: list[str] = field(default_factory=list)


def sheet_of(ledger: Ledger, post: Post) -> Sheet:
    reading = read_in(ledger, post.text, post.author, source=post.source or None)
    rows = [Row(order.words, order.text) for order in reading.orders]
    for question in reversed(reading.questions):
        forced = [with_anyway(text) for text in question.readings if with_anyway("").strip() in question.why]
        readings = forced or question.readings
        rows.insert(question.after, Row(question.text, "".join(readings[:1]), question.why, readings))
    warnings = [warning.text for warning in reading.warnings]
    return Sheet(post, [*rows, Row("", "")], reading.story, warnings, taken_as=taken_as(ledger, post))


def author_of(text: str, state: GameState) -> str:
    """The player whose name heads the post, as in "Turn 20 — Avalon". Empty if there is any doubt."""
    players = state.lexicon("player")
    first = next((line for line in post_lines(text, players.knows) if line.text.strip()), None)
    if first is None or first.voice is not Voice.OWN:
        return ""
    parts = [part.strip(" *_=") for part in re.split(r"[—–|]| - ", first.text)]
    named = {players.find(part) for part in parts if players.knows(part)}
    return named.pop() if len(named) == 1 else ""


def remember(ledger: Ledger, post: Post, first: int, last: int) -> None:
    """Once recorded, a post reads differently, so its orders' fingerprint would not tell that it is back."""
    Invitations(ledger).remember(_key(ledger, post), f"{first} {last} {ledger.head(last)[1]}")


def taken_as(ledger: Ledger, post: Post) -> list[tuple[int, int]]:
    """The entries that these very words became in this turn, unless they are void."""
    if not (setting := Invitations(ledger).setting(_key(ledger, post))):
        return []
    first, last, head = setting.split()
    counts = ledger.head(int(last))[1] == head and int(first) not in ledger.voided(ledger.head()[0])
    return [(int(first), int(last))] if counts else []


def _key(ledger: Ledger, post: Post) -> str:
    words = compact([ledger.public_game().state.turn, post.author, post.text.split()])
    return f"post {digest(words.encode(errors='replace'))}"
