"""Receipts, which read like a referee's post. They are made from published lines alone."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from commands.console.output import one_line, print_json_with_list, say, warn
from commands.service import Receipt
from ledger.core.model import Json
from ledger.core.state import Awaited
from ledger.i18n import _, listing, ngettext
from ledger.intake.message import Outcome
from ledger.language.writer import actor_name
from ledger.store.hold import Hold
from projections.story import Passage, tell

if TYPE_CHECKING:
    from projections.results import Result

# A longer file gets the receipts of its last orders only.
_MOST_RECEIPTS = 500


def print_passage(passage: Passage) -> None:
    heading = f"#{passage.entry.n} {passage.text}"
    if passage.entry.corrects:
        heading = _("{heading} (corrects #{n})", heading=heading, n=passage.entry.corrects)
    elif passage.entry.repeats:
        heading = _("{heading} (was #{n})", heading=heading, n=passage.entry.repeats)
    if passage.voided:
        say(_("{heading} [VOID]", heading=heading), struck=True)
    else:
        say(heading, bold=True)
    for event in passage.events:
        say(f"    {one_line(event)}", struck=passage.voided)


def print_results(results: "Sequence[Result]") -> None:
    for result in results:
        headline, *rest = map(one_line, result.in_words())
        say(headline, bold=True)
        for line in rest:
            say(f"    {line}")
        say("")


def print_awaited(awaited: Sequence[Awaited]) -> None:
    if awaited:
        say(_("Awaited:"), bold=True)
    for actor, what, turn in awaited:
        line = _("{actor}: {what}", actor=actor_name(actor), what=what)
        say("    " + (line if turn is None else _("{line}, by the end of turn {turn}", line=line, turn=turn)))


def print_head(n: int, head: str) -> None:
    say(_("Hash of entry {n}: {hash}", n=n, hash=head))


def print_warnings(outcome: Outcome) -> None:
    for warning in outcome.warnings:
        warn(_("Warning: {text}", text=warning.text))


def show_receipt(receipt: Receipt, *, as_json: bool = False, more: Json | None = None) -> None:
    """Print a receipt, and exit with 1 if a refusal cut the file short."""
    outcome, rules, dry_run, awaited, n, head, voided, hold, results = receipt
    lines = [record.line for record in outcome.all_records]
    if as_json:
        fields = {
            "already": [n for first, last in outcome.already for n in range(first, last + 1)],
            "dry_run": dry_run,
            "stopped": outcome.stopped,
            "awaited": [owed._asdict() for owed in awaited],
            "warnings": [warning._asdict() for warning in outcome.warnings],
            "head": head,
            "left": outcome.left,
            "results": [{"entry": result.entry, "lines": result.in_words()} for result in results],
        }
        unhashed = {"hash": None} if dry_run else {}
        print_json_with_list(
            fields | (more or {}),
            "entries",
            (tell(line, rules, voided=voided).as_json() | unhashed for line in lines),
        )
    else:
        passages = [tell(line, rules, voided=voided) for line in lines[-_MOST_RECEIPTS:]]
        print_results(results)
        _print_opening_notes(outcome, len(passages))
        for passage in passages:
            print_passage(passage)
        for sentence in outcome.left:
            say(sentence)
        print_awaited(awaited)
        if dry_run:
            _print_dry_run_notes(outcome, passages)
        else:
            print_head(n, head)
    print_warnings(outcome)
    if hold:
        warn(how_to_start(hold))
    if outcome.refusal:
        warn(str(outcome.refusal))
        warn(_kept_note(outcome, dry_run))
        raise click.exceptions.Exit(1)


def how_to_start(hold: Hold) -> str:
    return _(
        "{reason} “campaign tick” starts it, and does what is due: to keep this turn open, "
        "first set a new deadline or pause the clock.",
        reason=hold,
    )


def _print_opening_notes(outcome: Outcome, shown: int) -> None:
    spans = listing(f"#{first}" if first == last else f"#{first}–#{last}" for first, last in outcome.already)
    if outcome.already and (outcome.records or outcome.stopped):
        say(
            _("The start of this file was already taken, as {entries}. It resumes after that.", entries=spans)
        )
    elif outcome.already:
        say(
            _(
                "This file was already taken, as {entries}, and is not applied twice. "
                "--again applies it anyway.",
                entries=spans,
            )
        )
    if left_out := len(outcome.all_records) - shown:
        say(
            ngettext(
                "({count} earlier entry: see “campaign log”.)",
                "({count} earlier entries: see “campaign log”.)",
                left_out,
            )
        )


def _print_dry_run_notes(outcome: Outcome, passages: Sequence[Passage]) -> None:
    if outcome.stopped:
        say(outcome.stopped)
    if any(roll["source"] == "seed" for passage in passages for roll in passage.entry.rolls):
        say(_("These are throwaway dice: the real ones will differ."))
    say(_("Dry run: nothing was recorded."))


def _kept_note(outcome: Outcome, dry_run: bool) -> str:
    if dry_run:
        return _("This refusal came after throwaway dice, so a real run may go differently.")
    return _(
        "The orders up to line {line} stay, as far as entry {n}: they rolled dice or met a secret. "
        "Correct the file and submit it again, and it resumes after them.",
        line=outcome.kept_to_line,
        n=outcome.records[-1].n,
    )
