"""A pasted post while the referee looks it over: its orders and its questions, in the order of the post."""

import re
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ledger.campaign import Ledger
from ledger.core.state import GameState
from ledger.i18n import _
from ledger.intake.reading import Reading, read_in
from ledger.intake.reading.result import Passage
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
    read_at: int = 0  # the newest entry when it was read
    turn: int = 0  # the one that the referee knows it will count in
    rows: list[Row] = field(default_factory=list)  # the last is blank, for an order that the reading missed
    story: list[Passage] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    fault: str | None = None
    notice: str | None = None
    allow_late: bool = False
    taken_as: list[tuple[int, int]] = field(default_factory=list)  # the entries that it became before
    added: list[str] = field(default_factory=list)  # how it was edited since
    removed: list[str] = field(default_factory=list)


def sheet_of(ledger: Ledger, post: Post) -> Sheet:
    reading = read_in(ledger, post.text, post.author, source=post.source or None)
    game, warnings = ledger.public_game(), [warning.text for warning in reading.warnings]
    return Sheet(post, game.n, game.state.turn, [*_rows(reading), Row("", "")], reading.story, warnings)


def _rows(reading: Reading) -> list[Row]:
    rows = [Row(order.words, order.text) for order in reading.orders]
    refusal = _("The rules would refuse it: {reason}", reason="").strip()
    for question in reversed(reading.questions):
        forced = [with_anyway(text) for text in question.readings if with_anyway("").strip() in question.why]
        readings = forced or question.readings
        # The answer to an earlier question may be all that a refused order lacks.
        is_hopeless = question.why.startswith(refusal) and not forced and question is reading.questions[0]
        row = Row(question.text, "".join(readings[:1]), question.why, [] if is_hopeless else readings)
        rows.insert(question.after, row)
    return rows


def reworded(ledger: Ledger, post: Post, row: Row) -> list[Row]:
    """A correction in plain words, read as a post is. Empty if that finds nothing but the same orders."""
    rows = _rows(read_in(ledger, "\n".join(row.orders), post.author))
    if [line for each in rows for line in each.text.splitlines()] in ([], row.orders):
        return []
    return [replace(each, words=row.words or each.words) for each in rows]


def author_of(text: str, state: GameState) -> str:
    """The player whose name heads the post, as in "Turn 20 — Avalon". Empty if there is any doubt."""
    players = state.lexicon("player")
    first = next((line for line in post_lines(text, players.knows) if line.text.strip()), None)
    if first is None or first.voice is not Voice.OWN:
        return ""
    parts = [part.strip(" *_=") for part in re.split(r"[—–|]| - ", first.text)]
    named = {players.find(part) for part in parts if players.knows(part)}
    return named.pop() if len(named) == 1 else ""
