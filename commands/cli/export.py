from pathlib import Path

import click

from commands.console.saving import output_option, save
from commands.console.session import Session, subcommand
from ledger.i18n import N_


@subcommand("export", N_("Write the public ledger, one entry a line."))
@output_option
@click.option("--json", is_flag=True, hidden=True, expose_value=False)  # it is JSON already
def command(session: Session, output: Path | None) -> None:
    save(output, (line + b"\n" for line in session.ledger.published()))
    session.service.refresh_if_possible()
