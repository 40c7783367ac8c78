"""Reading `public.db` while others write it. Its write-ahead log keeps a reader from holding them up."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ledger.sqlite_files import has_log, sqlite_address

_FROZEN = "mode=ro&immutable=1"
_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)


def address_of(path: Path, mode: str) -> str:
    """The file's SQLite address. In a folder that can't be written, it is opened as never changing."""
    path = path.resolve()
    is_frozen = not os.access(path.parent, os.W_OK) and not has_log(path)
    return sqlite_address(path, _FROZEN if is_frozen else f"mode={mode}")


def reading(path: Path, patience: float = 5) -> sqlite3.Connection:
    """A connection that changes no table. As the last to close, it still folds the log away."""
    return _opened(path, patience)[0]


@contextmanager
def held_open(path: Path) -> Iterator[str]:
    """An address for another process to read. That one may not write, so the log's files are kept for it."""
    connection, address = _opened(path, patience=0)
    with closing(connection):
        yield address.replace("?mode=rw", "?mode=ro")


def _opened(path: Path, patience: float) -> tuple[sqlite3.Connection, str]:
    """A connection and its address. A full disk shows only at the first read, which makes the log's files."""
    address = address_of(path, "rw")
    connection = sqlite3.connect(address, uri=True, timeout=0, isolation_level=None)
    try:
        connection.execute("PRAGMA schema_version")
    except sqlite3.Error as error:  # any other fault comes again at the caller's first read
        if error.sqlite_errorcode & 0xFF in _NO_ROOM and not has_log(path):
            connection.close()
            address = sqlite_address(path.resolve(), _FROZEN)
            connection = sqlite3.connect(address, uri=True, isolation_level=None)
    connection.execute(f"PRAGMA busy_timeout = {round(1000 * patience)}")
    connection.execute("PRAGMA query_only = ON")
    return connection, address
