"""What is new, and any reminder, goes to wait in the outbox. Time arrives as input."""

from datetime import datetime, timedelta
from functools import cache, partial

from commands.news import letters
from commands.news.outbox import NEWS, REMINDER, Address, Outbox
from commands.service import Service
from ledger.core import entry, times
from ledger.core.engine import Game
from ledger.core.state import Automatic, Awaited, GameState
from ledger.i18n import speaking
from ledger.names import REFEREE
from projections.news import News, news_between

REMINDER_HOURS = (2, 24)


def gather(service: Service, now: datetime | None = None) -> None:
    """Gatherings may repeat and overlap: each message is queued once."""
    ledger, outbox = service.ledger, Outbox(service.ledger)
    if not (addresses := outbox.addresses()):
        return
    with speaking(ledger.opened.language):
        game = ledger.public_game()  # after the addresses, so that none has seen further
        reminder = _reminder(game.state, now or datetime.fromisoformat(entry.now()))
        news_since = cache(partial(news_between, ledger.public, newest=game.n))
        for address in addresses:
            if ledger.head(address.seen) != (address.seen, address.head):  # a backup was restored
                outbox.put(address, NEWS, [], seen=game.n, head=game.head)
            elif address.seen < game.n:
                address = _tell(service, outbox, address, news_since(address.seen), reminder)
            _remind(service, outbox, address, game, reminder)


def _tell(service: Service, outbox: Outbox, address: Address, news: News, reminder: str | None) -> Address:
    """News that lists what he owes stands for the reminder."""
    game = news.game
    reminded = reminder if address.actor and news.awaited_from(address.actor) else address.reminded
    texts = letters.news(service, address, news) if address.actor else letters.reports(service, address, news)
    outbox.put(address, NEWS, texts, seen=game.n, head=game.head, reminded=reminded)
    return address._replace(reminded=reminded)


def _remind(service: Service, outbox: Outbox, address: Address, game: Game, reminder: str | None) -> None:
    due = _due(game, address.actor) if reminder and address.actor != REFEREE else []  # his part comes after
    if address.waiting and (not due or address.reminded != reminder):
        outbox.drop(address, REMINDER)
    if due and address.reminded != reminder:
        outbox.put(address, REMINDER, letters.reminder(service, address, game, due), reminded=reminder)


def _reminder(state: GameState, now: datetime) -> str | None:
    """A name for the reminder whose time it is."""
    if state.deadline is None or state.paused_in is not None:
        return None
    left = times.instant(state.deadline, state.schedule.zone if state.schedule else None) - now
    near = (hours for hours in REMINDER_HOURS if timedelta() < left <= timedelta(hours=hours))
    return next((f"{hours} hours before {state.deadline}" for hours in near), None)


def _due(game: Game, actor: str | None) -> list[Awaited]:
    return [
        owed
        for owed in game.rules.awaited(game.state)
        if owed.actor == actor and owed.turn in (None, game.state.turn) and not isinstance(owed, Automatic)
    ]
