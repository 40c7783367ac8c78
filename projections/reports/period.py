"""What a report covers: the entries of some turns, or of one battle."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from sqlite_utils import Database

from ledger.agreements.verdicts import PromiseBroken, breach_dates
from ledger.audit.warnings import Caveat, warnings_in
from ledger.core.deadlines import Deadline
from ledger.core.entry import Entry
from ledger.core.model import Json
from ledger.public import PublicLedger
from projections.database.agreements import present_name
from projections.database.lookup import turn_end
from projections.reports.document import Item
from projections.story import Passage, tell

_ENDED_BY = "SELECT ended_by FROM turns WHERE turn = ?1 - 1"  # the turn before


class Period:
    def __init__(
        self, ledger: PublicLedger, db: Database, numbers: list[int], turns: range, battle: int | None
    ) -> None:
        """`numbers` are its entries, in order. A turn that has just begun has none."""
        self.ledger, self.db, self.turns, self.turn, self.battle = ledger, db, turns, turns[-1], battle
        self.last = numbers[-1] if numbers else turn_end(db, self.turn)
        self.first = numbers[0] if numbers else self.last + 1
        self.campaign: Json = next(db.query("SELECT * FROM campaign"))
        sql = "SELECT n, line FROM lines WHERE n BETWEEN ? AND ? ORDER BY n"
        wanted, voided = set(numbers), {n for (n,) in db.execute("SELECT n FROM entries WHERE voided")}
        self.game = ledger.public_game(self.last)  # just after it. Sentences take its names
        self.passages: dict[int, Passage] = {}
        repeats = "SELECT repeats FROM entries WHERE n BETWEEN ? AND ? AND repeats"
        self.repeated = {
            n for (n,) in db.execute(repeats, [self.first, self.last])
        }  # told once, as they stand
        for n, line in db.execute(sql, [self.first, self.last]):
            if n in wanted:
                self.passages[n] = tell(line.encode(), ledger.rules, voided=voided)
        # By disclosure, agreement and promise: the entry and turn of each deed that broke a secret agreement.
        self.deeds = {row[:3]: row[3:] for row in _secret_breaches(db, self.first, self.last)}
        for n in {n for n, *_promise in self.deeds} & wanted:
            for index, event in enumerate(self.passages[n].entry.events):
                if deed := self.deed_behind(event):
                    self.passages[n].events[index] += f" {breach_dates(*deed, n)}"

    def deed_behind(self, event: Json) -> tuple[int, int] | None:
        """The entry and turn of a breach that was only judged when its agreement was disclosed."""
        if event["type"] != PromiseBroken.TYPE:
            return None
        return self.deeds.get((self.entry_of(event).n, self.agreement_of(event), event["promise"]))

    def agreement_of(self, event: Json) -> str:
        return present_name(self.db.conn, event.get("agreement") or event["terms"]["name"])

    @property
    def is_over(self) -> bool:
        """Whether its turn has ended."""
        return bool(self.campaign["ended"]) or self.turn < self.campaign["turn"]

    @property
    def start(self) -> int:
        """The entry after which it begins. What the first entry sets up is no change."""
        return max(self.first - 1, 1)

    @cached_property
    def warnings(self) -> list[Caveat]:
        """What rests on the referee's word in it. That depends on its whole turn, and the time before."""
        sql = f"SELECT line FROM lines WHERE n BETWEEN coalesce(({_ENDED_BY}), 0) AND ?2 ORDER BY n"
        lines = self.db.execute(sql, [self.turns[0], self.last])
        return warnings_in((line.encode() for (line,) in lines), self.passages)

    def rows(self, table: str) -> list[Json]:
        """The rows that its entries added to a table."""
        sql = f'SELECT * FROM "{table}" WHERE entry > ? AND entry <= ? ORDER BY entry, rowid'
        return [row for row in self.db.query(sql, [self.start, self.last]) if row["entry"] in self.passages]

    def events(self) -> Iterator[tuple[Json, str]]:
        """Each event that counts as a change, as it is stored and as it is told."""
        for passage in self.passages.values():
            if not passage.voided and passage.entry.n > self.start:
                yield from zip(passage.entry.events, passage.events, strict=True)

    def entry_of(self, event: Json) -> Entry:
        """The entry of an event that `events` gave."""
        return self._entries[id(event)]

    @cached_property
    def _entries(self) -> dict[int, Entry]:
        return {
            id(event): passage.entry for passage in self.passages.values() for event in passage.entry.events
        }

    @cached_property
    def by_battle(self) -> dict[int | None, list[Json]]:
        events = defaultdict(list)
        for event, _told in self.events():
            events[event.get("battle")].append(event)
        return events

    def stored(self, kind: str) -> list[Json]:
        return self._by_type[kind]

    @cached_property
    def _by_type(self) -> defaultdict[str, list[Json]]:
        events = defaultdict(list)
        for event, _told in self.events():
            events[event["type"]].append(event)
        return events

    def told(self, *types: str) -> list[Item]:
        """The events of some types, a line each."""
        return [Item(told) for event, told in self.events() if event["type"] in types]

    def cause(self, row: Json) -> tuple[Json, str]:
        """The event behind a row: as it is stored, and told in the report's language, not the tables'."""
        stored = self.db.execute("SELECT summary FROM events WHERE entry = ? ORDER BY rowid", [row["entry"]])
        passage = self.passages[row["entry"]]
        events = zip(passage.entry.events, passage.events, strict=True)
        retold = dict(zip((summary for (summary,) in stored), events, strict=False))
        return retold.get(row["reason"], ({}, row["reason"]))


def _secret_breaches(db: Database, first: int, last: int) -> list[Any]:
    sql = """SELECT disclosed_in, agreement, promise, entry, turn FROM agreement_events
    WHERE disclosed_in BETWEEN ? AND ?"""
    return db.execute(sql, [first, last]).fetchall() if db["agreement_events"].exists() else []


def turn_entries(db: Database, turns: range) -> list[int]:
    """With those of the next turn that its reopening undid."""
    sql = f"""SELECT n FROM entries WHERE n <= ?2
    AND n > coalesce(({_ENDED_BY}), 0) ORDER BY n"""
    _first_end, last = (
        turn_end(db, turns[0]),
        turn_end(db, turns[-1]),
    )  # each refuses a turn that wasn't played
    return [n for (n,) in db.execute(sql, [turns[0], last])]


def usual_turn(db: Database) -> int:
    """The open turn, or the one just ended if nothing has happened since but the setting of a deadline."""
    (turn,) = db.execute("SELECT turn FROM campaign").fetchone()
    sql = f"SELECT 1 FROM entries WHERE turn = ?1 AND verb != ?2 AND n > coalesce(({_ENDED_BY}), 0) LIMIT 1"
    return int(turn if db.execute(sql, [turn, Deadline.VERB]).fetchone() else turn - 1)
