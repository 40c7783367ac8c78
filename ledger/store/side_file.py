"""A small private database beside the ledger, for what is no part of the history."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ledger.errors import Unavailable
from ledger.i18n import _

_LOCK_SECONDS = 30


@contextmanager
def side_file(path: Path, schema: str, unusable: str) -> Iterator[sqlite3.Connection]:
    """`unusable` is the untranslated refusal, with a `{file}` and a `{cause}`."""
    try:
        if not path.exists():
            os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
        with closing(sqlite3.connect(path, timeout=_LOCK_SECONDS, isolation_level=None)) as db:
            db.executescript(schema)
            yield db
    except sqlite3.Error as error:
        raise Unavailable(_(unusable, file=path, cause=error)) from None
