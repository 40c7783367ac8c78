"""The private tables beside the entries, in SQL that SQLite and PostgreSQL both take.

A statement names its values, as in `:actor`. It can always use `:campaign`, since campaigns share a server.
"""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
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
SHARED_SETTINGS = ("cookie key", "public address", "reader")
LEFT_ORDERS = "left orders"  # a setting, which `ledger.intake.left_orders` reads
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

    def setting(self, name: str) -> str | None:
        sql = "SELECT value FROM campaign_settings WHERE campaign = :campaign AND name = :name"
        return next((value for (value,) in self.run(sql, name=name)), None)

    def set(self, name: str, value: str | None) -> None:
        self.run("DELETE FROM campaign_settings WHERE campaign = :campaign AND name = :name", name=name)
        if value is not None:
            self.run(
                "INSERT INTO campaign_settings VALUES (:campaign, :name, :value)", name=name, value=value
            )

    def add(self, table: str, row: Mapping[str, object], at_least: int = 1) -> int:
        """Insert a row under the table's next number, which is returned and never given again."""
        counter = f"last number in {table}"
        number = max(int(self.setting(counter) or 0) + 1, at_least)
        self.set(counter, str(number))
        columns = ["campaign", "number", *row]
        sql = f"INSERT INTO {table} ({', '.join(columns)}) VALUES (:{', :'.join(columns)})"
        self.run(sql, number=number, **row)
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

    def setting_or(self, name: str, value: str) -> str:
        """The setting, which first takes this value if it has none."""
        if self.setting(name) is None:
            sql = "INSERT INTO campaign_settings VALUES (:campaign, :name, :value) ON CONFLICT DO NOTHING"
            self.write(sql, name=name, value=value)
        return self.setting(name) or ""

    def dump(self, without: Container[str] = ()) -> dict[str, list[Row]]:
        """The campaign's rows, by table."""
        with self.transaction(write=False) as db:
            return {
                table: [row[1:] for row in db.run(f"SELECT * FROM {table} WHERE campaign = :campaign")]
                for table in TABLE_NAMES
                if table not in without
            }

    def load(self, dumped: Mapping[str, Sequence[Row]]) -> None:
        """Add the rows that it lacks."""
        with self.transaction() as db:
            for table in TABLE_NAMES:
                for row in dumped.get(table, ()):
                    values = {f"value_{place}": value for place, value in enumerate(row)}
                    marks = ", :".join(["campaign", *values])
                    db.run(f"INSERT INTO {table} VALUES (:{marks}) ON CONFLICT DO NOTHING", **values)


@dataclass(frozen=True)
class PrivateTables:
    """In SQLite, the three are the same."""

    shared: Tables  # by all the campaign's hosts
    own: Tables  # to this host
    for_play: Tables  # the shared ones, or this host's if the server lets it do no more than add entries

    def setting(self, name: str) -> str | None:
        own = self.own.setting(name)
        return self.for_play.setting(name) if own is None else own

    def set(self, name: str, value: str) -> None:
        tables = self.shared if name in SHARED_SETTINGS else self.own
        tables.set(name, value)
        if tables is not self.own:
            self.own.set(name, None)

    def adopt(self, settings: Mapping[str, str]) -> None:
        """Take those that are missing. A host keeps a key or an address that differs from the shared one."""
        for name, value in settings.items():
            self.own.setting_or(name, value)
        for name in SHARED_SETTINGS if self.shared is not self.own else ():
            if (own := self.own.setting(name)) and self.shared.setting_or(name, own) == own:
                self.own.set(name, None)


def _storable(value: object) -> object:
    """Neither database takes a stray byte as text, and PostgreSQL takes no NUL."""
    return value.encode(errors="replace").decode().replace("\0", "?") if isinstance(value, str) else value
