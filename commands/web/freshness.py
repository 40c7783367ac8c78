"""Keeps a running site level with the ledger, whoever writes to it and whatever befalls `public.db`."""

import asyncio
import time

from anyio import to_thread

from commands.service import Service
from ledger.errors import Refusal
from ledger.intake.invitations import Invitations
from ledger.sqlite_files import has_log
from projections.database.public import OutOfDate, public_path, tables_in_memory
from projections.site.live import LiveSite

_FileMark = tuple[int, int, int] | None

_RETRY_SECONDS = 5


class Freshness:
    def __init__(self, service: Service, live: LiveSite) -> None:
        self._service, self._ledger, self._live = service, service.ledger, live
        self._lock = asyncio.Lock()
        self._head: object = None  # the newest entry, and the referee's drawing
        self._file: _FileMark = None
        self._complaint = ""
        self._retry_at = 0.0  # a server that is down is slow to say so

    async def ensure(self) -> None:
        """When nothing has changed, this reads two settings, one entry and the file's date."""
        async with self._lock:
            if time.monotonic() < self._retry_at:
                return
            try:
                await to_thread.run_sync(self._catch_up)
                self._complaint = ""
            except (Refusal, OSError) as error:  # the tables that there are beat an error page
                if str(error) != self._complaint:
                    self._service.warn(str(error))
                self._complaint, self._retry_at = str(error), time.monotonic() + _RETRY_SECONDS
            self._live.site.may_be_behind = bool(self._complaint)

    def _catch_up(self) -> None:
        self._live.stated_address = Invitations(self._ledger).public_address() or ""
        head, tables = (self._ledger.head(), self._ledger.picture()), self._live.tables
        # A file with a log beside it can't even be read on a full disk.
        is_at_risk = not tables.in_memory and has_log(public_path(self._ledger))
        if (head, self._file_mark()) == (self._head, self._file) and not is_at_risk:
            return
        try:
            self._service.refresh()
            tables.in_memory = None
        except OutOfDate as refusal:
            self._service.warn(str(refusal))
            tables.in_memory = tables_in_memory(self._ledger)
        self._head, self._file = head, self._file_mark()

    def _file_mark(self) -> _FileMark:
        try:
            status = public_path(self._ledger).stat()
        except FileNotFoundError:
            return None
        return status.st_ino, status.st_size, status.st_mtime_ns
