import sys

import click

from commands.console.session import Session, subcommand
from ledger.i18n import N_


@subcommand("export", N_("Write the public ledger to standard output, one entry a line."))
@click.option("--json", is_flag=True, hidden=True, expose_value=False)  # it is JSON already
def command(session: Session) -> None:
    stdout = sys.stdout.buffer
    stdout.writelines(line + b"\n" for line in session.ledger.published())
    stdout.flush()
    session.refresh_if_possible()
