import click

from commands.console.correcting import because_option
from commands.console.receipts import show_receipt
from commands.console.session import Session, json_option, subcommand
from ledger.i18n import N_


@subcommand("void", N_("Cancel the newest entry, in public. It stays visible, struck out."))
@click.option("--from", "first", type=int, metavar="N", help=N_("Cancel entry N and all after it."))
@because_option
@json_option
def command(session: Session, first: int | None, because: str, as_json: bool) -> None:
    show_receipt(session.service.void(because, first), as_json=as_json)
