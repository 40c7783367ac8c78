import sys
from pathlib import Path

import click

from commands.console.output import say
from commands.console.receipts import print_warnings, show_receipt
from commands.console.session import Session, json_option, subcommand
from commands.revising import revise
from ledger.i18n import N_, _
from ledger.inputs.pictures import is_picture


@subcommand(
    "revise", N_("Change the world from a setup, some of its tables, a sheet of units, or a drawing.")
)
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--because", metavar="TEXT", help=N_("The reason, which everyone will see. A drawing needs none.")
)
@click.option("--dry-run", is_flag=True, help=N_("Show the changes, and record nothing."))
@click.option("--yes", is_flag=True, help=N_("Record the changes without asking, even in a terminal."))
@json_option
def command(
    session: Session, file: Path, because: str | None, dry_run: bool, yes: bool, as_json: bool
) -> None:
    if because is None and not is_picture(file):
        raise click.MissingParameter(param_hint="'--because'", param_type="option")
    asks = not (dry_run or yes or as_json) and sys.stdin.isatty() and sys.stdout.isatty()
    revision = revise(session.service, file, because or "", dry_run=dry_run or asks)
    if asks and revision.changes():
        print_warnings(revision.receipt.outcome)
        for change in revision.changes():
            say(change)
        answer = click.prompt(_("Record these changes? (yes/no)"), default="", show_default=False)
        if answer.strip().lower() not in ("y", "yes", "o", "oui"):
            say(_("Nothing was recorded."))
            raise click.exceptions.Exit(1)
        revision = revise(session.service, file, because or "")
    if revision.picture and not as_json:
        say(revision.picture)
    if as_json or revision.receipt.outcome.records:
        show_receipt(revision.receipt, as_json=as_json, more={"picture": revision.picture})
        return
    print_warnings(revision.receipt.outcome)
    if not revision.picture:
        say(_("This file changes nothing, so nothing was recorded."))
    elif dry_run:
        say(_("Dry run: nothing was recorded."))
