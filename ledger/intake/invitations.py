"""Players' invitations, and the key that signs their cookies. Private, and apart from the ledger."""

import sqlite3
from contextlib import AbstractContextManager
from pathlib import Path
from secrets import token_hex, token_urlsafe
from typing import NamedTuple

from ledger.campaign import Ledger
from ledger.core.entry import digest, now
from ledger.i18n import N_
from ledger.store.side_file import side_file

PUBLIC_ADDRESS = "public address"  # a setting
INVITATIONS_FILE = "invitations.db"

_SCHEMA = """
CREATE TABLE IF NOT EXISTS invitations (
    id TEXT PRIMARY KEY, campaign TEXT NOT NULL, actor TEXT NOT NULL, token_hash TEXT NOT NULL UNIQUE,
    made TEXT NOT NULL, used TEXT, revoked TEXT
);
CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
"""
_COLUMNS = "id, actor, made, used, revoked"
_DAMAGED = N_("{file} can't be used ({cause}). If it is damaged, delete it and invite the players again.")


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

    def public_address(self) -> str | None:
        """Where the referee said that the site is. Asking makes no file."""
        return self.setting(PUBLIC_ADDRESS) if self._path.exists() else None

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

    def _open(self) -> AbstractContextManager[sqlite3.Connection]:
        return side_file(self._path, _SCHEMA, _DAMAGED)


def _hashed(token: str) -> str:
    # 256 random bits need neither a salt nor a slow hash.
    return digest(token.encode(errors="replace"))
