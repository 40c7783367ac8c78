from pathlib import Path

import click

from commands.console.session import Session, json_option, subcommand
from commands.console.storing import print_ready
from ledger.campaign import Ledger
from ledger.i18n import N_
from ledger.store.founding import join


@subcommand("join", N_("Make a folder on this host for a campaign that is already in PostgreSQL."))
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.argument("name", required=False)
@click.option(
    "--store", required=True, metavar="URL", help=N_("The database that holds it, without the password.")
)
@json_option
def command(session: Session, folder: Path, name: str | None, store: str, as_json: bool) -> None:
    join(folder, store, name)
    session.adopt(Ledger.open(folder))
    print_ready(session, as_json=as_json)
