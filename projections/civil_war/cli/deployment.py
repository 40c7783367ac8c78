from pathlib import Path
from random import SystemRandom

import click

from commands.console.output import print_json, say
from commands.console.saving import output_option, save
from commands.console.session import Session, json_option, subcommand
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.language.writer import command_text


@subcommand(
    "deployment",
    N_("Propose a legal random deployment for a Civil war defender. It is secret, and is not recorded."),
)
@click.option("--decoys", type=int, default=0, metavar="N", help=N_("Buy 1 or 3 decoys first."))
@output_option
@json_option
def command(session: Session, decoys: int, as_json: bool, output: Path | None) -> None:
    if as_json and output:
        raise click.UsageError(_("Give only one of --output and --json."))
    from ledger.rules.civil_war.proposal import propose
    from ledger.rules.civil_war.state import Tabletop

    state = session.ledger.game().state
    if not isinstance(state, Tabletop):
        raise Refusal(_("Only a Civil war game has tokens to deploy."))
    session.service.refresh()
    orders = [command_text(order) for order in propose(state, SystemRandom(), decoys)]
    if as_json:
        print_json({"actor": state.defender, "orders": orders})
        return
    note = _("For {side} alone. Edit at will, then give it to “campaign submit”.", side=state.defender)
    text = "\n".join([f"# {note}", *orders])
    if output:
        save(output, [f"{text}\n".encode()])
    else:
        say(text)
