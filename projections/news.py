"""What is new for each player between two entries. From published entries alone, so it holds no secret."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from ledger.core.engine import Game
from ledger.core.entry import read_entry
from ledger.core.history import advance, void_in
from ledger.core.model import Event
from ledger.core.state import Awaited, CampaignEnded, TurnStarted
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

    def awaited_from(self, actor: str) -> list[Awaited]:
        """All that he owes, if any of it is new."""
        owed = [each for each in self.game.rules.awaited(self.game.state) if each.actor == actor]
        return owed if self.asked.intersection(owed) else []


def news_between(ledger: PublicLedger, seen: int, newest: int) -> News:
    news = News(ledger.public_game(seen))
    voided = ledger.voided(newest)
    before = _awaited(news.game)
    for line in ledger.published(seen, newest):
        entry, events = read_entry(line), list[Event]()
        if void := void_in(line):
            news.game = ledger.public_game(entry.n)
            if void.first <= seen:
                for actor in {owed.actor for owed in before ^ _awaited(news.game)}:
                    news.told[actor].append(void.tell())
        else:
            advance(news.game, entry, line, {}, voided=entry.n in voided, watch=events.append)
        for event in events:
            if isinstance(event, TurnStarted | CampaignEnded) and entry.turn not in news.ended_turns:
                news.ended_turns.append(entry.turn)
            for player in set(_concerned(event, news.game)) - {entry.actor}:
                news.told[player].append(event.tell())
        after = _awaited(news.game)
        news.asked |= after - before
        before = after
    return news


def _awaited(game: Game) -> set[Awaited]:
    return set(game.rules.awaited(game.state))


def _concerned(event: Event, game: Game) -> Iterator[str]:
    state = game.state
    if isinstance(event, CampaignEnded) or (isinstance(event, TurnStarted) and state.referee_ends_turns):
        yield from state.players()
    for name in (view_of(game.rules_name).news.get(event.TYPE) or _CONCERNED.get(event.TYPE, "")).split():
        named = getattr(event, name)
        yield from [named] if isinstance(named, str) else getattr(named, "parties", named)
