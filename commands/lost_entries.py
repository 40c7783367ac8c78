"""Noticing that a ledger has fewer entries than its own public tables once showed."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from ledger.campaign import Ledger
from ledger.i18n import _
from projections.database.public import public_path
from projections.database.read_only import reading


def lost_entries(ledger: Ledger) -> str | None:
    """A warning, if there are any. The tables are copied aside, since they are about to be built again."""
    if ledger.folder is None or not (heading := _heading(path := public_path(ledger))):
        return None
    (shown, opening), held = heading, ledger.head()[0]  # in this order, as another may be writing
    if not isinstance(shown, int) or shown <= held or opening != ledger.head(1)[1]:
        return None
    evidence = path.with_name(f"public-{shown}.db")
    with suppress(sqlite3.Error), closing(reading(path)) as db, closing(sqlite3.connect(evidence)) as copy:
        db.backup(copy)
        path = evidence
    return _(
        "The public tables reach entry {shown}, but the ledger stops at entry {held}. Unless you restored "
        "an older backup, entries were lost, as when ledger.db is copied without ledger.db-wal: go back to "
        "the original folder or to a backup. {file} still shows them.",
        shown=shown,
        held=held,
        file=path,
    )


def _heading(path: Path) -> tuple[object, object] | None:
    sql = "SELECT (SELECT max(n) FROM entries), hash FROM entries WHERE n = 1"
    try:
        with closing(reading(path)) as db:
            heading: tuple[object, object] | None = db.execute(sql).fetchone()
            return heading
    except (sqlite3.Error, UnicodeDecodeError):  # whoever refreshes the tables deals with that
        return None
