"""What came of a battle, a shot or an action, as every door shows it. It reads only the public tables."""

import json
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple, Self

from ledger.core.model import Event
from ledger.i18n import _
from ledger.registry import rule_set
from projections.database.reader import Reader
from projections.reports.places import place_in, with_grammar

_MOST_ROUNDS = 40  # a longer battle shows its last ones
_MOST_LINES = 80
_MOST_UNSEEN = 5

# In SQL, of a row of `battles`.
LATEST_ENTRY = "coalesce(ended_in, (SELECT max(entry) FROM battle_entries WHERE battle = battles.id))"


class Die(NamedTuple):
    value: int
    sides: int
    by_hand: bool = False
    is_spent: bool = False  # it failed, or was rolled again


class Throw(NamedTuple):
    label: str
    dice: Sequence[Die]
    total: str = ""
    wins: bool = False


class Round(NamedTuple):
    entry: int
    title: str
    throws: Sequence[Throw]
    verdict: str


class Toll(NamedTuple):
    """What a fight cost one side."""

    name: str
    losses: str
    survivors: str
    lost: int
    left: int

    @classmethod
    def of(cls, name: str, losses: str, survivors: str, lost: int, left: int) -> Self:
        return cls(name, losses if lost else _("none"), survivors if left else _("nobody"), lost, left)

    def __str__(self) -> str:
        return _("{name}. Losses: {losses}. Survivors: {survivors}.", **self._asdict())


@dataclass
class Result:
    entry: int
    title: str
    headline: str
    facts: list[str] = field(default_factory=list)
    tolls: list[Toll] = field(default_factory=list)
    rounds: list[Round] = field(default_factory=list)
    account: list[str] = field(default_factory=list)  # its events' own sentences, with the arithmetic
    reworded: list[str] = field(default_factory=list)  # other events' sentences, which it tells its own way
    players: Collection[str] = ()  # who had a part in it
    winners: Collection[str] = ()
    losers: Collection[str] = ()
    battle: int | None = None
    is_over: bool = True

    @property
    def last_rounds(self) -> list[Round]:
        return self.rounds[-_MOST_ROUNDS:]

    @property
    def last_lines(self) -> list[str]:
        return self.account[-_MOST_LINES:]

    @property
    def told(self) -> list[str]:
        """The sentences that a page needn't say again beside it."""
        return [self.headline, *self.facts, *self.account, *self.reworded]

    def in_words(self) -> list[str]:
        """For the doors that draw no dice."""
        if self.battle:
            return [self.headline, *self.facts, *map(str, self.tolls)]
        return [f"{_('{label}:', label=self.title)} {self.headline}", *self.facts]


def results_in(reader: Reader, entries: Collection[int], most: int | None = None) -> list[Result]:
    """Those of the newest of these entries, the oldest first. A battle that goes on shows its new dice."""
    sql = """SELECT DISTINCT entry FROM events WHERE entry IN (SELECT value FROM json_each(?))
        AND +type IN (SELECT value FROM json_each(?)) AND NOT voided ORDER BY entry DESC"""
    found = reader.column(sql, json.dumps(list(entries)), json.dumps(list(reader.view.results)))
    return list(islice(_newest_first(reader, found), most))[::-1]


def results_since(reader: Reader, player: str, since: int, but: Collection[int] = ()) -> list[Result]:
    """The last fights that a player had a part in after an entry, the newest first."""
    if not reader.view.results:
        return []
    entries = [n for n in reader.view.part("results").fought_by(reader, player, since) if n not in but]
    theirs = (each for each in _newest_first(reader, entries) if player in each.players)
    return list(islice(theirs, _MOST_UNSEEN))


def _newest_first(reader: Reader, entries: Sequence[int]) -> Iterator[Result]:
    told: set[int] = set()
    for entry in entries:
        game = reader.view.part("results")
        for event in reversed(events := events_of(reader, entry)):
            if event.TYPE not in reader.view.results:
                continue
            if (battle := getattr(event, "battle", None)) is None:
                yield game.result_of(reader, entry, events)
                break
            if battle not in told:
                told.add(battle)
                yield game.battle_result(reader, battle, entry)


def events_of(reader: Reader, entry: int) -> list[Event]:
    rules = rule_set(reader.campaign["rules"])
    sql = "SELECT data FROM events WHERE entry = ? ORDER BY id"
    return [rules.event(json.loads(data)) for data in reader.column(sql, entry)]


def battle_title(reader: Reader, cell: str) -> str:
    return with_grammar(_("Battle of {cell}", cell=place_in(reader, cell)))


def battle_so_far(reader: Reader, battle: int, upto: int) -> list[tuple[int, Event]]:
    """All the events of a battle's entries, each with its entry."""
    sql = "SELECT entry FROM battle_entries WHERE battle = ? AND entry <= ? ORDER BY entry"
    return [(n, event) for n in reader.column(sql, battle, upto) for event in events_of(reader, n)]


class Dice:
    """Tells the dice of the table from the ledger's. Ask once for each die, in the order of the rolls."""

    def __init__(self, reader: Reader, entries: Collection[int]) -> None:
        sql = """SELECT entry, sides, value FROM rolls
            WHERE entry IN (SELECT value FROM json_each(?)) AND source = 'table'"""
        self.by_hand = Counter(map(tuple, reader.connection.execute(sql, [json.dumps(list(entries))])))

    def __call__(self, entry: int, sides: int, value: int, *, is_spent: bool = False) -> Die:
        self.by_hand[entry, sides, value] -= 1  # table dice are the first that an order uses
        return Die(value, sides, self.by_hand[entry, sides, value] >= 0, is_spent)
