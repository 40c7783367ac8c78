"""Keeps a running site level with the ledger, whoever writes to it and whatever befalls `public.db`."""

import asyncio
import time
from typing import Any

from commands.console.output import warn
from ledger.campaign import Ledger
from ledger.errors import Refusal
from projections.database.public import public_path, refresh

_FileMark = tuple[int, int, int] | None

_RETRY_SECONDS = 5


class Freshness:
    def __init__(self, ledger: Ledger, datasette: Any = None) -> None:
        """`datasette` is not needed: the site keeps no connection to a file that may be replaced."""
        self._ledger = ledger
        self._lock = asyncio.Lock()
        self._head: tuple[int, str] | None = None
        self._file: _FileMark = None
        self._complaint = ""
        self._retry_at = 0.0  # a server that is down is slow to say so

    async def ensure(self) -> None:
        """When nothing has changed, this reads one entry and the file's date."""
        async with self._lock:
            if time.monotonic() < self._retry_at:
                return
            try:
                await asyncio.to_thread(self._catch_up)
                self._complaint = ""
            except (Refusal, OSError) as error:  # the tables that there are beat an error page
                if str(error) != self._complaint:
                    warn(str(error))
                self._complaint, self._retry_at = str(error), time.monotonic() + _RETRY_SECONDS

    def _catch_up(self) -> None:
        head = self._ledger.head()
        if (head, self._file_mark()) != (self._head, self._file):
            refresh(self._ledger)
            self._head, self._file = head, self._file_mark()

    def _file_mark(self) -> _FileMark:
        try:
            status = public_path(self._ledger).stat()
        except FileNotFoundError:
            return None
        return status.st_ino, status.st_size, status.st_mtime_ns
