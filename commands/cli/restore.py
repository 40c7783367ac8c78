from pathlib import Path

import click

from commands.console.output import warn
from commands.console.receipts import how_to_start
from commands.console.session import Session, json_option, subcommand
from commands.console.storing import print_ready, store_option
from ledger.i18n import N_
from ledger.store.backup import restore


@subcommand("restore", N_("Make a campaign from a backup, in a new folder."))
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@store_option
@json_option
def command(session: Session, file: Path, folder: Path, store: str | None, as_json: bool) -> None:
    session.adopt(restore(file, folder, store))
    print_ready(session, as_json=as_json)
    if hold := session.service.hold():
        warn(how_to_start(hold))
