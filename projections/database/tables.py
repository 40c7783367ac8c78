"""Declaring public tables, and writing their rows in bulk."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from operator import iadd, length_hint

from sqlite_utils import Database

Row = Sequence[object]

_ROWS_PER_STATEMENT = 50  # a third quicker than one at a time


@dataclass(frozen=True)
class Table:
    name: str
    about: str  # untranslated
    columns: Mapping[str, type]
    # With none, rows are numbered as they come, in a first column `id`, and only the last are ever deleted.
    key: tuple[str, ...] = ()
    links: Mapping[str, tuple[str, str]] = field(default_factory=dict)  # to a table and its column
    indexes: Sequence[tuple[str, ...]] = ()
    shown: tuple[str, ...] = ()  # the columns that fit a terminal; all of them by default
    ordered_by: str = "rowid"
    rests_on: tuple[str, ...] = ()  # the other tables that its projector reads to fill it

    @property
    def stored_columns(self) -> list[str]:
        return [*self.columns] if self.key else ["id", *self.columns]

    @property
    def columns_with_rowid(self) -> str:
        return ", ".join(["rowid", *(f'"{name}"' for name in self.stored_columns)])

    def key_of(self, row: Row) -> Row:
        return [value for column, value in zip(self.columns, row, strict=True) if column in self.key]

    def create(self, db: Database) -> None:
        columns = dict(self.columns) if self.key else {"id": int, **self.columns}
        key = self.key or ("id",)
        links = [(column, *target) for column, target in self.links.items()]
        db.table(self.name).create(columns, pk=key[0] if len(key) == 1 else key, foreign_keys=links)

    def create_indexes(self, db: Database) -> None:
        for columns in self.indexes:
            db.table(self.name).create_index(columns)

    def upsert_of(self, rows: int) -> str:
        names = [f'"{name}"' for name in self.columns]
        values = ", ".join([f"({', '.join('?' * len(names))})"] * rows)
        insert = f'INSERT INTO "{self.name}" ({", ".join(names)}) VALUES {values}'
        if not self.key:
            return insert
        # Updating in place keeps the rows in one order, however the entries were batched.
        return (
            f"{insert} ON CONFLICT DO UPDATE SET {', '.join(f'{name} = excluded.{name}' for name in names)}"
        )


@dataclass(frozen=True)
class Query:
    """A ready query of the site."""

    name: str
    title: str  # untranslated
    sql: str
    # By parameter that takes a name: SQL that lists the names, or None for a player's.
    names: Mapping[str, str | None] = field(default_factory=dict)


class Rows:
    """Rows on their way to the database, as tuples in the order of their table's columns."""

    def __init__(self, db: Database, tables: Iterable[Table]) -> None:
        self.db = db
        self._tables = {table.name: table for table in tables}
        self.waiting: defaultdict[str, list[Row]] = defaultdict(list)

    def put(self, table: str, *values: object) -> None:
        """Add a row, or update the one with the same key."""
        self.waiting[table].append(values)

    def replace_all(self, name: str, rows: Iterable[Row]) -> None:
        """Writes only what differs, since waypoints keep every row that is replaced."""
        table, wanted = self._tables[name], [*map(tuple, rows)]
        columns = ", ".join(f'"{column}"' for column in table.columns)
        found = self.db.execute(f'SELECT {columns} FROM "{name}" ORDER BY rowid').fetchall()
        self.waiting.pop(name, None)
        if wanted == found:
            return
        rowids = [rowid for (rowid,) in self.db.execute(f'SELECT rowid FROM "{name}" ORDER BY rowid')]
        differing = [n for n, (old, new) in enumerate(zip(found, wanted, strict=False)) if old != new]
        # Rows stay in their places for as long as they have the same keys.
        moved = (n for n in differing if table.key_of(found[n]) != table.key_of(wanted[n]))
        staying = next(moved, min(len(found), len(wanted)))
        if staying < len(found):
            self.db.execute(f'DELETE FROM "{name}" WHERE rowid >= ?', [rowids[staying]])
        update = f'UPDATE "{name}" SET ({columns}) = ({", ".join("?" * len(table.columns))}) WHERE rowid = ?'
        self._run(update, [(*wanted[n], rowids[n]) for n in differing if n < staying])
        self.waiting[name] = [*wanted[staying:]]

    def linking_to(self, target: tuple[str, str]) -> list[tuple[str, str]]:
        """Each table and column that links to this table and column."""
        tables = self._tables.values()
        return [
            (table.name, column) for table in tables for column, to in table.links.items() if to == target
        ]

    def write(self) -> None:
        for name, rows in self.waiting.items():
            table, whole = self._tables[name], len(rows) - len(rows) % _ROWS_PER_STATEMENT
            if whole:
                starts = range(0, whole, _ROWS_PER_STATEMENT)
                joined: list[Row] = [
                    reduce(iadd, rows[start : start + _ROWS_PER_STATEMENT], []) for start in starts
                ]
                self._run(table.upsert_of(_ROWS_PER_STATEMENT), joined)
            self._run(table.upsert_of(1), rows[whole:])
        self.waiting.clear()

    def _run(self, statement: str, rows: Sequence[Row]) -> None:
        try:
            self.db.conn.executemany(statement, remaining := iter(rows))
        except OverflowError:  # an accepted order must never leave tables that can't be built
            failed = len(rows) - length_hint(remaining) - 1
            self.db.conn.executemany(statement, (tuple(map(_storable, row)) for row in rows[failed:]))


def _storable(value: object) -> object:
    """SQLite's integers have 64 bits. It reads a longer one, given as text, as the nearest float."""
    return str(value) if isinstance(value, int) and value.bit_length() > 63 else value


ENTRY = ("entries", "n")
