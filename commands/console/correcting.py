"""The options and the receipt that every correction shares."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from commands.console.output import one_line, say, warn
from commands.console.receipts import how_to_start, print_awaited, print_head, print_warnings, show_receipt
from commands.service import Receipt, Service
from ledger.core.entry import read_entry
from ledger.errors import MOST_LISTED, NeedsAdjustment, Refusal
from ledger.i18n import N_, _
from ledger.intake.message import WouldDrop

if TYPE_CHECKING:
    from commands.forecast import Forecast

because_option = click.option(
    "--because", required=True, metavar="TEXT", help=N_("The reason, which everyone will see.")
)
drop_option = click.option(
    "--drop",
    is_flag=True,
    help=N_("Drop the later orders that are no longer possible. Their authors are told."),
)
preview_option = click.option(
    "--dry-run", is_flag=True, help=N_("Show what would change and for whom, and record nothing.")
)
correct_option = click.option(
    "--correct",
    "because",
    metavar="TEXT",
    help=N_("It is an edited post: correct the recorded orders that it changes or removes."),
)


def show_correction(service: Service, correct: Callable[[], Receipt], *, as_json: bool) -> None:
    from commands.forecast import dropped, forecast, tried_in

    ledger, with_drop = service.ledger.public, _("With --drop they are dropped, and their authors are told.")
    try:
        receipt = correct()
    except WouldDrop as refusal:
        lines = [f"  {one_line(str(each))}" for each in dropped(ledger, refusal.fallen)]
        raise Refusal("\n".join([str(refusal), *lines, with_drop])) from None
    except NeedsAdjustment as refusal:
        how = _(
            "Write it after --to, as in --to “referee: adjust …”. “campaign orders adjust” lists the kinds."
        )
        raise Refusal(f"{refusal}\n{how}") from None
    outcome = receipt.outcome
    if refused := outcome.refusal:
        lines = (
            [str(each) for each in dropped(ledger, refused.fallen)] if isinstance(refused, WouldDrop) else []
        )
        raise Refusal("\n".join([str(refused), *lines, *[with_drop] * bool(lines), tried_in(receipt.n)]))
    if not outcome.records:
        show_receipt(receipt, as_json=as_json)
    elif as_json:
        told = forecast(ledger, outcome)
        fallen = [each._asdict() for each in told.dropped]
        show_receipt(
            receipt, as_json=True, more={"exposed": told.exposed, "dropped": fallen, "figures": told.figures}
        )
    else:
        _print_forecast(forecast(ledger, outcome), dry_run=receipt.dry_run)
        if receipt.dry_run:
            say(" ".join([*[with_drop] * bool(outcome.fallen), _("Dry run: nothing was recorded.")]))
        else:
            _print_record(receipt)


def _print_forecast(told: "Forecast", *, dry_run: bool) -> None:
    if told.exposed:
        say(told.exposed, bold=True)
    for heading, gone, new in told.changes:
        _print_list(
            one_line(heading), [*(f"- {each}" for each in gone), *(f"+ {each}" for each in new)] or [""]
        )
    _print_list(_("What changes:"), told.figures)
    fall = _("These later orders would fall:") if dry_run else _("These later orders are dropped:")
    _print_list(fall, [str(each) for each in told.dropped])
    for note in told.notes:
        say(note)


def _print_record(receipt: Receipt) -> None:
    redone = (each for each in map(read_entry, receipt.outcome.lines) if each.given_at)
    if numbers := [f"#{each.repeats or each.corrects} → #{each.n}" for each in redone]:
        listed = numbers[:MOST_LISTED] + ["…"] * (len(numbers) > MOST_LISTED)
        say(_("New numbers: {numbers}", numbers=", ".join(listed)))
    print_awaited(receipt.awaited)
    print_head(receipt.n, receipt.head)
    print_warnings(receipt.outcome)
    if receipt.hold:
        warn(how_to_start(receipt.hold))


def _print_list(heading: str, lines: list[str]) -> None:
    if lines:
        say(heading, bold=True)
    for line in filter(None, lines):
        say(f"    {one_line(line)}")
