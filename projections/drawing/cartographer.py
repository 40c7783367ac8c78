"""What each game gives the map and its replay."""

from collections.abc import Sequence
from typing import ClassVar

from ledger.core.model import Json
from projections.database.reader import Reader
from projections.drawing.shapes import Group, Picture, Ring, frame

_MOST_BATTLES = 100


class Cartographer:
    # A replay stops at the entries in these tables, and at those with these events.
    CHANGES: ClassVar[Sequence[str]] = ()
    EVENTS: ClassVar[Sequence[str]] = ()

    def __init__(self, reader: Reader) -> None:
        self.reader = reader

    def players(self) -> list[str]:
        """The players' names, in the order in which they entered the game."""
        return self.reader.column(f"SELECT name FROM {self.reader.view.players_table} ORDER BY rowid")

    def battles(self, entry: int) -> list[Json]:
        """The newest battles of an entry's turn so far, oldest first, in a game with the table `battles`."""
        sql = """SELECT id, cell, attacker, defender, coalesce(ended_in > ?1, 1) AS raging FROM battles
        WHERE turn = ?2 AND declared_in <= ?1 ORDER BY id DESC LIMIT ?3"""
        return self.reader.rows(sql, entry, self.reader.turn_of(entry), _MOST_BATTLES)[::-1]

    def draw(self, entry: int) -> Picture:
        """The map as everyone could see it just after an entry."""
        raise NotImplementedError

    def changes(self, since: int, entry: int, drawn: Picture) -> list[Ring]:
        """Outlines round what `drawn`, the map at an entry, shows differently from an earlier one."""
        before = [shape for shape in self.draw(since).shapes if isinstance(shape, Group) and shape.link]
        pieces = (shape for shape in drawn.shapes if isinstance(shape, Group) and shape.link)
        return [frame(piece, 4) for piece in pieces if piece not in before]

    def step(self, entry: int, *, later: bool) -> int | None:
        """The next moment of the replay, or the one before. The first and newest entries are moments."""
        reader = self.reader
        end = reader.campaign["entries"] if later else 1
        if entry == end:
            return None
        nearest = "min(entry) FROM {} WHERE entry > ?" if later else "max(entry) FROM {} WHERE entry < ?"
        found = [reader.value(f"SELECT {nearest.format(table)}", entry) for table in self.CHANGES]
        found += [reader.nearest_entry_with(kind, entry, later=later) for kind in self.EVENTS]
        moment: int = (min if later else max)([end, *filter(None, found)])
        return moment


def cartographer(reader: Reader) -> Cartographer:
    found: Cartographer = reader.view.map(reader)
    return found
