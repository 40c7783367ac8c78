from functools import partial

import click

from commands.console.correcting import correct_option, drop_option, show_correction
from commands.console.ordering import (
    added_option,
    again_option,
    allow_late_option,
    as_option,
    check_added,
    checked_source,
    dry_run_option,
    read_order_file,
    source_option,
)
from commands.console.output import with_progress
from commands.console.receipts import show_receipt
from commands.console.session import Session, json_option, subcommand
from ledger.i18n import N_, _
from ledger.intake.message import Correction, Message, Terms


@subcommand("submit", N_("Take a file of orders or a pasted post, all or nothing. “-” is standard input."))
@click.argument("file", type=click.Path(allow_dash=True))
@as_option
@dry_run_option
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
    actor: str | None,
    dry_run: bool,
    again: bool,
    source: str | None,
    as_json: bool,
    added: bool,
    allow_late: bool,
    because: str | None,
    drop: bool,
) -> None:
    check_added(added, again)
    service = session.service
    file, text = read_order_file(file)
    terms = Terms(file, checked_source(source), dry_run, again, added=added, allow_late=allow_late)
    if because is not None:
        correction = Correction(because, drop=drop, dry_run=dry_run)
        show_correction(
            service, partial(service.correct_to, Message(text, actor, terms), correction), as_json=as_json
        )
        return
    receipt = service.record(
        Message(text, actor, terms), lambda steps: with_progress(steps, len(steps), _("Taking orders"))
    )
    show_receipt(receipt, as_json=as_json)
