"""Reading the public tables, for pages and maps."""

import json
import sqlite3
from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

from ledger.core.model import Json
from ledger.core.picture import Picture
from ledger.i18n.naming import Names
from ledger.names import spelled
from projections.database.picture import picture_in
from projections.view import GameView, view_of

Kept = dict[tuple[str, str], Any]  # what `Reader.once` has worked out
_Kept = TypeVar("_Kept")


class Reader:
    def __init__(self, connection: sqlite3.Connection, kept: Kept | None = None) -> None:
        """`kept` lets several readers share what `once` works out."""
        self.connection = connection
        self._kept = {} if kept is None else kept

    def rows(self, sql: str, *values: object) -> list[Json]:
        cursor = self.connection.execute(sql, values)
        names = [column[0] for column in cursor.description]
        return [dict(zip(names, row, strict=True)) for row in cursor]

    def row(self, sql: str, *values: object) -> Json | None:
        return next(iter(self.rows(sql, *values)), None)

    def column(self, sql: str, *values: object) -> list[Any]:
        return [row[0] for row in self.connection.execute(sql, values)]

    def value(self, sql: str, *values: object) -> Any:
        return next(iter(self.column(sql, *values)), None)

    @cached_property
    def campaign(self) -> Json:
        return self.rows("SELECT * FROM campaign")[0]

    @cached_property
    def view(self) -> GameView:
        return view_of(self.campaign["rules"])

    @cached_property
    def names(self) -> Names:
        return Names(**json.loads(self.campaign["names"]))

    @cached_property
    def picture(self) -> Picture | None:
        """The referee's drawing, which may change while no entry is added."""
        return picture_in(self.connection)

    def picture_bytes(self) -> bytes:
        jpeg: bytes = self.value("SELECT jpeg FROM _picture")
        return jpeg

    def player(self, text: str) -> str | None:
        """The player that a name stands for: a first name, a present one or an alias, however it is typed."""
        pairs = self.connection.execute(
            f"SELECT alias, player FROM aliases UNION ALL SELECT name, name FROM {self.view.players_table}"
        )
        spellings = {new: old for old, new in self.names.shown_as.items()} | dict(pairs)
        return spellings.get(spelled(text, spellings) or "")

    def has(self, table: str) -> bool:
        return bool(self.value("SELECT 1 FROM sqlite_master WHERE name = ?", table))

    def once(self, make: Callable[["Reader"], _Kept]) -> _Kept:
        """The result of a function that depends on the first entry alone."""
        key = f"{make.__module__}.{make.__qualname__}", self.value("SELECT hash FROM entries WHERE n = 1")
        if key not in self._kept:
            self._kept.setdefault(key, make(self))  # another thread may have been quicker
        kept: _Kept = self._kept[key]
        return kept

    @property
    def setup(self) -> Json:
        """The resolved setup, as the first entry stores it."""
        return self.once(_setup)

    def turn_of(self, entry: int) -> int:
        turn: int = self.value("SELECT turn FROM entries WHERE n = ?", entry)
        return turn

    def nearest_entry_with(self, kind: str, entry: int, *, later: bool) -> int | None:
        """The nearest entry that counts and has an event of this type, after an entry or before it."""
        if later:
            edge = self.value("SELECT id FROM events WHERE entry > ? ORDER BY entry, id LIMIT 1", entry)
        else:
            edge = self.value(
                "SELECT id FROM events WHERE entry < ? ORDER BY entry DESC, id DESC LIMIT 1", entry
            )
        side, order = (">=", "ASC") if later else ("<=", "DESC")
        sql = f"SELECT entry FROM events WHERE type = ? AND id {side} ? AND NOT voided ORDER BY id {order}"
        found: int | None = self.value(f"{sql} LIMIT 1", kind, edge)
        return found


def _setup(reader: Reader) -> Json:
    setup: Json = json.loads(reader.value("SELECT line FROM lines WHERE n = 1"))["events"][0]["setup"]
    return setup
