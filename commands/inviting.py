"""A player's private link, for the command line and the desk alike."""

from urllib.parse import urlsplit

from commands.web import JOIN_PATH, SERVED_AT
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.i18n.terminal import terminal_or_page
from ledger.intake.invitations import PUBLIC_ADDRESS, Invitations, Links

_DEFAULT_ADDRESS = "http://127.0.0.1:8001"


def new_link(invitations: Invitations, actor: str) -> str:
    address = invitations.public_address() or invitations.setting(SERVED_AT) or _DEFAULT_ADDRESS
    return f"{address}{JOIN_PATH}/{invitations.invite(actor)}"


def set_public_address(invitations: Links, url: str) -> None:
    url = url.strip().rstrip("/")
    try:
        parts = urlsplit(url)
        is_site = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        is_site = False
    if not is_site or not url.isprintable() or any(mark in url for mark in " ?#"):
        raise Refusal(
            terminal_or_page(
                _("Give the site's address, as in --url https://example.org"),
                _("Give the site's address, as in https://example.org"),
            )
        )
    invitations.remember(PUBLIC_ADDRESS, url)
