"""The `campaign` command: finds a subcommand, and turns refusals into messages."""

import os
import sqlite3
import sys
from collections.abc import Sequence
from contextlib import closing, suppress
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from commands.console.click_words import click_speaking
from commands.console.output import plain, speak_utf8, warn
from commands.console.session import Session, language_option
from commands.console.wording import opening_language, worded
from ledger.errors import Refusal, Repeated, TooLate
from ledger.i18n import N_, _, language, set_language
from ledger.second_core import collect_less_often, without_numpy

if TYPE_CHECKING:
    from projections.view import GameView

_COMMANDS = Path(__file__).parent / "cli"


def _typed_so_far() -> list[str]:
    """The line that the shell asks to have completed, if it does."""
    return os.environ.get("COMP_WORDS", "").split() if "_CAMPAIGN_COMPLETE" in os.environ else []


def _shared_commands() -> list[str]:
    return [path.stem for path in _COMMANDS.glob("[!_]*.py")]


def _game_with(command: str, folder: Path | None) -> "GameView | None":
    """The game that has a command of this name. Of several, the campaign's own."""
    from projections.view import views

    found = {name: view for name, view in views().items() if command in view.commands}
    if len(found) > 1 and folder:
        from ledger.campaign import Ledger

        with suppress(Refusal, KeyError), closing(Ledger.open(folder)) as ledger:
            return found[ledger.opened.rules]
    return next(iter(found.values()), None)


def _refusing(name: str, refusal: Refusal) -> click.Command:
    def refuse() -> None:
        raise refusal

    settings = {"ignore_unknown_options": True, "allow_extra_args": True}
    return click.Command(name, settings, refuse, help=str(refusal))


class _Campaign(click.Group):
    """Imports only the command that runs."""

    def main(self, args: Sequence[str] | None = None, *more: Any, **options: Any) -> Any:
        # Help and usage errors come before any campaign is opened, so the language is settled first.
        set_language(opening_language(_typed_so_far() or (sys.argv[1:] if args is None else args)))
        with click_speaking(language()):
            return click.Group.main(worded(self), args, *more, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        from projections.view import views

        return sorted({*_shared_commands(), *(name for view in views().values() for name in view.commands)})

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in _shared_commands():
            command: click.Command = worded(import_module(f"commands.cli.{cmd_name}").command)
        elif view := _game_with(cmd_name, ctx.params.get("folder")):
            try:
                command = worded(view.part(f"cli.{cmd_name}").command)
            except Refusal as refusal:  # it must not keep the other commands out of the help
                return _refusing(cmd_name, refusal)
        else:
            return None
        if ctx.resilient_parsing:
            from commands.console.completing import add_completions

            add_completions(command)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name = args[0]
        is_settled = name in _shared_commands() or name.startswith("-") or ctx.resilient_parsing
        if not is_settled and name not in (names := self.list_commands(ctx)):
            from ledger.names import suggesting

            ctx.fail(suggesting(_("There is no command “{name}”.", name=plain(name)), name, names))
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Each command's whole first sentence, where click would cut it short."""
        commands = filter(None, (self.get_command(ctx, name) for name in self.list_commands(ctx)))
        with formatter.section(_("Commands")):
            formatter.write_dl([(str(each.name), each.get_short_help_str(sys.maxsize)) for each in commands])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            warn(str(refusal))
            if way_on := _way_on(refusal):
                warn(way_on)
        except sqlite3.DatabaseError:  # only the public tables are read outside the store
            warn(_("The public tables are damaged. The ledger is unharmed: run “campaign rebuild”."))
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(0)
        except OSError as error:
            from ledger.i18n import translated_cause

            cause = translated_cause(error.strerror or str(error))
            warn(_("{file}: {message}", file=error.filename, message=cause) if error.filename else cause)
        raise click.exceptions.Exit(1)


def _way_on(refusal: Refusal) -> str | None:
    """The option that lets in what a guard has held."""
    if isinstance(refusal, TooLate):
        return _("To let it in, add --allow-late.")
    if not isinstance(refusal, Repeated):
        return None
    if refusal.may_add:
        return _("To record just the added lines (+), use --added. To record it all again, use --again.")
    if refusal.changes:
        return _(
            "If it is an edit, --correct REASON corrects those entries. "
            "If it is another post, give it its own address, or use --again."
        )
    return _("To record it all again, use --again.")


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
@click.version_option(package_name="campaign-ledger", help=N_("Show the version and exit."))
@click.pass_context
def campaign(ctx: click.Context, folder: Path) -> None:
    ctx.obj = Session(folder, ctx)


def main() -> None:
    collect_less_often()
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # looking for them reads every installed package
    with without_numpy():
        import_module("sqlite_utils")
    speak_utf8()
    campaign(prog_name="campaign", windows_expand_args=False)  # or "$USERNAME" and "%%" change in an order
