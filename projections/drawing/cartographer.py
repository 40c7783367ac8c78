"""What each game gives the map and its replay."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace
from typing import ClassVar, TypeVar

from ledger.core.model import Json
from ledger.i18n import _, language
from projections.database.reader import Reader
from projections.drawing import marks
from projections.drawing.memo import Memo
from projections.drawing.shapes import Backdrop, Bounds, Ground, Group, Key, Link, Picture, Text, frame

_MOST_BATTLES = 100

_Made = TypeVar("_Made")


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
        sql = """SELECT id, cell, attacker, defender, declared_in, coalesce(ended_in > ?1, 1) AS raging
        FROM battles WHERE turn = ?2 AND declared_in <= ?1 ORDER BY id DESC LIMIT ?3"""
        return self.reader.rows(sql, entry, self.reader.turn_of(entry), _MOST_BATTLES)[::-1]

    def draw(self, entry: int) -> Picture:
        """The map as everyone could see it just after an entry."""
        raise NotImplementedError

    def ground(self, entry: int) -> Ground | None:
        """That of `draw`, in a game whose map may be too large to send with every page."""
        return None

    def lasting(self, version: Hashable, make: Callable[[], _Made]) -> _Made:
        """What is worked out once for a version of the board."""
        return self.reader.once(_versions).of((version, language(), bool(self.reader.picture)), make)

    def backdrop(self, bounds: Bounds) -> Backdrop | None:
        return Backdrop(bounds, drawing.digest) if (drawing := self.reader.picture) else None

    def changes(self, since: int, entry: int, drawn: Picture) -> list[Group]:
        """Rings round what is different from an earlier entry. `drawn` may be a player's own map."""
        changed = self.changed(since, entry)
        rings = [ring for piece in _pieces(drawn) if piece.link in changed for ring in frame(piece, 2).rings]
        return [Group(marks.highlight(rings))] if rings else []

    def changed(self, since: int, entry: int) -> set[Link | None]:
        before, now = self.states(since), self.states(entry)
        return {link for link, piece in now.items() if piece != before.get(link)}

    def states(self, entry: int) -> Mapping[Link | None, object]:
        """By each piece's link, something that changes when the piece does."""
        return {piece.link: piece for piece in _pieces(self.draw(entry))}

    def ring_changes(self, since: int, entry: int, drawn: Picture, label: str | None = None) -> None:
        if 0 < since < entry and (rings := self.changes(since, entry, drawn)):
            label = label or _("Changed since entry {n}", n=since)
            drawn.shapes += [replace(ring, title=label) for ring in rings]
            drawn.shapes.sort(key=lambda shape: isinstance(shape, Text))  # captions stay on top
            drawn.legend.append(Key(label, marks.HIGHLIGHT))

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


def _versions(_reader: Reader) -> Memo:
    return Memo(2)


def _pieces(picture: Picture) -> list[Group]:
    linked = (shape for shape in picture.shapes if isinstance(shape, Group))
    return [shape for shape in linked if shape.link and shape.link.page != "battle"]


def cartographer(reader: Reader) -> Cartographer:
    found: Cartographer = reader.view.map(reader)
    return found
