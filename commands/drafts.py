"""What a page has prepared and nobody has confirmed yet. It is stored, so that it outlasts a restart."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from secrets import token_urlsafe

from pydantic import TypeAdapter, ValidationError

from ledger.campaign import Ledger
from ledger.errors import Unavailable
from ledger.i18n import _
from ledger.intake.message import Message, Seen
from ledger.intake.reading import Reading
from ledger.language.writer import with_anyway
from ledger.store.drafts import Drafts

STORY, OWN = "story", "own"  # the answers to a question, besides a reading's number


@dataclass
class Row:
    """Some words of a post, with their orders or with a question."""

    words: str
    text: str  # its orders, a line each; for a question, those that the referee writes in answer
    why: str | None = None  # makes it a question
    readings: list[str] = field(default_factory=list)
    answer: str = ""
    is_corrected: bool = False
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
class Draft:
    fields: dict[str, str] = field(default_factory=dict)  # of the form that it came from
    message: Message | None = None  # once nothing is left to fill in or to answer
    rows: list[Row] = field(default_factory=list)  # if it was read from a post
    story: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    refusal: str | None = None
    stale: str | None = None  # why it was refused as out of date. Its message has been renewed since
    recorded_to: int = 0  # the last entry that stays, if the refusal came after dice or a secret
    was_sent: bool = False  # to be recorded, and it wasn't

    @property
    def orders(self) -> list[str]:
        return [order for row in self.rows for order in row.orders]

    @property
    def is_settled(self) -> bool:
        return bool(self.orders) and not any(row.is_open for row in self.rows)

    def take_reading(self, reading: Reading, *, forcing: bool = False) -> None:
        """With `forcing`, to choose a reading that breaks a promise is to confirm it."""
        self.rows = [Row(order.words, order.text) for order in reading.orders]
        refusal = _("The rules would refuse it: {reason}", reason="").strip()
        for question in reversed(reading.questions):
            is_forced = with_anyway("").strip() in question.why
            readings = (
                list(map(with_anyway, question.readings)) if is_forced and forcing else question.readings
            )
            # The answer to an earlier question may be all that a refused order lacks.
            is_hopeless = (
                question.why.startswith(refusal) and not is_forced and question is reading.questions[0]
            )
            row = Row(question.text, "".join(readings[:1]), question.why, [] if is_hopeless else readings)
            self.rows.insert(question.after, row)
        self.story = [passage.text for passage in reading.story]
        self.warnings = [warning.text for warning in reading.warnings]


def confirmed(message: Message, fields: Mapping[str, str]) -> Message:
    """With the boxes that were ticked on its preview, and the button that was pressed."""
    positions = tuple(map(int, re.findall("[0-9]{1,9}", fields.get("anyway", ""))))
    terms = replace(
        message.terms, again=fields.get("record") == "again", added=fields.get("record") == "added"
    )
    return replace(message, anyway=positions, terms=terms, renewed=Seen.read(fields.get("renewed", "")))


def keep_draft(ledger: Ledger, owner: str, draft: Draft, name: str | None = None) -> str:
    """Returns its name, by which a browser is sent on to it: no address holds an order."""
    name = name or token_urlsafe(9)
    Drafts(ledger.store).keep(owner, name, _stored_form().dump_json(draft).decode())
    return name


def clear_draft(ledger: Ledger, owner: str, name: str) -> None:
    """Once its orders are recorded. Their receipt is due even if the disk is now full."""
    with suppress(Unavailable):
        keep_draft(ledger, owner, Draft(), name)


def kept_draft(ledger: Ledger, owner: str, name: str) -> Draft | None:
    body = Drafts(ledger.store).get(owner, name) if name else None
    try:
        return _stored_form().validate_json(body) if body else None
    except ValidationError:  # another version's
        return None


@cache
def _stored_form() -> TypeAdapter[Draft]:
    return TypeAdapter(Draft)
