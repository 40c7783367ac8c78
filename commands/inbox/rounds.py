"""What the clock's rounds do for the inbox. A campaign that doesn't use it imports no more than this."""

from datetime import datetime

from commands.inbox import has_posts, has_threads
from commands.service import Service, Ticked
from ledger.core import entry, times


def take_in_posts(service: Service, *, now_all: bool = False) -> datetime | None:
    """Fetch the feeds that are due, read what came, and tell of it. Returns when one is next due."""
    next_at = None
    if has_threads(service.ledger):
        from commands.forum.following import Forum

        (forum := Forum(service)).fetch(now_all=now_all)
        next_at = min((thread.next_at for thread in forum.threads.all()), default=None)
    if has_posts(service.ledger):
        from commands.inbox.inbox import Inbox
        from commands.inbox.telling import tell_of_posts

        Inbox(service).catch_up()
        tell_of_posts(service)
    return next_at


def tick_after_posts(service: Service) -> Ticked:
    """K5: before the clock takes a step, each thread is asked once for what was written until then."""
    ledger = service.ledger
    moment = _step_due(service) if has_threads(ledger) or has_posts(ledger) else None
    if moment and has_threads(ledger):
        from commands.forum.following import Forum

        Forum(service).fetch(unless_since=moment)
    if moment:
        from commands.inbox.inbox import Inbox

        Inbox(service).catch_up(wait=False)  # since mere story holds nothing up
    ticked = service.tick()
    if has_posts(ledger):
        from commands.inbox.telling import tell_of_posts

        tell_of_posts(service)
    return ticked


def _step_due(service: Service) -> datetime | None:
    timetable, now = (
        service.ledger.timetable(service.ledger.shared_game(private=False)),
        times.instant(entry.now()),
    )
    if timetable.early_step():
        return timetable.time_of(timetable.game.n)
    moments = (timetable.game.state.closes_at, *(step.at for step in timetable.steps))
    return max((moment for moment in moments if moment and moment <= now), default=None)
