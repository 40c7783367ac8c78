import click

from commands.console.output import print_json, say
from commands.console.receipts import print_awaited
from commands.console.session import Session, json_option, subcommand
from ledger.i18n import N_, _
from ledger.language.parser import find_actor
from ledger.language.writer import actor_name


@subcommand("brief", N_("What one player alone may know. Send it to him in private."))
@click.argument("actor")
@json_option
def command(session: Session, actor: str, as_json: bool) -> None:
    session.refresh_if_possible()
    game = session.ledger.game()
    actor = find_actor(actor, game.state)
    lines = game.rules.brief(game.state, actor)
    awaited = [owed for owed in game.rules.awaited(game.state) if owed.actor == actor]
    if as_json:
        print_json(
            {
                "actor": actor,
                "turn": game.state.turn,
                "brief": lines,
                "awaited": [owed._asdict() for owed in awaited],
            }
        )
        return
    say(_("For {actor} alone, turn {turn}", actor=actor_name(actor), turn=game.state.turn), bold=True)
    for line in lines:
        say(line)
    print_awaited(awaited)
