"""A post's reading at the command line, and the answers to its questions."""

from collections.abc import Callable
from string import ascii_lowercase

import click

from commands.console.output import one_line, say, warn
from ledger.core.model import Json
from ledger.i18n import N_, _
from ledger.intake.reading.result import Reading
from ledger.language.plain_words import PlainWords

_STORY_WIDTH = 100
_Tell = Callable[[str], list[PlainWords]]

answer_option = click.option(
    "--answer",
    "answers",
    metavar="N=ANSWER",
    multiple=True,
    help=N_("Settle question N: with a reading's letter, with an order, or with “-” for story."),
)


def answer_in(given: str, reading: Reading) -> tuple[int, str]:
    number, _sign, answer = (part.strip() for part in given.partition("="))
    question = next((question for question in reading.questions if str(question.number) == number), None)
    if question is None or not answer:
        raise click.UsageError(
            _("“{answer}” answers no question. Write for instance --answer 1=a.", answer=given)
        )
    if len(answer) > 1:
        return question.number, answer
    choices = {"-": "", **dict(zip(ascii_lowercase, question.readings, strict=False))}
    if answer.lower() not in choices:
        raise click.UsageError(_("Question {n} has no reading “{letter}”.", n=question.number, letter=answer))
    return question.number, choices[answer.lower()]


def reading_as_json(reading: Reading, tell: _Tell) -> Json:
    def told(text: str) -> list[Json]:
        return [order._asdict() for order in tell(text)]

    data = reading.as_json()
    for order in data["orders"]:
        order["plain"] = told(order["text"])[0]
    for question in data["questions"]:
        question["plain"] = list(map(told, question["readings"]))
    return data


def _print_orders(text: str, tell: _Tell, start: str) -> None:
    indent = " " * len(start)
    for n, line in enumerate(text.splitlines()):
        say(f"{indent if n else start}{line}")
        for choice in (choice for order in tell(line) for choice in order.choices):
            say(f"{indent}  - {choice}")


def print_reading(reading: Reading, tell: _Tell, *, is_recorded: bool) -> None:
    say(
        _("Orders of {actor}:", actor=reading.actor)
        if reading.orders
        else _("No order was found in this post."),
        bold=True,
    )
    for order in reading.orders:
        _print_orders(order.text, tell, "  ")
        if order.words:
            say(f"      {_cited(order.line, order.words)}")
    for question in reading.questions:
        say()
        say(
            _("Question {n}, {words}", n=question.number, words=_cited(question.line, question.text))
            if question.text
            else _("Question {n}", n=question.number),
            bold=True,
        )
        for line in question.why.splitlines():
            say(f"  {one_line(line)}")
        for letter, text in zip(ascii_lowercase, question.readings, strict=False):
            _print_orders(text, tell, f"  {letter}) ")
    for note in reading.for_referee:
        say()
        say(note.title, bold=True)
        say(f"  {_cited(note.line, note.text)}")
    if reading.story:
        say()
        say(_("Taken for story:"), bold=True)
    for passage in reading.story:
        is_long = len(passage.text) > _STORY_WIDTH
        say(f"  {_cited(passage.line, passage.text[: _STORY_WIDTH - 1] + '…' if is_long else passage.text)}")
    say()
    if reading.reader_in_words:
        say(reading.reader_in_words)
    for passage in reading.warnings:
        text = (
            _("line {line}: {order}", line=passage.line, order=passage.text) if passage.line else passage.text
        )
        warn(_("Warning: {text}", text=text))
    if reading.questions:
        say(
            _(
                "To settle question {n}, add --answer {n}=a for a reading, --answer {n}=- for story, "
                'or --answer "{n}=ORDER".',
                n=reading.questions[0].number,
            )
        )
    elif reading.orders and not is_recorded:
        say(_("Nothing is recorded yet: add --record."))


def _cited(line: int | None, words: str) -> str:
    return _("line {line}: “{words}”", line=line, words=one_line(words))
