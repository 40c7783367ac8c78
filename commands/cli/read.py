from collections.abc import Callable, Sequence
from functools import partial
from string import ascii_lowercase

import click

from commands.console.correcting import correct_option, drop_option, show_correction
from commands.console.ordering import (
    added_option,
    again_option,
    allow_late_option,
    check_added,
    checked_source,
    read_order_file,
    source_option,
)
from commands.console.output import one_line, print_json, say, warn
from commands.console.receipts import print_warnings, show_receipt
from commands.console.session import Session, json_option, subcommand
from commands.reader.choice import ModelChoice, choice_of
from ledger.core.model import Json
from ledger.errors import Refusal
from ledger.i18n import N_, _, ngettext
from ledger.intake.message import Correction, Message, Terms
from ledger.intake.reading.result import GRAMMAR, Reading
from ledger.language.plain_words import PlainWords, lines_in_plain_words

_STORY_WIDTH = 100
_Tell = Callable[[str], list[PlainWords]]


@subcommand("read", N_("Read a post as it was written, and show its orders. “-” is standard input."))
@click.argument("file", type=click.Path(allow_dash=True))
@click.option("--as", "actor", metavar="ACTOR", required=True, help=N_("Whose post it is."))
@click.option("--record", is_flag=True, help=N_("Record the orders, unless a question is left."))
@click.option(
    "--answer",
    "answers",
    metavar="N=ANSWER",
    multiple=True,
    help=N_("Settle question N: with a reading's letter, with an order, or with “-” for story."),
)
@click.option("--model", metavar="MODEL", help=N_("Have this language model read it."))
@again_option
@added_option
@correct_option
@drop_option
@allow_late_option
@source_option
@json_option
def command(
    session: Session,
    file: str,
    actor: str,
    record: bool,
    answers: Sequence[str],
    model: str | None,
    again: bool,
    added: bool,
    because: str | None,
    drop: bool,
    allow_late: bool,
    source: str | None,
    as_json: bool,
) -> None:
    check_added(added, again)
    service, source = session.service, checked_source(source)
    file, text = read_order_file(file)
    try:
        reading = service.read(text, actor, source=source, again=again, model=_model(session, model))
    except Refusal as refusal:
        raise refusal.at(file, refusal.line) if refusal.line else refusal from None
    is_unseen = _is_unseen(session, text, reading)
    reading = reading.answered(dict(_answer(answer, reading) for answer in answers))
    game = service.public_game()
    tell = partial(lines_in_plain_words, game.rules, game.state, reading.actor)
    if not as_json:
        _print(reading, tell, is_recorded=record)
    # With no order, a post at an address may be an edit that has lost them.
    if not record or reading.questions or not (reading.orders or source) or is_unseen:
        if as_json:
            print_json({**_as_json(reading, tell), "entries": []})
        if record and reading.questions:
            warn(
                ngettext(
                    "Nothing is recorded: {count} question is left.",
                    "Nothing is recorded: {count} questions are left.",
                    len(reading.questions),
                )
            )
            raise click.exceptions.Exit(1)
        if record and reading.orders:
            warn(_("Nothing is recorded yet. If the model has read it rightly, give the same command again."))
            raise click.exceptions.Exit(1)
        return
    terms = Terms(
        _("the orders read in {file}", file=file), source, again=again, added=added, allow_late=allow_late
    )
    message = Message(reading.text, reading.actor, terms, post=text)
    if because is not None:
        correct = partial(service.correct_to, message, Correction(because, drop=drop))
        show_correction(service, correct, as_json=as_json)
        return
    receipt = service.record(message)
    if not as_json:
        show_receipt(receipt)
        return
    outcome = receipt.outcome
    print_json(
        {
            **_as_json(reading, tell),
            "entries": [record.n for record in outcome.records],
            "already": [n for first, last in outcome.already for n in range(first, last + 1)],
            "left": outcome.left,
            "head": receipt.head,
        }
    )
    print_warnings(outcome)
    if outcome.refusal:
        raise outcome.refusal


def _model(session: Session, name: str | None) -> ModelChoice | None:
    if name is None:
        return None
    from commands.reader.models import amended

    return amended(choice_of(session.ledger), name)


def _is_unseen(session: Session, post: str, reading: Reading) -> bool:
    if reading.reader == GRAMMAR:
        return False
    from commands.reader.reading import needs_a_look

    return needs_a_look(session.ledger, post, reading)


def _answer(given: str, reading: Reading) -> tuple[int, str]:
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


def _as_json(reading: Reading, tell: _Tell) -> Json:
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


def _print(reading: Reading, tell: _Tell, *, is_recorded: bool) -> None:
    say(
        _("Orders of {actor}:", actor=reading.actor)
        if reading.orders
        else _("No order was found in this post."),
        bold=True,
    )
    for order in reading.orders:
        _print_orders(order.text, tell, "  ")
        say(f"      {_cited(order.line, order.words)}")
    for question in reading.questions:
        say()
        say(
            _("Question {n}, {words}", n=question.number, words=_cited(question.line, question.text)),
            bold=True,
        )
        say(f"  {one_line(question.why)}")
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
