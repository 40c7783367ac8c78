"""The clock of a running site or desk."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import copy_context

from commands.service import Service
from ledger.errors import Refusal
from ledger.i18n import _

TICK_SECONDS = 20


@contextmanager
def ticking(service: Service) -> Iterator[None]:
    """Ticks at once, and then now and again. A trouble that lasts is told once."""
    stop = threading.Event()

    def run() -> None:
        told = None
        while not stop.is_set():
            try:
                refusal = service.tick().receipt.outcome.refusal
            except Refusal as trouble:
                refusal = trouble
            if refusal and str(refusal) != told:
                service.warn(_("The clock waits for the referee. {reason}", reason=refusal))
            told = refusal and str(refusal)
            stop.wait(TICK_SECONDS)

    thread = threading.Thread(target=copy_context().run, args=(run,), daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
