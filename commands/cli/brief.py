import click

from commands.console.output import print_json, say
from commands.console.receipts import print_awaited
from commands.console.session import Session, json_option, subcommand
from ledger.i18n import N_, _
from ledger.language.writer import actor_name


@subcommand("brief", N_("What one player alone may know. Send it to them in private."))
@click.argument("actor")
@json_option
def command(session: Session, actor: str, as_json: bool) -> None:
    session.service.refresh_if_possible()
    actor, turn, lines, awaited = session.service.brief(actor, with_left_orders=True)
    if as_json:
        print_json(
            {
                "actor": actor,
                "turn": turn,
                "brief": lines,
                "awaited": [owed._asdict() for owed in awaited],
            }
        )
        return
    say(_("For {actor} alone, turn {turn}", actor=actor_name(actor), turn=turn), bold=True)
    for line in lines:
        say(line)
    print_awaited(awaited)
