"""The private tables beside the entries, in SQL that SQLite and PostgreSQL both take.

A statement names its values, as in `:actor`. It can always use `:campaign`, since campaigns share a server.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any, Protocol

Row = tuple[Any, ...]
Execute = Callable[[str, dict[str, object]], list[Row]]

_COLUMNS = {
    "campaign_settings": "name TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (campaign, name)",
    "campaign_invitations": """
        id TEXT NOT NULL, number BIGINT NOT NULL, actor TEXT NOT NULL, token_hash TEXT NOT NULL,
        made TEXT NOT NULL, used TEXT, revoked TEXT,
        PRIMARY KEY (campaign, id), UNIQUE (campaign, token_hash)""",
    "campaign_addresses": """
        number BIGINT NOT NULL, url TEXT NOT NULL, actor TEXT,
        service TEXT NOT NULL, markup TEXT NOT NULL, room BIGINT NOT NULL,
        seen BIGINT NOT NULL, head TEXT NOT NULL, reminded TEXT,
        failures INTEGER NOT NULL DEFAULT 0, retry_at DOUBLE PRECISION NOT NULL DEFAULT 0, trouble TEXT,
        PRIMARY KEY (campaign, number)""",
    "campaign_messages": """
        address BIGINT NOT NULL, number BIGINT NOT NULL, kind TEXT NOT NULL, text TEXT NOT NULL,
        PRIMARY KEY (campaign, address, number)""",
    "campaign_drafts": """
        owner TEXT NOT NULL, name TEXT NOT NULL, number BIGINT NOT NULL, body TEXT NOT NULL,
        PRIMARY KEY (campaign, owner, name)""",
}
TABLE_NAMES = list(_COLUMNS)
CREATE_TABLES = [
    f"CREATE TABLE IF NOT EXISTS {table} (campaign TEXT NOT NULL, {columns})"
    for table, columns in _COLUMNS.items()
]


class Database(Protocol):
    stream: str

    def transaction(self, *, write: bool) -> AbstractContextManager[Execute]:
        """A campaign has one that writes at a time, so what it has read stays true until it commits."""


class Transaction:
    def __init__(self, execute: Execute, campaign: str) -> None:
        self._execute, self._campaign = execute, campaign

    def run(self, sql: str, /, **values: object) -> list[Row]:
        storable = {name: _storable(value) for name, value in values.items()}
        return self._execute(sql, storable | {"campaign": self._campaign})

    def insert(self, table: str, /, **row: object) -> None:
        columns = ["campaign", *row]
        self.run(f"INSERT INTO {table} ({', '.join(columns)}) VALUES (:{', :'.join(columns)})", **row)

    def setting(self, name: str) -> str | None:
        sql = "SELECT value FROM campaign_settings WHERE campaign = :campaign AND name = :name"
        return next((value for (value,) in self.run(sql, name=name)), None)

    def set(self, name: str, value: str | None) -> None:
        self.run("DELETE FROM campaign_settings WHERE campaign = :campaign AND name = :name", name=name)
        if value is not None:
            self.insert("campaign_settings", name=name, value=value)

    def add(self, table: str, /, at_least: int = 1, **row: object) -> int:
        """Insert a row under the table's next number, which is returned and never given again."""
        counter = f"last number in {table}"
        number = max(int(self.setting(counter) or 0) + 1, at_least)
        self.set(counter, str(number))
        self.insert(table, number=number, **row)
        return number


class Tables:
    def __init__(self, database: Database) -> None:
        self._database = database

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[Transaction]:
        with self._database.transaction(write=write) as execute:
            yield Transaction(execute, self._database.stream)

    def read(self, sql: str, /, **values: object) -> list[Row]:
        with self.transaction(write=False) as db:
            return db.run(sql, **values)

    def write(self, sql: str, /, **values: object) -> list[Row]:
        with self.transaction() as db:
            return db.run(sql, **values)

    def setting(self, name: str) -> str | None:
        with self.transaction(write=False) as db:
            return db.setting(name)

    def set(self, name: str, value: str | None) -> None:
        with self.transaction() as db:
            db.set(name, value)


def _storable(value: object) -> object:
    """Neither database takes a stray byte as text, and PostgreSQL takes no NUL."""
    return value.encode(errors="replace").decode().replace("\0", "?") if isinstance(value, str) else value
