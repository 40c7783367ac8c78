import click

from commands.console.ordering import (
    allow_late_option,
    as_option,
    checked_source,
    dry_run_option,
    source_option,
)
from commands.console.receipts import show_receipt
from commands.console.session import Session, json_option, subcommand
from ledger.i18n import N_
from ledger.intake.message import Message, Terms


@subcommand("order", N_('Take one order, as in: campaign order "Avalon: pay Brume 5"'))
@click.argument("text", nargs=-1, required=True)
@as_option
@dry_run_option
@allow_late_option
@source_option
@json_option
def command(
    session: Session,
    text: tuple[str, ...],
    actor: str | None,
    dry_run: bool,
    allow_late: bool,
    source: str | None,
    as_json: bool,
) -> None:
    terms = Terms(source=checked_source(source), dry_run=dry_run, allow_late=allow_late)
    receipt = session.service.record(Message(" ".join(text), actor, terms, is_deliberate=True))
    show_receipt(receipt, as_json=as_json)
