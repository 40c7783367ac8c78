import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from zipfile import is_zipfile

import click

from commands.console.output import print_json, say, warn, with_progress
from commands.console.session import Session, json_option, subcommand
from ledger.audit import verify
from ledger.audit.exports import lines_of_export
from ledger.audit.findings import Audit
from ledger.audit.warnings import grouped, heading
from ledger.campaign import Ledger
from ledger.core.entry import read_entry
from ledger.core.history import MALFORMED, opening_of
from ledger.errors import Refusal
from ledger.i18n import N_, _, ngettext


@subcommand("verify", N_("Audit an export, or this campaign: the chain, seals, dice and every decision."))
@click.argument("file", required=False, type=click.Path(allow_dash=True))
@click.option(
    "--head",
    metavar="HASH",
    multiple=True,
    help=N_("A hash from the forum, which must be in the chain. Repeat it for several."),
)
@click.option("--strict", is_flag=True, help=N_("Also fail if anything rests on the referee's word."))
@json_option
def command(session: Session, file: str | None, head: tuple[str, ...], as_json: bool, strict: bool) -> None:
    if file is None:
        lines = partial(lines_of_campaign, session.folder, session.ledger.head()[0])
        audit = verify(lines, head, _progress, two_cores=True)
        if not audit.failed:
            session.service.refresh_if_possible()
    else:
        with _as_file(file) as export:
            if is_zipfile(export):
                raise Refusal(_("This is a zip: extract export.jsonl from it, and check that.")).at(file)
            _follow_language(session, export)
            audit = verify(export, head, _progress, two_cores=True)
    if as_json:
        print_json(audit.fields())
    else:
        print_audit(audit)
        if file and not head and not audit.failed:
            say(
                _(
                    "A file that was cut short or forged anew would pass too. "
                    "To rule that out, give the forum's newest hash with --head."
                )
            )
    if audit.failed:
        warn(_("The audit fails at entry {n}. {problem}", n=audit.first_bad, problem=audit.problem))
        raise click.exceptions.Exit(1)
    if strict and audit.warnings:
        warn(_("Nothing is forged, but --strict lets nothing rest on the referee's word."))
        raise click.exceptions.Exit(1)


def print_audit(audit: Audit) -> None:
    say(
        _(
            "Verified: {verified}. Pending: {pending}. Failed: {failed}.",
            verified=audit.verified,
            pending=audit.pending,
            failed=audit.failed,
        ),
        bold=True,
    )
    if audit.pending:
        say(_("A pending entry is checked as far as public facts go, and is not passed. It waits for:"))
        for line in audit.waits():
            say(f"  {line}")
    if count := audit.other_revision:
        say(
            ngettext(
                "{count} entry was decided under another revision of the rules, and is not re-adjudicated.",
                "{count} entries were decided under another revision of the rules, "
                "and are not re-adjudicated.",
                count,
            )
        )
    if count := audit.table_rolls:
        say(
            ngettext(
                "{count} die was rolled at the table, and is taken on trust.",
                "{count} dice were rolled at the table, and are taken on trust.",
                count,
            )
        )
    if audit.warnings:
        say(heading(), bold=True)
        for line in grouped(audit.warnings):
            say(f"  {line}")
    if not audit.failed:
        say(_("Newest hash: {hash}", hash=audit.head))


def lines_of_campaign(folder: Path, upto: int) -> Iterator[bytes]:
    """Opens the store itself, so that another process can call it."""
    with closing(Ledger.open(folder)) as ledger:
        yield from ledger.published(0, upto)


def _progress(lines: Iterator[bytes], total: int) -> Iterator[bytes]:
    return with_progress(lines, total, _("Verifying"))


@contextmanager
def _as_file(name: str) -> Iterator[Path]:
    """The export as a file: a pipe is copied to one, since the audit reads more than once."""
    if name != "-" and Path(name).is_file():
        yield Path(name).resolve()
        return
    with tempfile.TemporaryDirectory() as folder:
        with click.open_file(name, "rb") as stream, Path(folder, "export").open("wb") as copy:
            shutil.copyfileobj(stream, copy)
        yield Path(copy.name)


def _follow_language(session: Session, export: Path) -> None:
    try:
        session.speak(
            "fr" if opening_of(read_entry(next(lines_of_export(export)))).language == "fr" else "en"
        )
    except (Refusal, *MALFORMED):
        return  # the audit says what is wrong
