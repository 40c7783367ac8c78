import click

from commands.console.output import print_json, say, warn
from commands.console.session import Session, json_option, subcommand
from ledger import limits
from ledger.errors import Refusal
from ledger.i18n import N_, _
from projections.reports.markup import FORMATS
from projections.reports.reporter import reporter_of

_LONGEST_POST = 60_000  # phpBB's default


@subcommand("report", N_("Write the post for the forum, on a turn or on one battle."))
@click.option(
    "--turn",
    type=int,
    metavar="T",
    help=N_("The turn (default: the open one, or the one that has just ended)."),
)
@click.option(
    "--battle", type=int, metavar="ID", help=N_("One battle, by its number in “campaign show battles”.")
)
@click.option(
    "--format",
    "markup",
    type=click.Choice(list(FORMATS), case_sensitive=False),
    default="bbcode",
    help=N_("The forum's markup (default: bbcode)."),
)
@json_option
def command(session: Session, turn: int | None, battle: int | None, markup: str, as_json: bool) -> None:
    if max(abs(turn or 0), abs(battle or 0)) > limits.NUMBER:
        raise Refusal(_("A number here is over the limit of 10^12."))
    reporter = reporter_of(session.ledger, session.public_tables())
    period = reporter.period(turn, battle)
    text = FORMATS[markup].write(reporter.report(period))
    if as_json:
        print_json(
            {
                "turn": period.turn,
                "battle": battle,
                "format": markup,
                "text": text,
                "head": period.campaign["head"],
            }
        )
        return
    say(text)
    if len(text) > _LONGEST_POST:
        warn(
            _("This report has {count} characters, more than many forums take in one post.", count=len(text))
        )
