"""Earlier versions kept invitations and addresses in files of their own. These move into the store."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ledger.core.entry import digest
from ledger.errors import Unavailable
from ledger.i18n import N_, _
from ledger.sqlite_files import sqlite_address
from ledger.store.merging import merge_addresses, merge_invitations
from ledger.store.tables import PrivateTables, Transaction

INVITATIONS_FILE, NEWS_FILE = "invitations.db", "notify.db"

_LOCK_SECONDS = 30
_UNUSABLE = {
    INVITATIONS_FILE: N_(
        "{file} can't be used ({cause}). If it is damaged, delete it and invite the players again."
    ),
    NEWS_FILE: N_(
        "{file} can't be used ({cause}). If it is damaged, delete it and give the addresses again."
    ),
}
_AS_TODAYS_TABLES = """
CREATE TEMP VIEW campaign_invitations AS SELECT rowid AS number, * FROM invitations;
CREATE TEMP VIEW campaign_addresses AS SELECT * FROM addresses;
CREATE TEMP VIEW campaign_messages AS
    SELECT campaign, address, id AS number, kind, text FROM messages JOIN addresses ON number = address;
"""


def move_in(path: Path, campaign: str, private: PrivateTables) -> None:
    """The rows of the campaign whose first entry has that hash. A second move changes nothing."""
    try:
        with _reading(path) as db:
            if not db.execute("SELECT 1 FROM sqlite_master").fetchall():
                return
            mark = f"moved in {digest(' '.join(db.iterdump()).encode())}"
            source = Transaction(lambda sql, values: db.execute(sql, values).fetchall(), campaign)
            if path.name == INVITATIONS_FILE:
                private.adopt(
                    dict(source.run("SELECT name, value FROM settings WHERE name NOT LIKE 'post %'"))
                )
            with private.shared.transaction() as target:
                if not target.setting(mark):
                    (merge_invitations if path.name == INVITATIONS_FILE else merge_addresses)(source, target)
                    target.set(mark, path.name)
    except (sqlite3.Error, UnicodeDecodeError) as error:
        if path.exists():  # or another process has just moved it
            cause = getattr(error, "sqlite_errorname", "SQLITE_CORRUPT")  # its words may quote a password
            raise Unavailable(_(_UNUSABLE[path.name], file=path, cause=cause)) from None


@contextmanager
def _reading(path: Path) -> Iterator[sqlite3.Connection]:
    address = sqlite_address(path.resolve(), "mode=rw")  # which rolls an unfinished write back
    with closing(sqlite3.connect(address, uri=True, timeout=_LOCK_SECONDS, isolation_level=None)) as db:
        db.executescript(f"{_AS_TODAYS_TABLES} BEGIN")
        yield db
