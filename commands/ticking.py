"""The clock of a running site or desk, and its news."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import copy_context
from datetime import datetime, timedelta

from commands.console.receipts import how_to_start
from commands.discord.running import DesksBot
from commands.inbox.rounds import take_in_posts, tick_after_posts
from commands.news.courier import Courier
from commands.service import Service, Ticked
from ledger.core import entry
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.store.hold import Hold, set_hold

TICK_SECONDS = 20
NEWS_SECONDS = 3
CLOCK_WAITS = N_("The clock waits for the referee. {reason}")
_ASLEEP_AFTER = timedelta(minutes=10)


def start_clock(service: Service) -> Ticked:
    """The referee's own tick, which ends any wait."""
    if service.hold() is Hold.RESTORED:
        from commands.news.gathering import gather

        with suppress(Refusal):  # which the news will tell of
            gather(service)  # so that addresses from before the restore hear of what this tick does
    set_hold(service.ledger.store.private.for_play, None)
    take_in_posts(service, now_all=True)
    return tick_after_posts(service)


class RunningClock:
    """K4: a desk that was closed or asleep may have posts to take, so it asks before it closes a turn."""

    def __init__(self, service: Service, on_a_desk: bool) -> None:
        self._service, self._on_a_desk = service, on_a_desk
        self._last_tick: datetime | None = None
        with suppress(OSError):  # the first tick tells of it
            self._hold_if_missed()

    def tick(self) -> None:
        self._hold_if_missed()
        if not (hold := self._service.hold()):
            if refusal := tick_after_posts(self._service).receipt.outcome.refusal:
                raise refusal
        elif not self._on_a_desk:  # whose pages ask
            raise Refusal(how_to_start(hold))

    def _hold_if_missed(self) -> None:
        now = datetime.fromisoformat(entry.now())
        was_away = self._last_tick is None or now - self._last_tick >= _ASLEEP_AFTER
        if self._on_a_desk and was_away and self._service.is_closing():
            self._service.hold_clock(Hold.MISSED)
        self._last_tick = now


@contextmanager
def ticking(service: Service, *, on_a_desk: bool = False) -> Iterator[None]:
    """Each job runs at once, and then now and again. A trouble that lasts is told once."""
    stop, clock, courier = threading.Event(), RunningClock(service, on_a_desk), Courier(service)

    def send_news() -> None:
        if service.hold() is not Hold.RESTORED:
            courier.go_round()

    is_first = iter([True])

    def take_posts() -> None:
        take_in_posts(service, now_all=next(is_first, False))

    def repeat(job: Callable[[], None], seconds: float, warning: str) -> None:
        told = None
        while True:
            try:
                job()
                told = None
            except (Refusal, OSError) as trouble:
                if str(trouble) != told:
                    service.warn(_(warning, reason=trouble))
                told = str(trouble)
            if stop.wait(seconds):
                return

    def tick() -> None:
        if not bot.is_behind():
            clock.tick()

    bot = DesksBot(service)
    jobs = [
        (tick, TICK_SECONDS, CLOCK_WAITS),
        (take_posts, NEWS_SECONDS, N_("The inbox waits. {reason}")),
        (send_news, NEWS_SECONDS, N_("The news waits. {reason}")),
    ]
    if on_a_desk:
        jobs.append((bot.go_round, NEWS_SECONDS, "{reason}"))
    threads = [threading.Thread(target=copy_context().run, args=(repeat, *job), daemon=True) for job in jobs]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        for thread in threads:
            thread.join()
        bot.close()
