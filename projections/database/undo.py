"""What the rows of the public tables were before they changed. Triggers note it, whatever the statement."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from sqlite_utils import Database

from projections.database.entry_rows import ENTRY_COLUMNS
from projections.database.tables import Row, Table

TABLE_NAMES = ("_marks", "_undo")


class Mark(NamedTuple):
    """A moment in the life of the tables."""

    last_rows: dict[str, int]  # by table
    last_change: int


def create(db: Database, tables: Sequence[Table]) -> None:
    values = _values(max(len(table.stored_columns) for table in tables))
    db.execute("CREATE TABLE _marks (name TEXT PRIMARY KEY, last_row INTEGER) WITHOUT ROWID")
    db.execute(f"CREATE TABLE _undo (id INTEGER PRIMARY KEY, name TEXT, row INTEGER, existed, {values})")


def watch(db: Database, tables: Sequence[Table]) -> None:
    """Note what this connection changes of the rows that a mark has seen: newer ones are just deleted.

    Stored in the file, these triggers would take each of its readers three times as long to open it.
    """
    for table in _changing(tables):
        name, columns = table.name, table.stored_columns
        old = ", ".join(f'OLD."{column}"' for column in columns)
        was = f"(name, row, existed, {_values(len(columns))}) VALUES ('{name}', OLD.rowid, 1, {old})"
        notes = [("UPDATE", "OLD", was), ("DELETE", "OLD", was)]
        if table.key:  # the others have no gaps for a new row to fall in
            notes.append(("INSERT", "NEW", f"(name, row, existed) VALUES ('{name}', NEW.rowid, 0)"))
        for change, row, note in notes:
            db.execute(
                f'CREATE TEMP TRIGGER IF NOT EXISTS "{change}_{name}" AFTER {change} ON main."{name}"'
                f" WHEN {row}.rowid <= (SELECT last_row FROM _marks WHERE name = '{name}')"
                f" BEGIN INSERT INTO _undo {note}; END"
            )


def mark(db: Database, tables: Sequence[Table]) -> Mark:
    names = [table.name for table in _changing(tables)]
    lasts = ", ".join(f'(SELECT coalesce(max(rowid), 0) FROM "{name}")' for name in (*names, "_undo"))
    *last_rows, last_change = db.execute(f"SELECT {lasts}").fetchone()
    found = Mark(dict(zip(names, last_rows, strict=True)), last_change)
    # Never lowered, since an older mark may have seen more rows.
    db.conn.executemany(
        "INSERT INTO _marks VALUES (?, ?)"
        " ON CONFLICT DO UPDATE SET last_row = max(last_row, excluded.last_row)",
        found.last_rows.items(),
    )
    return found


def rewind(db: Database, tables: Sequence[Table], to: Mark, entry: int) -> None:
    """Put the tables back as they were at a mark, which was made just after an entry."""
    for table in tables:
        if column := ENTRY_COLUMNS.get(table.name):
            db.execute(f'DELETE FROM "{table.name}" WHERE {column} > ?', [entry])
            continue
        before = _rows_before(db, table, to)
        db.execute(f'DELETE FROM "{table.name}" WHERE rowid > ?', [to.last_rows[table.name]])
        db.conn.executemany(f'DELETE FROM "{table.name}" WHERE rowid = ?', [(row,) for row in before])
        _insert(db, table, filter(None, before.values()))
    db.execute("DELETE FROM _undo WHERE id > ?", [to.last_change])


def copy_as_it_was(source: Database, db: Database, table: Table, at: Mark, entry: int) -> None:
    """Fill an empty table with its rows as they were at a mark. The source is only read."""
    select = f'SELECT {table.columns_with_rowid} FROM "{table.name}"'
    if column := ENTRY_COLUMNS.get(table.name):
        _insert(db, table, source.execute(f"{select} WHERE {column} <= ?", [entry]))
        return
    before = _rows_before(source, table, at)
    rows = source.execute(f"{select} WHERE rowid <= ?", [at.last_rows[table.name]])
    _insert(db, table, (row for row in rows if row[0] not in before))
    _insert(db, table, filter(None, before.values()))


def _rows_before(db: Database, table: Table, at: Mark) -> dict[int, Row | None]:
    """By rowid, what each row that has changed since a mark then was; None if there was none."""
    changes = db.execute(
        f"SELECT existed, row, {_values(len(table.stored_columns))} FROM _undo"
        " WHERE id IN (SELECT min(id) FROM _undo WHERE id > ? AND name = ? AND row <= ? GROUP BY row)",
        [at.last_change, table.name, at.last_rows[table.name]],
    )
    return {change[1]: change[1:] if change[0] else None for change in changes}


def _insert(db: Database, table: Table, rows: Iterable[Row]) -> None:
    marks = ", ".join("?" * (1 + len(table.stored_columns)))
    db.conn.executemany(f'INSERT INTO "{table.name}" ({table.columns_with_rowid}) VALUES ({marks})', rows)


def _changing(tables: Sequence[Table]) -> Iterator[Table]:
    return (table for table in tables if table.name not in ENTRY_COLUMNS)


def _values(count: int) -> str:
    return ", ".join(f"value_{position}" for position in range(count))
