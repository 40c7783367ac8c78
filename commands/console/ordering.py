"""Options that `order` and `submit` share."""

from urllib.parse import urlsplit

import click

from ledger import limits
from ledger.errors import Refusal
from ledger.i18n import N_, _

as_option = click.option(
    "--as", "actor", metavar="ACTOR", help=N_("Whose orders these are. Lines may then leave the name out.")
)
dry_run_option = click.option(
    "--dry-run", is_flag=True, help=N_("Show what would happen, with throwaway dice, and record nothing.")
)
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
