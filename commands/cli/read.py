from collections.abc import Sequence
from functools import partial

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
from commands.console.output import print_json, warn
from commands.console.readings import answer_in, answer_option, print_reading, reading_as_json
from commands.console.receipts import print_warnings, show_receipt
from commands.console.session import Session, json_option, subcommand
from commands.reader.choice import ModelChoice, choice_of
from ledger.errors import Refusal
from ledger.i18n import N_, _, ngettext
from ledger.intake.message import Correction, Message, Terms
from ledger.intake.reading.result import GRAMMAR, Reading
from ledger.language.plain_words import lines_in_plain_words


@subcommand("read", N_("Read a post as it was written, and show its orders. “-” is standard input."))
@click.argument("file", type=click.Path(allow_dash=True))
@click.option("--as", "actor", metavar="ACTOR", required=True, help=N_("Whose post it is."))
@click.option("--record", is_flag=True, help=N_("Record the orders, unless a question is left."))
@answer_option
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
    reading = reading.answered(dict(answer_in(answer, reading) for answer in answers))
    game = service.public_game()
    tell = partial(lines_in_plain_words, game.rules, game.state, reading.actor)
    if not as_json:
        print_reading(reading, tell, is_recorded=record)
    # With no order, a post at an address may be an edit that has lost them.
    if not record or reading.questions or not (reading.orders or source) or is_unseen:
        if as_json:
            print_json({**reading_as_json(reading, tell), "entries": []})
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
            **reading_as_json(reading, tell),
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
