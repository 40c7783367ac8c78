"""What the commands that make a campaign's folder share."""

import click

from commands.console.output import print_json, say, warn
from commands.console.receipts import print_head
from commands.console.session import Session
from ledger.errors import Refusal
from ledger.i18n import N_, _

store_option = click.option(
    "--store",
    metavar="URL",
    help=N_("Keep the entries in PostgreSQL: postgresql://USER@HOST/DATABASE, without the password."),
)


def print_ready(session: Session, *, as_json: bool) -> None:
    try:
        session.service.refresh()
    except Refusal as refusal:  # the folder is made, whatever befalls its public tables
        warn(str(refusal))
    ledger = session.ledger
    name, stream, (n, head) = ledger.opened.name, ledger.store.shared_as, ledger.head()
    if as_json:
        print_json({"name": name, "folder": str(ledger.folder), "id": stream, "entries": n, "head": head})
        return
    say(_("“{name}” is ready to play on in {folder}.", name=name, folder=ledger.folder))
    if stream:
        say(_("Its id on the PostgreSQL server is {id}.", id=stream))
    print_head(n, head)
