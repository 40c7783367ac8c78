from functools import partial

import click

from commands.console.correcting import because_option, drop_option, preview_option, show_correction
from commands.console.session import Session, json_option, subcommand
from ledger.i18n import N_
from ledger.intake.message import Correction


@subcommand("correct", N_("Put entry N right, or strike it out. Later orders are decided again."))
@click.argument("n", type=int)
@click.option(
    "--to",
    "orders",
    multiple=True,
    metavar="ORDER",
    help=N_("The right order, with no name before it. Repeat it for several. With none, N is struck out."),
)
@because_option
@drop_option
@preview_option
@json_option
def command(
    session: Session, n: int, orders: tuple[str, ...], because: str, drop: bool, dry_run: bool, as_json: bool
) -> None:
    correct = partial(session.service.correct, Correction(because, {n: orders}, drop, dry_run))
    show_correction(session.service, correct, as_json=as_json)
