"""The options and the input that `order`, `submit` and `read` share."""

import sys
from pathlib import Path
from urllib.parse import urlsplit

import click

from ledger import limits
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.inputs.text import check_size, decode_file, read_text

as_option = click.option(
    "--as", "actor", metavar="ACTOR", help=N_("Whose orders these are. Lines may then leave the name out.")
)
dry_run_option = click.option(
    "--dry-run", is_flag=True, help=N_("Show what would happen, with throwaway dice, and record nothing.")
)
again_option = click.option("--again", is_flag=True, help=N_("Apply the file even if it was already taken."))
added_option = click.option(
    "--added",
    is_flag=True,
    help=N_("Record only the orders that weren't taken before, as those added to a post."),
)
allow_late_option = click.option(
    "--allow-late", is_flag=True, help=N_("Let in an attack although the clock's deadline has passed.")
)
source_option = click.option(
    "--source", metavar="URL", help=N_("The address of the forum post, kept with its entries.")
)


def read_order_file(file: str) -> tuple[str, str]:
    """Its name for messages, and its text. "-" is standard input."""
    if file != "-":
        return file, read_text(Path(file), limits.ORDER_FILE_BYTES)
    name, data = _("standard input"), sys.stdin.buffer.read(limits.ORDER_FILE_BYTES + 1)
    check_size(data, limits.ORDER_FILE_BYTES, name)
    return name, decode_file(data, name)


def checked_source(source: str | None) -> str | None:
    if source is None:
        return None
    source = source.strip()
    try:
        parts = urlsplit(source)
        is_address = parts.scheme in ("http", "https") and bool(parts.hostname)
    except ValueError:
        is_address = False
    if not is_address or not source.isprintable() or len(source) > limits.LINE_CHARACTERS:
        raise Refusal(_("A source is a post's address, which starts with http:// or https://."))
    return source


def check_added(added: bool, again: bool) -> None:
    if added and again:
        raise click.UsageError(_("--added doesn't go with --again."))
