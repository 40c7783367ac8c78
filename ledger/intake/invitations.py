"""Players' invitations, and the key that signs their cookies. Private, and apart from the ledger."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from secrets import token_hex, token_urlsafe
from typing import NamedTuple

from ledger.campaign import Ledger
from ledger.core.entry import digest, now
from ledger.errors import Unavailable
from ledger.i18n import _

INVITATIONS_FILE = "invitations.db"

_SCHEMA = """
CREATE TABLE IF NOT EXISTS invitations (
    id TEXT PRIMARY KEY, campaign TEXT NOT NULL, actor TEXT NOT NULL, token_hash TEXT NOT NULL UNIQUE,
    made TEXT NOT NULL, used TEXT, revoked TEXT
);
CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
"""
_COLUMNS = "id, actor, made, used, revoked"
_LOCK_SECONDS = 30


class Invitation(NamedTuple):
    id: str
    actor: str
    made: str
    used: str | None  # when its link was last opened
    revoked: str | None


class Invitations:
    """Read afresh at each call, so that a running site sees a revocation at once."""

    def __init__(self, ledger: Ledger) -> None:
        assert ledger.folder is not None
        self._path: Path = ledger.folder / INVITATIONS_FILE
        # A link must not open the next campaign that is played in the same folder.
        self._campaign = ledger.head(1)[1]

    def invite(self, actor: str) -> str:
        """A new token. Only its hash is kept."""
        token = token_urlsafe(32)
        with self._open() as db:
            db.execute(
                "INSERT INTO invitations (id, campaign, actor, token_hash, made) VALUES (?, ?, ?, ?, ?)",
                (token_hex(8), self._campaign, actor, _hashed(token), now()),
            )
        return token

    def revoke(self, actor: str) -> int:
        """End all his links and the sessions opened with them; returns how many links."""
        with self._open() as db:
            return db.execute(
                "UPDATE invitations SET revoked = ? WHERE campaign = ? AND actor = ? AND revoked IS NULL",
                (now(), self._campaign, actor),
            ).rowcount

    def accept(self, token: str) -> Invitation | None:
        found = self._select("token_hash = ? AND revoked IS NULL", _hashed(token))
        if not found:
            return None
        with self._open() as db:
            db.execute("UPDATE invitations SET used = ? WHERE id = ?", (now(), found[0].id))
        return found[0]

    def live(self, invitation_id: str) -> Invitation | None:
        return next(iter(self._select("id = ? AND revoked IS NULL", invitation_id)), None)

    def all(self) -> list[Invitation]:
        return self._select("TRUE")

    def cookie_key(self) -> str:
        """Kept, so that players stay signed in across a restart."""
        with self._open() as db:
            db.execute("INSERT OR IGNORE INTO settings VALUES ('cookie key', ?)", (token_hex(32),))
            return str(db.execute("SELECT value FROM settings WHERE name = 'cookie key'").fetchone()[0])

    def setting(self, name: str) -> str | None:
        with self._open() as db:
            row = db.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
        return row[0] if row else None

    def remember(self, name: str, value: str) -> None:
        with self._open() as db:
            db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", (name, value))

    def _select(self, condition: str, *values: str) -> list[Invitation]:
        with self._open() as db:
            rows = db.execute(
                f"SELECT {_COLUMNS} FROM invitations WHERE campaign = ? AND {condition} ORDER BY rowid",
                (self._campaign, *values),
            )
            return [Invitation(*row) for row in rows]

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            if not self._path.exists():
                os.close(os.open(self._path, os.O_CREAT | os.O_WRONLY, 0o600))
            with closing(sqlite3.connect(self._path, timeout=_LOCK_SECONDS, isolation_level=None)) as db:
                db.executescript(_SCHEMA)
                yield db
        except sqlite3.Error as error:
            raise Unavailable(
                _(
                    "{file} can't be used ({cause}). If it is damaged, "
                    "delete it and invite the players again.",
                    file=self._path,
                    cause=error,
                )
            ) from None


def _hashed(token: str) -> str:
    # 256 random bits need neither a salt nor a slow hash.
    return digest(token.encode(errors="replace"))
