from pathlib import Path

import click

from commands.console.output import print_json, say
from commands.console.receipts import print_head
from commands.console.session import Session, json_option, subcommand
from ledger.i18n import N_, _, ngettext
from ledger.store.backup import back_up


@subcommand("backup", N_("Save the whole campaign, secrets included, in one file."))
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@json_option
def command(session: Session, file: Path, as_json: bool) -> None:
    if str(file) == "-":
        raise click.UsageError(_("A backup holds secrets, so it goes to a file: give its name."))
    entries, head = back_up(session.ledger, file)
    if as_json:
        print_json({"file": str(file), "entries": entries, "head": head})
        return
    say(
        ngettext(
            "{count} entry is saved in {file}.", "{count} entries are saved in {file}.", entries, file=file
        )
    )
    say(_("It holds the campaign's secrets: keep it from the players."))
    print_head(entries, head)
