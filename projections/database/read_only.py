"""Reading `public.db` while others write it. Its write-ahead log keeps a reader from holding them up."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from ledger.sqlite_files import has_log, sqlite_address

_FROZEN = "mode=ro&immutable=1"
_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)


def address_of(path: Path, mode: str) -> str:
    """Even to read, SQLite makes the log's two files. Where it can't, nobody is writing either."""
    path = path.resolve()
    is_frozen = not os.access(path.parent, os.W_OK) and not has_log(path)
    return sqlite_address(path, _FROZEN if is_frozen else f"mode={mode}")


def address_to_read(path: Path, mode: str) -> str:
    """On a full disk too, which shows only when SQLite tries to make those files."""
    try:
        with closing(sqlite3.connect(address_of(path, "rw"), uri=True, timeout=0)) as probe:
            probe.execute("PRAGMA schema_version")
    except sqlite3.Error as error:
        if error.sqlite_errorcode & 0xFF in _NO_ROOM and not has_log(path):
            return sqlite_address(path.resolve(), _FROZEN)
    return address_of(path, mode)


def reading(path: Path, patience: float = 5) -> sqlite3.Connection:
    """It changes no table. It is opened to write so that, as the last to close, it folds the log away."""
    connection = sqlite3.connect(
        address_to_read(path, "rw"), uri=True, timeout=patience, isolation_level=None
    )
    connection.execute("PRAGMA query_only = ON")
    return connection
