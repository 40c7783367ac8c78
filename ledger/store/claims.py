"""Which of several hosts runs each campaign: the one that holds its advisory lock on the server."""

from collections.abc import Set
from contextlib import suppress
from typing import Any

import psycopg

from ledger.store.address import connection_options
from ledger.store.postgres import explained

SILENT_SECONDS = 15  # after which the server takes its locks from a host that is frozen or cut off

_KEY = "hashtextextended(stream || ' clock', 0)"
_TAKE = f"SELECT stream FROM unnest(%s::text[]) AS stream WHERE pg_try_advisory_lock({_KEY})"
_RELEASE = f"SELECT pg_advisory_unlock({_KEY}) FROM unnest(%s::text[]) AS stream"
# Before PostgreSQL 14 there is no such setting, and TCP alone finds that a host is gone.
_END_WHEN_SILENT = """
SELECT set_config(name, %s, false) FROM pg_settings
WHERE name IN ('idle_session_timeout', 'tcp_keepalives_idle', 'tcp_user_timeout')
"""


class Claims:
    """One connection holds all of a host's locks, and they end with it."""

    def __init__(self, address: str) -> None:
        self._options: dict[str, Any] = connection_options(address)
        self._connection: psycopg.Connection[Any] | None = None
        self._held: set[str] = set()

    def renew(self, wanted: Set[str]) -> set[str]:
        """Hold these streams, as far as no other host does. Returns those that are held."""
        if self._connection:
            with suppress(psycopg.Error):
                return self._renew(self._connection, wanted)
        self.close()
        with explained():
            self._connection = psycopg.connect(autocommit=True, **self._options)
            self._connection.execute(_END_WHEN_SILENT, [f"{SILENT_SECONDS}s"])
            return self._renew(self._connection, wanted)

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection, self._held = None, set()

    def _renew(self, connection: psycopg.Connection[Any], wanted: Set[str]) -> set[str]:
        if unwanted := self._held - wanted:
            connection.execute(_RELEASE, [list(unwanted)])
        # Even with nothing to take: the answer proves that the other locks are still held.
        taken = connection.execute(_TAKE, [list(wanted - self._held)])
        self._held = (self._held & wanted) | {stream for (stream,) in taken}
        return self._held
