"""What a page has prepared and nobody has confirmed yet. It is stored, so that it outlasts a restart."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from secrets import token_urlsafe

from pydantic import TypeAdapter, ValidationError

from ledger.campaign import Ledger
from ledger.core.model import Json
from ledger.errors import Refusal, Refusals, Unavailable
from ledger.i18n import _
from ledger.intake.message import Message, Seen
from ledger.intake.reading import Reading
from ledger.intake.reading.result import GRAMMAR, ForReferee
from ledger.language.writer import with_anyway
from ledger.store.drafts import Drafts

STORY, OWN = "story", "own"  # the answers to a question, besides a reading's number


@dataclass
class Row:
    """Some words of a post, with their orders or with a question."""

    words: str
    text: str  # its orders, a line each; for a question, its first reading or its own answer
    why: str | None = None  # makes it a question
    readings: list[str] = field(default_factory=list)
    answer: str = ""
    is_corrected: bool = False
    fault: str | None = None
    understood: Json = field(default_factory=dict)  # of a question: the fields that were found, as stored

    @property
    def is_asking(self) -> bool:
        return self.why is not None and self.answer != OWN

    @property
    def is_open(self) -> bool:
        return self.is_asking and self.answer != STORY and not self.orders

    @property
    def is_refused(self) -> bool:
        """Its order is understood, and the only question is that the rules refuse it."""
        return self.is_asking and bool(self.text) and not self.readings

    @property
    def orders(self) -> list[str]:
        choices = {OWN: self.text} | {str(index): text for index, text in enumerate(self.readings)}
        text = self.text if self.why is None else choices.get(self.answer, "")
        return _lines(text)

    @property
    def likeliest(self) -> list[str]:
        """The orders that "Change" starts from."""
        return self.orders or _lines(self.text)


@dataclass
class Editing:
    """The order whose form is open."""

    row: int | None = None  # None for one that is added
    line: int = 0
    offer: str = ""  # the form's key. With none, the menu shows
    inputs: dict[str, str] = field(default_factory=dict)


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
    for_referee: list[ForReferee] = field(default_factory=list)
    editing: Editing | None = None

    @property
    def orders(self) -> list[str]:
        return [order for row in self.rows for order in row.orders]

    @property
    def corrects(self) -> int | None:
        """The entry whose place its orders would take."""
        return int(self.fields.get("entry", 0)) or None

    @property
    def is_settled(self) -> bool:
        return bool(self.orders) and not any(row.is_open for row in self.rows)

    def take_reading(self, reading: Reading, *, forcing: bool = False) -> None:
        """With `forcing`, to choose a reading that breaks a promise is to confirm it."""
        forcing = forcing and reading.reader == GRAMMAR  # a model's own question may say "anyway"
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
            row.understood = question.understood
            self.rows.insert(question.after, row)
        self.story = [passage.text for passage in reading.story]
        self.warnings = [*filter(None, [reading.reader_in_words]), *(each.text for each in reading.warnings)]
        self.for_referee = reading.for_referee

    def take_rows(self, shown: "Draft") -> None:
        """Those of a draft of the same words."""
        self.rows, self.editing = [replace(row, fault=None) for row in shown.rows], shown.editing
        self.story, self.warnings, self.for_referee = shown.story, shown.warnings, shown.for_referee

    def keep_corrections(self, shown: "Draft") -> None:
        """Once its words are read again: a correction stays with the same words, and an addition with any.

        Two like sentences are told apart by their rank.
        """
        earlier = {
            words: iter([row for row in shown.rows if row.words == words])
            for words in {row.words for row in shown.rows if row.is_corrected}
        }
        shared = {*self.story, *(row.words for row in self.rows)} & {
            *shown.story,
            *(r.words for r in shown.rows),
        }
        for n, row in enumerate(self.rows):
            if (old := next(earlier.get(row.words, iter(())), None)) and old.is_corrected:
                self.rows[n] = replace(old, fault=None)
        self.rows += [row for row in shown.rows if shared and row.text and not row.words]

    def take_answers(self, fields: Mapping[str, str]) -> None:
        """An order that was written in a row's box outweighs its buttons."""
        for n, row in enumerate(self.rows):
            text, answer = fields.get(f"order-{n}", row.text), fields.get(f"answer-{n}", row.answer)
            if text.split() != row.text.split():
                row.text, answer, row.is_corrected = text, OWN, True
            row.is_corrected |= answer != row.answer
            row.answer, row.fault = answer, None

    def row_at(self, place: Editing) -> Row | None:
        return None if place.row is None else self.rows[place.row]

    def line_at(self, place: Editing) -> str:
        row = self.row_at(place)
        return "".join(row.likeliest[place.line : place.line + 1]) if row else ""

    def orders_before(self, place: Editing) -> list[str]:
        row = self.row_at(place)
        above = [order for each in self.rows[: place.row] for order in each.orders]
        return above + (row.likeliest[: place.line] if row else [])

    def put(self, place: Editing, line: str) -> None:
        """In place of the order that is there. An empty line removes it."""
        if (row := self.row_at(place)) is None:
            end = max((n + 1 for n, each in enumerate(self.rows) if each.words or each.text), default=0)
            self.rows.insert(end, row := Row("", ""))
        lines = row.likeliest
        lines[place.line : place.line + 1] = _lines(line)
        row.text, row.answer, row.is_corrected = "\n".join(lines), OWN, True

    def blame(self, refusal: Refusal) -> str:
        """Marks the row of each fault. Returns those that have none."""
        general, rows = [], [row for row in self.rows for _order in row.orders]
        for fault in refusal.faults if isinstance(refusal, Refusals) else [refusal]:
            if fault.line and fault.line <= len(rows):
                rows[fault.line - 1].fault = str(fault)
            else:
                general.append(str(fault))
        return "\n".join(general)


def _lines(text: str) -> list[str]:
    return [line for line in text.split("\n") if line.strip()]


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
