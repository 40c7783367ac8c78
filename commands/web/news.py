"""What has happened since a player last looked, as they may hear it."""

import json
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from commands.web.player_view import PlayerView
from ledger.agreements.verdicts import dated
from ledger.campaign import Ledger
from ledger.core.common_orders import LuckAdded
from ledger.core.corrections import EntriesCorrected, TurnReopened
from ledger.core.entry import compact, read_entry
from ledger.core.history import void_in, voided_by
from ledger.core.seals import SecretSealed
from ledger.core.state import TurnStarted
from ledger.i18n import _
from ledger.intake.replaying import same_outcome
from ledger.intake.telling import Salient, told_to
from ledger.language.writer import actor_name
from projections.database.reader import Reader
from projections.news import told_of
from projections.reports.places import told_by_name
from projections.results import Result, results_since
from projections.site.story import ROUTINE

_MOST_ENTRIES = 100
_MOST_SEARCHED, _MOST_FOUND = 2000, 12  # of the entries before those, for the ones that name the player
_HEADLINES = 3
_OTHERS = 12  # items that are folded, besides the player's own. The chronicle has the rest


class Item(NamedTuple):
    n: int
    actor: str
    lines: list[str]
    concerns_player: bool
    is_decisive: bool


@dataclass
class News:
    actor: str
    since: int
    items: list[Item] = field(default_factory=list)  # the oldest first
    is_cut: bool = False
    results: list[Result] = field(default_factory=list)  # of their own fights, the newest first

    def lead_with(self, results: list[Result]) -> None:
        """What these tell is not told again."""
        self.results = results
        for result in results:
            told = set(result.told)
            for item in self.items:
                if item.n == result.entry or (result.battle and item.n < result.entry):
                    item.lines[:] = [line for line in item.lines if line not in told]
        self.items = [item for item in self.items if item.lines]

    @property
    def headlines(self) -> list[Item]:
        """The newest items, and earlier ones that others' orders mustn't bury."""
        earlier = self.items[:-_HEADLINES]
        own = [item for item in earlier if item.concerns_player]
        decisive = [item for item in earlier if item.is_decisive]
        kept = [*own[-_HEADLINES:], *decisive[-_HEADLINES:], *(item for item in own if item.is_decisive)]
        return [item for item in earlier if item in kept] + self.items[-_HEADLINES:]

    @property
    def others(self) -> list[Item]:
        headlines = self.headlines
        rest = [item for item in self.items if item not in headlines]
        own = [item for item in rest[:-_OTHERS] if item.concerns_player or item.actor == self.actor]
        return own + rest[-_OTHERS:]


def news_for(ledger: Ledger, tables: Reader, view: PlayerView, since: int, given: Collection[int]) -> News:
    """Without `since`, it begins at their last order. The entries `given` have their receipt instead."""
    actor, newest = view.seat.actor, view.situation.seen.n
    first = max(since, newest - _MOST_ENTRIES, 1)
    records = list(ledger.store.records(first, newest))
    # The end opens the seals of voided entries, however old.
    voided = ledger.voided(newest) if view.known.state.ended else voided_by(record.line for record in records)
    routine = {*ROUTINE, *tables.view.routine, LuckAdded.TYPE}
    routine -= {SecretSealed.TYPE, TurnStarted.TYPE}
    shared = {seal.digest for seal in view.known.state.seals.select() if seal.preimage}
    blows = tables.view.results.difference(tables.view.great_events)  # a battle's result has their dice
    start = since or min(first, tables.value("SELECT max(n) FROM entries WHERE actor = ?", actor) or first)
    named: dict[str, str] = {}  # sentences, with names for their cells
    news = News(actor, start, is_cut=first > max(since, 1))
    for record in (*map(ledger.store.newest, _naming(tables, actor, start, first, routine)), *records):
        entry = read_entry(record.line)
        if not since and entry.actor == actor and not entry.given_at:
            news = News(actor, entry.n - 1)
        if entry.n in given or entry.n in voided:
            continue
        if (
            entry.repeats
            and entry.repeats <= news.since
            and same_outcome(ledger.rules, entry.events, ledger.entry(entry.repeats).events)
        ):
            continue
        untold = routine | blows.intersection(event["type"] for event in entry.events if "battle" in event)
        lines = told_to(actor, record, ledger.rules, untold, shared, voided)
        if isinstance(void := void_in(record.line), EntriesCorrected | TurnReopened):
            lines += [
                Salient(told)
                for player, told in told_of(ledger.public, entry.n, void, 0, view.known)
                if player == actor and told not in lines
            ]
            news.items.append(Item(entry.n, entry.actor, lines, True, True))
            continue
        if not lines and any(event.get("holds_order") for event in entry.events):
            lines = [_("{actor} gives a sealed order.", actor=actor_name(entry.absent or entry.actor))]
        if lines:
            events = [*map(ledger.rules.event, entry.events)]
            decisive = {event.tell(): event for event in events if event.DECISIVE}
            for stored, event in zip(entry.events, events, strict=True):
                if by_name := told_by_name(tables, stored):
                    named[event.tell()] = by_name
            lines = [
                Salient(dated(decisive[line], entry.n, view.known.state)) if line in decisive else line
                for line in lines
            ]
            is_named = any(
                compact(actor) in compact(event) for event in entry.events if event["type"] not in routine
            )
            concerns_player = (is_named and entry.actor != actor) or any(
                event.is_news_to(actor) for event in events
            )
            news.items.append(Item(entry.n, entry.actor, lines, concerns_player, bool(decisive)))
    news.lead_with(results_since(tables, actor, news.since, given))
    for item in news.items:
        item.lines[:] = [type(line)(named.get(line, line)) for line in item.lines]
    return news


def _naming(tables: Reader, player: str, after: int, upto: int, routine: Collection[str]) -> list[int]:
    """Others' entries that name a player, the oldest first."""
    sql = """SELECT DISTINCT entry FROM events JOIN entries ON n = entry
        WHERE entry > ? AND entry <= ? AND NOT events.voided AND +actor != ? AND instr(data, ?)
        AND +type NOT IN (SELECT value FROM json_each(?)) ORDER BY entry DESC LIMIT ?"""
    among = max(after, upto - _MOST_SEARCHED), upto, player
    return tables.column(sql, *among, compact(player), json.dumps(list(routine)), _MOST_FOUND)[::-1]
