from datetime import datetime

import click

from commands.console.output import print_json, say, warn
from commands.console.receipts import print_head, print_passage, print_results
from commands.console.session import Session, json_option, subcommand
from commands.host.restricting import restrict_if_hosted
from commands.inbox import has_posts
from commands.news.courier import Courier
from commands.ticking import start_clock
from ledger.core import times
from ledger.i18n import N_, _
from projections.story import tell


@subcommand("tick", N_("Fetch the forum's feeds, and do whatever the clock says is due, once."))
@json_option
def command(session: Session, as_json: bool) -> None:
    assert session.ledger.folder
    restrict_if_hosted(session.ledger.folder.resolve())
    receipt, backup, next_at = start_clock(session.service)
    refusal = receipt.outcome.refusal
    passages = [tell(line, receipt.rules) for line in receipt.outcome.lines]
    next_time = next_at and times.stored(next_at, None)
    if as_json:
        entries = [passage.as_json() for passage in passages]
        print_json(
            {"entries": entries, "backup": backup and str(backup), "next": next_time, "head": receipt.head}
        )
    else:
        print_results(receipt.results)
        for passage in passages:
            print_passage(passage)
        if backup:
            say(_("The campaign is backed up in {file}.", file=backup))
        if passages:
            print_head(receipt.n, receipt.head)
        elif not refusal:
            say(_nothing_due(session, next_at))
    if has_posts(session.ledger):
        from commands.inbox.telling import clock_wait

        if wait := clock_wait(session.service)[1]:
            warn(wait)
    Courier(session.service).go_round(wait=True)
    if refusal:
        warn(_("The clock waits for the referee. {reason}", reason=refusal))
        raise click.exceptions.Exit(1)


def _nothing_due(session: Session, next_at: datetime | None) -> str:
    if next_at is None:
        return _("Nothing is due.")
    timetable = session.ledger.timetable(session.public_game())
    return _("Nothing is due before {when}.", when=timetable.moment_in_words(next_at))
