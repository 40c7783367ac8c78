"""A PostgreSQL address. No message here repeats it, since it may hold a password."""

import os
import re
from urllib.parse import unquote

from ledger.errors import Refusal
from ledger.i18n import _
from ledger.i18n.terminal import terminal_or_page

_CONNECT_SECONDS = "5"
# Or a server that has vanished would be awaited for a quarter of an hour.
_WHEN_SILENT = {"keepalives_idle": "10", "keepalives_interval": "2", "tcp_user_timeout": "30000"}


def connection_options(address: str) -> dict[str, str]:
    """What libpq is given. It reads PGPASSWORD and the password file by itself."""
    scheme, _separator, rest = address.partition("://")
    # Wider than libpq's own reading, which takes a password with a "/" in it for a port.
    if ":" in rest.rpartition("@")[0] or re.search(r"(password|secret|_key)\s*=", unquote(address), re.I):
        raise Refusal(
            _(
                "Leave the password out of the address, which is stored. "
                "Put it in the PGPASSWORD variable, or in the file ~/.pgpass."
            )
        )
    if scheme not in ("postgresql", "postgres") or not address.isprintable():
        raise _not_an_address()
    try:
        import psycopg_pool  # noqa: F401
        from psycopg import Error, conninfo
    except ImportError:
        raise Refusal(
            terminal_or_page(
                _(
                    "PostgreSQL needs the optional extra “postgres”. "
                    'In campaign-ledger\'s folder, run: pip install ".[postgres]"'
                ),
                _(
                    "This campaign is kept in PostgreSQL, and campaign-ledger was installed without its "
                    "extra “postgres”."
                ),
            )
        ) from None
    try:
        options = {name: str(value) for name, value in conninfo.conninfo_to_dict(address).items()}
    except (Error, UnicodeError):
        raise _not_an_address() from None
    options.setdefault("connect_timeout", os.environ.get("PGCONNECT_TIMEOUT") or _CONNECT_SECONDS)
    # The name that eventsourcing gives it.
    if not os.environ.get("PGPASSWORD") and (password := os.environ.get("POSTGRES_PASSWORD")):
        options["password"] = password
    return _WHEN_SILENT | options | {"client_encoding": "utf8"}


def _not_an_address() -> Refusal:
    return Refusal(_("A store's address looks like postgresql://USER@HOST:PORT/DATABASE."))
