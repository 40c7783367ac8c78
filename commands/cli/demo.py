import tempfile
from pathlib import Path

import click

from campaigns import DEFAULT
from commands.cli.serve import port_option, serve
from commands.cli.status import print_status
from commands.cli.verify import print_audit
from commands.console.output import say
from commands.console.session import Session, subcommand
from commands.console.shipped import example_folder
from ledger import limits
from ledger.audit import verify
from ledger.campaign import Ledger
from ledger.i18n import N_, _
from ledger.inputs.setup import read_setup
from ledger.inputs.text import read_text
from ledger.intake.message import Terms


@subcommand("demo", N_("Play a shipped campaign, verify it and serve it."))
@click.argument("name", default=DEFAULT)
@click.option(
    "--into",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help=N_("Keep it in this folder (default: a temporary one)."),
)
@click.option("--no-serve", is_flag=True, help=N_("Stop after the audit."))
@port_option
def command(session: Session, name: str, into: Path | None, no_serve: bool, port: int) -> None:
    example = example_folder(name)
    folder = into or Path(tempfile.mkdtemp(prefix=f"{name}-"))
    ledger = session.adopt(Ledger.create(folder, read_setup(example / "campaign.toml")))
    outcome = ledger.submit(
        read_text(example / "orders.txt", limits.ORDER_FILE_BYTES), Terms(file="orders.txt")
    )
    if outcome.refusal:
        raise outcome.refusal
    print_status(session)
    say()
    print_audit(verify(ledger.published))
    say()
    say(_("Read the whole story with:"))
    say(f"    campaign -C {folder} log")
    if not no_serve:
        serve(session, port=port)
