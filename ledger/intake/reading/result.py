"""What the reading of a post gives."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Literal

from ledger.core.model import Json
from ledger.i18n import _

GRAMMAR = "grammar"

RequestKind = Literal["question", "departure", "newcomer"]


@dataclass
class Proposed:
    line: int
    text: str  # in the order language
    words: str  # those of the post that it came from


@dataclass
class Question:
    number: int  # from 1
    line: int
    text: str  # the post's words
    why: str
    readings: list[str] = field(default_factory=list)  # each of one order or more, a line each
    after: int = 0  # how many of the post's orders come before it
    understood: Json = field(default_factory=dict)  # as an order is stored, with the fields that were found


@dataclass
class Passage:
    line: int | None  # None for the post as a whole
    text: str


@dataclass
class ForReferee:
    """Words that ask something of the referee, and so are no story."""

    line: int
    text: str
    kind: RequestKind

    @property
    def title(self) -> str:
        return {
            "question": _("A question for the referee"),
            "departure": _("A player is leaving"),
            "newcomer": _("A newcomer asks to play"),
        }[self.kind]


@dataclass
class Reading:
    actor: str
    orders: list[Proposed] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    story: list[Passage] = field(default_factory=list)
    warnings: list[Passage] = field(default_factory=list)
    for_referee: list[ForReferee] = field(default_factory=list)
    reader: str = GRAMMAR  # or the name of the language model that made it

    @property
    def reader_in_words(self) -> str:
        """Empty for the grammar."""
        if self.reader == GRAMMAR:
            return ""
        return _("The language model {name} read this, and can be wrong: check each order.", name=self.reader)

    @property
    def text(self) -> str:
        """The orders, ready to be submitted."""
        return "".join(f"{order.text}\n" for order in self.orders)

    def answered(self, answers: Mapping[int, str]) -> "Reading":
        """With questions settled. By a question's number, from 1: its orders, or "" if it is story."""
        settled = replace(self, orders=list(self.orders), questions=[], story=list(self.story))
        for question in self.questions:
            place = question.after + len(settled.orders) - len(self.orders)
            if question.number not in answers:
                settled.questions.append(replace(question, after=place))
            elif lines := answers[question.number].strip().splitlines():
                settled.orders[place:place] = [Proposed(question.line, line, question.text) for line in lines]
            else:
                settled.story.append(Passage(question.line, question.text))
        return settled

    def as_json(self) -> Json:
        return asdict(self)
