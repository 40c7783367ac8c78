"""What is new for each player between two entries. From published entries alone, so it holds no secret."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from itertools import pairwise, takewhile
from typing import NamedTuple

from ledger.agreements.book import AgreementState
from ledger.agreements.forming import AgreementDenounced, ProposalDropped
from ledger.agreements.verdicts import dated
from ledger.core.corrections import EntriesCorrected, EntryAdjusted, TurnReopened
from ledger.core.deadlines import ClockResumed, clock_in_words
from ledger.core.engine import Game
from ledger.core.entry import Entry, read_entry
from ledger.core.history import CORRECTED_MARK, advance, void_in, voided_by
from ledger.core.model import Event
from ledger.core.state import Awaited, CampaignEnded, Clock, GameState, TurnStarted
from ledger.i18n import _
from ledger.language.writer import correction_prose, entry_prose
from ledger.names import REFEREE
from ledger.public import PublicLedger
from projections.view import view_of

# As a game's `GameView.news`, for the events of agreements.
_CONCERNED = {
    "agreement.proposed": "terms",
    "treaty.signed": "parties",
    "alliance.signed": "parties",
    "contract.signed": "parties",
    "promise.broken": "beneficiary debtor",
}


@dataclass
class News:
    game: Game  # at the later entry
    told: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    asked: set[Awaited] = field(default_factory=set)  # anew, and perhaps answered since
    ended_turns: list[int] = field(default_factory=list)
    clock: list[str] = field(default_factory=list)  # how it changed, beyond what its present state tells
    is_retimed: bool = False  # the deadline, a pause or the clock changed when everyone must act

    def concerns(self, actor: str | None) -> bool:
        """With no actor, whether the common channel has anything to hear."""
        if actor is None:
            return self.is_retimed or bool(self.ended_turns)
        return bool(self.told[actor] or self.awaited_from(actor)) or (
            self.is_retimed and actor in self.game.state.players()
        )

    def awaited_from(self, actor: str) -> list[Awaited]:
        """All that the player owes, if any of it is new."""
        owed = (
            [each for each in self.game.rules.awaited(self.game.state) if each.actor == actor]
            if self.asked
            else []
        )
        return owed if self.asked.intersection(owed) else []


def news_between(ledger: PublicLedger, seen: int, newest: int) -> News:
    news = News(ledger.public_game(seen))
    before, timing = _awaited(news.game), _Timing.of(news.game.state)
    voided = voided_by(lines := list(ledger.published(seen, newest)))
    for line, following in pairwise([*lines, b""]):
        entry, events = read_entry(line), list[Event]()
        if void := void_in(line):
            news.game = ledger.public_game(entry.n)
            if isinstance(void, EntriesCorrected | TurnReopened):
                for actor, told in told_of(ledger, entry.n, void, seen, news.game):
                    news.told[actor].append(told)
                if isinstance(void, TurnReopened) and void.turn in news.ended_turns:
                    news.ended_turns.remove(void.turn)
            elif void.first <= seen:
                untold = _concerned_by(ledger, void.first, seen, news.game)
                for actor in untold | {owed.actor for owed in before ^ _awaited(news.game)}:
                    news.told[actor].append(void.tell())
        else:
            advance(news.game, entry, line, {}, voided=entry.n in voided, watch=events.append)
        for event in _unheard(ledger, entry, events, seen):
            if isinstance(event, TurnStarted | CampaignEnded) and entry.turn not in news.ended_turns:
                news.ended_turns.append(entry.turn)
            if isinstance(event, EntryAdjusted) and (author := _author(ledger.entry(event.entry))) != REFEREE:
                news.told[author] += [each.tell() for each in events]
            for player in set(_concerned(event, news.game)) - {entry.actor}:
                news.told[player].append(dated(event, entry.n, news.game.state))
        if entry.format and following.startswith(CORRECTED_MARK):
            continue  # in the midst of a correction, what is awaited only comes and goes
        after = _awaited(news.game)
        news.asked |= after - before
        before = after
    now = _Timing.of(news.game.state)
    news.clock = list(now.changes_from(timing))
    news.is_retimed = (
        bool(news.clock) or now.deadline not in (None, timing.deadline) or now.is_paused > timing.is_paused
    )
    return news


class _Timing(NamedTuple):
    """All that says when players must act."""

    turn: int
    deadline: datetime | None
    clock: Clock | None
    is_paused: bool
    pauses: int

    @classmethod
    def of(cls, state: GameState) -> "_Timing":
        turn = state.turn + state.ended
        return cls(turn, state.due_at, state.schedule, bool(state.paused_at), len(state.pauses))

    def changes_from(self, old: "_Timing") -> Iterator[str]:
        is_same_turn = self.turn == old.turn
        if self.clock != old.clock:
            yield from clock_in_words(self.clock) if self.clock else [_("The clock is taken away.")]
        if not self.is_paused and (old.is_paused or (is_same_turn and self.pauses != old.pauses)):
            yield ClockResumed().tell()
        if is_same_turn and old.deadline and self.deadline != old.deadline:
            yield _("The deadline has moved.") if self.deadline else _("This turn has no deadline.")


def _unheard(ledger: PublicLedger, entry: Entry, events: list[Event], seen: int) -> list[Event]:
    """Of an order that a correction gave again, only what has changed since it was told."""
    while entry.repeats and entry.n > seen:
        entry = ledger.entry(entry.repeats)
    if entry.n > seen:
        return events
    told = {ledger.rules.event(stored).tell() for stored in entry.events}
    return [event for event in events if event.tell() not in told]


def told_of(
    ledger: PublicLedger, made_in: int, void: EntriesCorrected | TurnReopened, seen: int, game: Game
) -> Iterator[tuple[str, str]]:
    """Whoever a correction takes an order from, or had heard of that order. A reopening is for everyone."""
    if isinstance(void, TurnReopened):
        gone, players = ledger.voided(void.last), set(game.state.players())
        dropped = [n for n in range(void.first + 1, void.last + 1) if n not in gone]
    else:
        dropped, players = void.dropped, set()
        for n in (*void.entries, *dropped):
            players |= {_author(ledger.entry(n)), *(_concerned_by(ledger, n, n, game) if n <= seen else ())}
    yield from ((player, void.tell()) for player in players - {REFEREE})
    if isinstance(void, EntriesCorrected):
        yield from _corrected(ledger, made_in, void)
    for entry in (ledger.entry(n) for n in dropped):
        if (author := _author(entry)) != REFEREE:
            order = entry_prose(entry, game.rules)
            told = _("Your order of entry {n} is dropped: “{order}”.", n=entry.n, order=order)
            if isinstance(void, TurnReopened):  # which were left is no public fact
                told += " " + _("If you had left it in advance, it waits for its turn again.")
            yield author, told


def _corrected(ledger: PublicLedger, made_in: int, void: EntriesCorrected) -> Iterator[tuple[str, str]]:
    """To each author, what became of their wrong order."""
    last = made_in + void.last - void.first + sum(void.replaced_by)
    redone = list(takewhile(lambda each: each.given_at, map(read_entry, ledger.published(made_in, last))))
    for entry in (each for each in map(ledger.entry, void.entries) if _author(each) != REFEREE):
        right = [each for each in redone if each.corrects == entry.n]
        yield _author(entry), correction_prose(entry, right, ledger.rules)


def _author(entry: Entry) -> str:
    return entry.absent or entry.actor


def _concerned_by(ledger: PublicLedger, first: int, last: int, game: Game) -> set[str]:
    """Who was told of these entries."""
    gone = ledger.voided(last)
    return {
        player
        for entry in map(read_entry, ledger.published(first - 1, last))
        for event in (() if entry.n in gone else entry.events)
        for player in set(_concerned(game.rules.event(event), game)) - {entry.actor}
    }


def _awaited(game: Game) -> set[Awaited]:
    return set(game.rules.awaited(game.state))


def _concerned(event: Event, game: Game) -> Iterator[str]:
    state = game.state
    if isinstance(event, CampaignEnded) or (isinstance(event, TurnStarted) and state.referee_ends_turns):
        yield from state.players()
    if isinstance(event, AgreementDenounced | ProposalDropped) and isinstance(state, AgreementState):
        agreement = None if event.secret else state.agreements.get(event.agreement)
        yield from agreement.terms.parties if agreement else ()
    yield from filter(event.is_news_to, state.players())
    for name in (view_of(game.rules_name).news.get(event.TYPE) or _CONCERNED.get(event.TYPE, "")).split():
        named = getattr(event, name)
        yield from [named] if isinstance(named, str) else getattr(named, "parties", named)
