import codecs
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import IO

import click

from commands.output import print_json, say, warn, with_progress
from commands.session import Session, json_option, subcommand
from ledger.audit import Audit, verify
from ledger.entry import read_entry
from ledger.errors import Refusal
from ledger.history import MALFORMED, opening_of
from ledger.i18n import N_, _, ngettext


@subcommand("verify", N_("Audit an export, or this campaign: the chain, seals, dice and every decision."))
@click.argument("file", required=False, type=click.Path(allow_dash=True))
@click.option("--head", metavar="HASH", help=N_("A hash from the forum, which must be in the chain."))
@json_option
def command(session: Session, file: str | None, head: str | None, as_json: bool) -> None:
    if file is None:
        ledger = session.ledger
        newest = ledger.head()[0]
        audit = verify(lambda: ledger.published(0, newest), head, _progress)
        if not audit.failed:
            session.refresh_if_possible()
    else:
        with _seekable(file) as export:
            _follow_language(session, export)
            audit = verify(lambda: _lines(export), head, _progress)
    if as_json:
        print_json(asdict(audit))
    else:
        print_audit(audit)
    if audit.failed:
        warn(_("The audit fails at entry {n}. {problem}", n=audit.first_bad, problem=audit.problem))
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
        say(_("A pending entry rests on a seed or a seal that isn't open yet. It is not passed."))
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
    if not audit.failed:
        say(_("Newest hash: {hash}", hash=audit.head))


def _progress(lines: Iterator[bytes], total: int) -> Iterator[bytes]:
    return with_progress(lines, total, _("Verifying"))


def _seekable(file: str) -> IO[bytes]:
    """The audit reads twice, which a pipe doesn't allow."""
    if file != "-" and Path(file).is_file():
        return Path(file).open("rb")
    copy = tempfile.TemporaryFile()  # noqa: SIM115
    with click.open_file(file, "rb") as stream:
        shutil.copyfileobj(stream, copy)
    return copy


def _lines(export: IO[bytes]) -> Iterator[bytes]:
    """The lines as they were hashed, even if Windows has saved them again."""
    export.seek(0)
    is_utf16 = export.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    export.seek(0)
    lines = export.read().decode("utf-16", errors="replace").encode().split(b"\n") if is_utf16 else export
    return (kept for line in lines if (kept := line.removeprefix(codecs.BOM_UTF8).rstrip(b"\r\n")))


def _follow_language(session: Session, export: IO[bytes]) -> None:
    try:
        session.speak("fr" if opening_of(read_entry(next(_lines(export)))).language == "fr" else "en")
    except (Refusal, *MALFORMED):
        return  # the audit says what is wrong
