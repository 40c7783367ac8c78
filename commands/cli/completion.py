import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

from commands.console.session import Session, subcommand
from ledger.i18n import N_

_SHELLS = {"bash": BashComplete, "zsh": ZshComplete, "fish": FishComplete}


@subcommand(
    "completion",
    N_(
        "Print the script that completes commands, tables and names on Tab. "
        'For bash, put this in ~/.bashrc: eval "$(campaign completion bash)"'
    ),
)
@click.argument("shell", type=click.Choice(list(_SHELLS)))
def command(session: Session, shell: str) -> None:
    root = click.get_current_context().find_root().command
    click.echo(_SHELLS[shell](root, {}, "campaign", "_CAMPAIGN_COMPLETE").source())
