"""The clock of a running site or desk, and its news."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import copy_context

from commands.news.courier import Courier
from commands.service import Service
from ledger.errors import Refusal
from ledger.i18n import N_, _

TICK_SECONDS = 20
NEWS_SECONDS = 3


@contextmanager
def ticking(service: Service) -> Iterator[None]:
    """Each job runs at once, and then now and again. A trouble that lasts is told once."""
    stop = threading.Event()

    def tick() -> None:
        if refusal := service.tick().receipt.outcome.refusal:
            raise refusal

    def repeat(job: Callable[[], None], seconds: float, warning: str) -> None:
        told = None
        while not stop.is_set():
            try:
                job()
                told = None
            except (Refusal, OSError) as trouble:
                if str(trouble) != told:
                    service.warn(_(warning, reason=trouble))
                told = str(trouble)
            stop.wait(seconds)

    jobs = [
        (tick, TICK_SECONDS, N_("The clock waits for the referee. {reason}")),
        (Courier(service).go_round, NEWS_SECONDS, N_("The news waits. {reason}")),
    ]
    threads = [threading.Thread(target=copy_context().run, args=(repeat, *job), daemon=True) for job in jobs]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        for thread in threads:
            thread.join()
