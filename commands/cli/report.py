import json
from pathlib import Path

import click

from commands.console.output import plain, print_json, say, warn
from commands.console.saving import output_option, save
from commands.console.session import Session, json_option, subcommand
from ledger.i18n import N_, _
from projections.reports.markup import FORMATS
from projections.reports.posting import post

_LONGEST_POST = 60_000  # phpBB's default


@subcommand("report", N_("Write the post for the forum, on a turn or on one battle."))
@click.option(
    "--turn",
    type=int,
    metavar="T",
    help=N_("The turn (default: the open one, or the one that has just ended)."),
)
@click.option("--from", "since", type=int, metavar="T", help=N_("Cover the turns from this one on."))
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
@click.option(
    "--full/--short",
    default=None,
    help=N_("The full account, entry by entry, or the gazette (default: the gazette, but for a battle)."),
)
@click.option(
    "--split",
    "limit",
    type=click.IntRange(min=1),
    metavar="N",
    help=N_("Cut it into parts of at most N characters, with no table (Discord takes 2000)."),
)
@output_option
@json_option
def command(
    session: Session,
    turn: int | None,
    since: int | None,
    battle: int | None,
    markup: str,
    full: bool | None,
    limit: int | None,
    output: Path | None,
    as_json: bool,
) -> None:
    db = session.public_tables()
    made = post(
        session.ledger, db, turn=turn, since=since, battle=battle, markup=markup, full=full, limit=limit
    )
    text = _joined(made.parts)
    if output:
        content = json.dumps(made._asdict(), ensure_ascii=False) if as_json else plain(text)
        save(output, [f"{content}\n".encode(errors="replace")])
        warn(_("The report is in {file}.", file=output))
    elif as_json:
        print_json(made._asdict())
    else:
        say(text)
    if limit is None and not as_json and len(text) > _LONGEST_POST:
        warn(
            _("This report has {count} characters, more than many forums take: use --split.", count=len(text))
        )


def _joined(parts: list[str]) -> str:
    if len(parts) == 1:
        return parts[0]
    return "\n\n".join(f"――――― {n}/{len(parts)} ―――――\n{part}" for n, part in enumerate(parts, start=1))
