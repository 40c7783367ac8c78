import sys
from pathlib import Path

import click

from commands.console.output import say
from commands.console.receipts import print_passage, print_warnings, show_receipt
from commands.console.session import Session, json_option, subcommand
from commands.revising import revise
from ledger.i18n import N_, _
from projections.story import tell


@subcommand("revise", N_("Change the world from a setup, some of its tables, or a sheet of units."))
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--because", required=True, metavar="TEXT", help=N_("The reason, which everyone will see."))
@click.option("--dry-run", is_flag=True, help=N_("Show the changes, and record nothing."))
@click.option("--yes", is_flag=True, help=N_("Record the changes without asking, even in a terminal."))
@json_option
def command(session: Session, file: Path, because: str, dry_run: bool, yes: bool, as_json: bool) -> None:
    asks = not (dry_run or yes or as_json) and sys.stdin.isatty() and sys.stdout.isatty()
    receipt = revise(session.service, file, because, dry_run=dry_run or asks)
    if asks or not (receipt.outcome.records or as_json):
        print_warnings(receipt.outcome)
    if not receipt.outcome.records and not as_json:
        say(_("This file changes nothing, so nothing was recorded."))
        return
    if asks:
        print_passage(tell(receipt.outcome.lines[0], receipt.rules))
        answer = click.prompt(_("Record these changes? (yes/no)"), default="", show_default=False)
        if answer.strip().lower() not in ("y", "yes", "o", "oui"):
            say(_("Nothing was recorded."))
            raise click.exceptions.Exit(1)
        receipt = revise(session.service, file, because)
    show_receipt(receipt, as_json=as_json)
