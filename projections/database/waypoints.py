"""Entries from which the public tables can be played on: for a void, or for a look at the past."""

import json
from itertools import islice
from operator import eq
from typing import NamedTuple
from zlib import crc32

from sqlite_utils import Database

from ledger.core.engine import Game
from ledger.core.packing import Shelf, pack, pack_without_shelves, unpack
from projections.database import undo
from projections.database.record import tables_of

TABLE_NAMES = ("_waypoints", *undo.TABLE_NAMES)
EVERY = 1_000  # entries
_BYTES_PER_ENTRY = 500  # a larger state makes them rarer, so that they never outweigh the tables

_ShelfChanges = list[tuple[dict[str, bytes], list[str]]]  # for each shelf, what it gained and what it lost


class Waypoint(NamedTuple):
    game: Game
    mark: undo.Mark


class Waypoints:
    """Saves waypoints as the tables are written. A short campaign has none, nor their tables."""

    def __init__(self, db: Database, rules_name: str) -> None:
        self._db, self._tables = db, tables_of(rules_name)
        if has_any := _has_any(db):
            undo.watch(db, self._tables)
        self._shelves: list[Shelf] | None = None  # as of the last one
        last = "SELECT entry, length(state) FROM _waypoints ORDER BY entry DESC LIMIT 1"
        n, size = (has_any and db.execute(last).fetchone()) or (0, 0)
        self.due = _next_after(n, size or 0)

    def leave(self, game: Game) -> None:
        """The tables must show this game, and no void may be known to reach back to its newest entry."""
        db = self._db
        if not _has_any(db):
            create(db, game.rules_name)
            undo.watch(db, self._tables)
        before = _shelves_at(db, game.n) if self._shelves is None else self._shelves
        if before is None:  # those that this one would rest on are damaged
            db.execute("DELETE FROM _waypoints")
        state, shelves = pack_without_shelves((game.rules_name, game.head, game.state))
        shelved = pack(_changes(before or [], shelves))
        mark = json.dumps(undo.mark(db, self._tables))
        db.execute(
            "INSERT INTO _waypoints VALUES (?, ?, ?, ?, ?, ?)",
            [game.n, crc32(shelved), shelved, crc32(mark.encode() + state), mark, state],
        )
        self._shelves, self.due = [Shelf(shelf) for shelf in shelves], _next_after(game.n, len(state))


def create(db: Database, rules_name: str) -> None:
    db.execute(
        "CREATE TABLE _waypoints (entry INTEGER PRIMARY KEY,"
        " shelved_checksum INTEGER, shelved BLOB, checksum INTEGER, mark TEXT, state BLOB)"
    )
    undo.create(db, tables_of(rules_name))


def drop(db: Database) -> None:
    """Remove the waypoints from a copy that is handed out, and never written again."""
    for name in TABLE_NAMES:
        db.execute(f"DROP TABLE IF EXISTS {name}")


def nearest(db: Database, upto: int) -> Waypoint | None:
    """The last waypoint up to an entry, if it is whole."""
    sql = "SELECT entry, checksum, mark, state FROM _waypoints WHERE entry <= ? ORDER BY entry DESC LIMIT 1"
    if not _has_any(db) or not (row := db.execute(sql, [upto]).fetchone()):
        return None
    n, checksum, mark, packed = row
    try:
        if crc32(mark.encode() + packed) != checksum or (shelves := _shelves_at(db, n)) is None:
            return None
        rules_name, head, state = unpack(packed, shelves)
        return Waypoint(Game(rules_name, state, n, head), undo.Mark(*json.loads(mark)))
    except Exception:  # whatever is wrong with it, the entries are still there
        return None


def go_back(db: Database, waypoint: Waypoint) -> None:
    game = waypoint.game
    undo.rewind(db, tables_of(game.rules_name), waypoint.mark, game.n)
    db.execute("DELETE FROM _waypoints WHERE entry > ?", [game.n])


def _has_any(db: Database) -> bool:
    return bool(db.execute("SELECT 1 FROM main.sqlite_master WHERE name = '_waypoints'").fetchone())


def _next_after(n: int, size: int) -> int:
    return n + max(EVERY, size // _BYTES_PER_ENTRY)


def _changes(before: list[Shelf], after: list[Shelf]) -> _ShelfChanges:
    before = before + [Shelf()] * (len(after) - len(before))
    return [_change(old, new) for old, new in zip(before, after, strict=False)]


def _change(old: Shelf, new: Shelf) -> tuple[dict[str, bytes], list[str]]:
    if all(map(eq, old.items(), new.items())) and len(old) <= len(new):  # it has only grown
        return dict(islice(new.items(), len(old), None)), []
    return {key: record for key, record in new.items() if old.get(key) != record}, [*old.keys() - new.keys()]


def _shelves_at(db: Database, n: int) -> list[Shelf] | None:
    """Shelves only grow, or nearly, so each waypoint holds just their changes. None if one is damaged."""
    shelves: list[Shelf] = []
    sql = "SELECT shelved_checksum, shelved FROM _waypoints WHERE entry <= ? ORDER BY entry"
    for checksum, shelved in db.execute(sql, [n]):
        if not isinstance(shelved, bytes) or crc32(shelved) != checksum:
            return None
        changes: _ShelfChanges = unpack(shelved)
        shelves = shelves[: len(changes)] + [Shelf() for _new in changes[len(shelves) :]]
        for shelf, (gained, lost) in zip(shelves, changes, strict=True):
            shelf.update(gained)
            for key in lost:
                del shelf[key]
    return shelves
