"""Reading `public.db` while others write it. Its write-ahead log keeps a reader from holding them up."""

import os
import sqlite3
from pathlib import Path

from ledger.sqlite_files import has_log, sqlite_address


def address_of(path: Path, mode: str) -> str:
    """Even to read, SQLite makes the log's two files. Where it can't, nobody is writing either."""
    path = path.resolve()
    is_frozen = not os.access(path.parent, os.W_OK) and not has_log(path)
    return sqlite_address(path, "mode=ro&immutable=1" if is_frozen else f"mode={mode}")


def reading(path: Path, patience: float = 5) -> sqlite3.Connection:
    """It changes no table. It is opened to write so that, as the last to close, it folds the log away."""
    connection = sqlite3.connect(address_of(path, "rw"), uri=True, timeout=patience, isolation_level=None)
    connection.execute("PRAGMA query_only = ON")
    return connection
