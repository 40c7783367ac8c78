"""What has happened since a player last looked, as they may hear it."""

from collections.abc import Container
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
from projections.news import told_of
from projections.site.story import ROUTINE
from projections.view import view_of

_MOST_ENTRIES = 100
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


def news_for(ledger: Ledger, view: PlayerView, since: int, given: Container[int]) -> News:
    """Without `since`, it begins at their last order. The entries `given` have their receipt instead."""
    actor, newest = view.seat.actor, view.situation.seen.n
    first = max(since, newest - _MOST_ENTRIES, 1)
    records = list(ledger.store.records(first, newest))
    # The end opens the seals of voided entries, however old.
    voided = ledger.voided(newest) if view.known.state.ended else voided_by(record.line for record in records)
    routine = {*ROUTINE, *view_of(view.known.rules_name).routine, LuckAdded.TYPE}
    routine -= {SecretSealed.TYPE, TurnStarted.TYPE}
    shared = {seal.digest for seal in view.known.state.seals.select() if seal.preimage}
    news = News(actor, since or first, is_cut=first > max(since, 1))
    for record in records:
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
        lines = told_to(actor, record, ledger.rules, routine, shared, voided)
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
    return news
