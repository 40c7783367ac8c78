"""Long jobs run in another process, at a low priority: in the host's own they would slow every campaign."""

import os
import sqlite3
import sys
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TypeVar

from commands.service import Service
from ledger.campaign import Ledger
from ledger.core.engine import Game
from ledger.errors import Refusal
from ledger.i18n import _, language, speaking
from ledger.i18n.terminal import writing_pages
from ledger.second_core import started
from projections.database.catching_up import checkpoint, connect
from projections.database.public import public_path, refresh

_Result = TypeVar("_Result")

LONG_FROM = 200  # entries that the public tables lack
_PLACES = threading.Semaphore(2)


@dataclass
class HostedService(Service):
    _one_job: threading.Lock = field(default_factory=threading.Lock, init=False)  # others get a place too

    def apart(self, job: Callable[[Ledger], _Result]) -> _Result:
        assert self.ledger.folder
        with self._one_job:
            return apart(partial(_on_ledger, self.ledger.folder, job))

    def refresh(self, *, rebuild: bool = False) -> Game | None:
        if rebuild or self._entries_behind() >= LONG_FROM:
            with suppress(Refusal):  # it comes again below, as the kind of refusal that it is
                self.apart(partial(build_tables, rebuild=rebuild))
                rebuild = False
        return super().refresh(rebuild=rebuild)

    def _entries_behind(self) -> int:
        newest, path = self.ledger.head()[0], public_path(self.ledger)
        with suppress(sqlite3.Error, UnicodeDecodeError, OSError), closing(connect(path, to_read=True)) as db:
            return max(newest - checkpoint(db, self.ledger), 0)
        return newest


def build_tables(ledger: Ledger, *, rebuild: bool = False) -> None:
    refresh(ledger, rebuild=rebuild)
    ledger.game()  # which leaves a snapshot for the next order


def apart(job: Callable[[], _Result]) -> _Result:
    """The job and its result must be such as can be pickled."""
    with _PLACES, started(partial(_outcome, language(), job)) as wait:
        outcome = wait()
    if not isinstance(outcome, tuple):
        raise Refusal(outcome or _("The host couldn't finish this. Try again, or tell its keeper."))
    return outcome[0]


def _outcome(code: str, job: Callable[[], _Result]) -> tuple[_Result] | str:
    if sys.platform != "win32":
        os.nice(5)
    with speaking(code), writing_pages():
        try:
            return (job(),)
        except Refusal as refusal:
            return str(refusal)


def _on_ledger(folder: Path, job: Callable[[Ledger], _Result]) -> _Result:
    with closing(Ledger.open(folder)) as ledger:
        return job(ledger)
