"""The `campaign` command: finds a subcommand, and turns refusals into messages."""

import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from commands.output import warn
from commands.session import Session, language_option
from commands.terminal import speak_utf8
from ledger.errors import Refusal
from ledger.i18n import N_, _

_COMMANDS = Path(__file__).parent / "cli"


class _Campaign(click.Group):
    """Imports only the command that runs."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(path.stem for path in _COMMANDS.glob("[!_]*.py"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"commands.cli.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            warn(str(refusal))
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(0)
        except OSError as error:
            warn(
                _("{file}: {message}", file=error.filename, message=error.strerror)
                if error.filename
                else str(error)
            )
        raise click.exceptions.Exit(1)


@click.group(
    "campaign",
    cls=_Campaign,
    help=N_("Run a war-game campaign by forum post, on a ledger that anyone can audit."),
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.option(
    "-C",
    "folder",
    default=".",
    envvar="CAMPAIGN_DIR",
    metavar="DIR",
    type=click.Path(path_type=Path),
    help=N_("The campaign's folder (default: this one, or $CAMPAIGN_DIR)."),
)
@language_option
@click.version_option(package_name="campaign-ledger")
@click.pass_context
def campaign(ctx: click.Context, folder: Path) -> None:
    ctx.obj = Session(folder, ctx)


def main() -> None:
    speak_utf8()
    campaign(prog_name="campaign")
