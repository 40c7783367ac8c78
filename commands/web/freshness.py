"""Keeps a running site level with the ledger, whoever writes to it and whatever befalls `public.db`."""

import asyncio
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from sqlite3 import Connection
from typing import Any

from commands.console.output import warn
from ledger.campaign import Ledger
from ledger.errors import Refusal
from projections.database.public import public_path, refresh

_FileMark = tuple[int, int, int] | None

_RETRY_SECONDS = 5


class Freshness:
    def __init__(self, ledger: Ledger, datasette: Any) -> None:
        self._ledger = ledger
        self._datasette = datasette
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
            before = self._file
            try:
                await asyncio.to_thread(self._catch_up)
                self._complaint = ""
            except (Refusal, OSError) as error:  # the tables that there are beat an error page
                if str(error) != self._complaint:
                    warn(str(error))
                self._complaint, self._retry_at = str(error), time.monotonic() + _RETRY_SECONDS
            if self._file != before:
                self._reconnect()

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

    def _reconnect(self) -> None:
        """Datasette's threads each keep their connection for life, even to a file that was deleted.

        It has no public way to close them, and without one the site would show a deleted file for ever.
        """
        datasette, database = self._datasette, self._datasette.get_database()
        retired = datasette.executor, database._all_file_connections
        database._all_file_connections = []
        datasette.executor = ThreadPoolExecutor(datasette.setting("num_sql_threads"))
        threading.Thread(target=_close, args=retired, daemon=True).start()


def _close(threads: ThreadPoolExecutor, connections: list[Connection]) -> None:
    threads.shutdown()  # waits for the queries that are under way
    for connection in connections:
        connection.close()
