from datetime import datetime

import click

from commands.console.output import print_json, say, warn
from commands.console.receipts import print_head, print_passage
from commands.console.session import Session, json_option, subcommand
from commands.news.courier import Courier
from ledger.core import times
from ledger.core.zones import zone_rules
from ledger.i18n import N_, _
from projections.story import tell


@subcommand("tick", N_("Do whatever the clock says is due, once."))
@json_option
def command(session: Session, as_json: bool) -> None:
    receipt, backup, next_at = session.service.tick()
    refusal = receipt.outcome.refusal
    passages = [tell(line, receipt.rules) for line in receipt.outcome.lines]
    next_time = next_at and times.stored(next_at, None)
    if as_json:
        entries = [passage.as_json() for passage in passages]
        print_json(
            {"entries": entries, "backup": backup and str(backup), "next": next_time, "head": receipt.head}
        )
    else:
        for passage in passages:
            print_passage(passage)
        if backup:
            say(_("The campaign is backed up in {file}.", file=backup))
        if passages:
            print_head(receipt.n, receipt.head)
        elif not refusal:
            say(_nothing_due(next_at, session.public_game().state.deadline_zone))
    Courier(session.service).go_round(wait=True)
    if refusal:
        warn(_("The clock waits for the referee. {reason}", reason=refusal))
        raise click.exceptions.Exit(1)


def _nothing_due(next_at: datetime | None, zone: str | None) -> str:
    if next_at is None:
        return _("Nothing is due.")
    moment = times.stored(next_at.astimezone(zone_rules(zone)) if zone else next_at, None)
    return _("Nothing is due before {when}.", when=times.in_words(moment, zone))
