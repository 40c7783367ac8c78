from contextlib import closing, nullcontext
from pathlib import Path

import click

from commands.console.output import warn
from commands.console.receipts import how_to_start
from commands.console.session import Session, json_option, subcommand
from commands.console.storing import print_ready, store_option
from ledger.campaign import Ledger
from ledger.i18n import N_
from ledger.store.backup import restore


@subcommand("restore", N_("Make a campaign from a backup, in a new folder."))
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@store_option
@click.option(
    "--links-from",
    metavar="DIR",
    type=click.Path(path_type=Path),
    help=N_("Keep the players' links and the addresses for news that this campaign had in another folder."),
)
@json_option
def command(
    session: Session, file: Path, folder: Path, store: str | None, links_from: Path | None, as_json: bool
) -> None:
    with closing(Ledger.open(links_from)) if links_from else nullcontext() as former:
        session.adopt(restore(file, folder, store, former))
    print_ready(session, as_json=as_json)
    if hold := session.service.hold():
        warn(how_to_start(hold))
