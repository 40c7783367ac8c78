"""A post of the inbox in the form that `read` gives, where every doubt is a numbered question."""

from copy import deepcopy

from commands.drafts import OWN, STORY, Draft
from commands.inbox.review import Review
from ledger.intake.reading.result import Passage, Proposed, Question, Reading


def as_reading(found: Review) -> Reading:
    """For an edit, its orders are only the new ones."""
    post, first = found.post, found.post.reading or Reading("")
    lines = {each.words: each.line for each in first.orders} | {
        each.text: each.line for each in first.questions
    }
    readings = {each.text: each.readings for each in first.questions}
    reading = Reading(
        post.actor or "", [], [], first.story, [*first.warnings], post.draft.for_referee, first.reader
    )
    for row in post.draft.rows:
        line, number = lines.get(row.words, 0), len(reading.questions) + 1
        reading.orders += [Proposed(line, order, row.words) for order in row.orders]
        if row.is_open:
            choices, after = row.readings or readings.get(row.words, []), len(reading.orders)
            reading.questions.append(
                Question(number, line, row.words, row.why or "", choices, after, row.understood)
            )
    if found.orders != post.draft.orders:
        whole = {each.text: each for each in reading.orders}
        reading.orders = [whole.get(order) or Proposed(0, order, "") for order in found.orders]
    for doubt in found.doubts:
        choices = ["\n".join(found.orders) or "…"] * doubt.takes_a_yes
        reading.questions.append(
            Question(len(reading.questions) + 1, 0, "", doubt.why, choices, len(reading.orders))
        )
    reading.warnings += [Passage(None, text) for text in found.warnings]
    return reading


def answered(found: Review, answers: dict[int, str]) -> tuple[Draft, list[str]]:
    """`answers` are as `Reading.answered` takes them. With the kinds of doubt that they accept."""
    draft = deepcopy(found.post.draft)
    asking = [row for row in draft.rows if row.is_open]
    for number, row in enumerate(asking, start=1):
        if number in answers:
            row.text, row.answer = (answers[number], OWN) if answers[number] else (row.text, STORY)
            row.is_corrected = True
    return draft, [
        each.kind for number, each in enumerate(found.doubts, len(asking) + 1) if answers.get(number)
    ]
