"""The process that runs visitors' SQL. It is run as a script, and imports the standard library alone.

SQLite can't be interrupted inside one function call, and its memory limit is for a whole process.
"""

import faulthandler
import os
import pickle
import sqlite3
import sys
import time
from contextlib import closing
from itertools import islice
from typing import Any

SECONDS = 1
MEMORY_BYTES = 100 * 2**20
ANSWER_BYTES = 16 * 2**20
COLUMNS = 100

TOO_LONG = "interrupted"  # as SQLite words it
TOO_LARGE = "string or blob too big"

_GRACE_SECONDS = 0.25


def answer(source: str | bytes, sql: str, values: Any, seconds: float, most_rows: int | None) -> Any:
    """The columns' names and the rows, or the words of a fault. `source` is an address, or the tables."""
    deadline = time.monotonic() + seconds
    try:
        with closing(sqlite3.connect(source if isinstance(source, str) else ":memory:", uri=True)) as db:
            if isinstance(source, bytes):
                db.deserialize(source)
                db.execute("PRAGMA query_only = ON")
            db.execute(f"PRAGMA hard_heap_limit = {MEMORY_BYTES}")
            db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, ANSWER_BYTES)
            db.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
            db.setlimit(sqlite3.SQLITE_LIMIT_COLUMN, COLUMNS)
            db.set_progress_handler(lambda: time.monotonic() > deadline, 1_000)
            db.set_authorizer(_without_paths)
            db.text_factory = lambda text: text.decode(errors="replace")
            cursor, rows, size = db.execute(sql, values), [], 0
            for row in islice(cursor, most_rows):
                rows.append(row)
                if (size := size + sum(map(sys.getsizeof, row))) > ANSWER_BYTES:
                    return TOO_LARGE
            return [column[0] for column in cursor.description or ()], rows
    except MemoryError:
        return TOO_LARGE
    except (sqlite3.Error, OverflowError, ValueError) as fault:
        return str(fault)


def _without_paths(action: int, table: str | None, *_rest: object) -> int:
    """A visitor could otherwise ask where the file is."""
    asks = action == sqlite3.SQLITE_READ and (table or "").lower() == "pragma_database_list"
    return sqlite3.SQLITE_DENY if asks else sqlite3.SQLITE_OK


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(2)
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        question = pickle.load(sys.stdin.buffer)
        # A watchdog that needs neither the interpreter nor the site, which may have been killed.
        faulthandler.dump_traceback_later(SECONDS + _GRACE_SECONDS, exit=True)
        found = answer(*question)
        faulthandler.cancel_dump_traceback_later()
        pickle.dump(found, sys.stdout.buffer)
        sys.stdout.buffer.flush()
