"""`public.db` as Datasette gets it: no connection is kept, and its SQL runs apart from the pages."""

import asyncio
import pickle
import sqlite3
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from contextvars import ContextVar
from functools import partial
from typing import Any

from anyio import to_thread
from datasette.database import Database, QueryInterrupted, Results
from datasette.views.base import DatasetteError

from ledger.i18n import _
from projections.database.read_only import held_open
from projections.site import sql_process
from projections.site.live import PublicTables

QUERY_BYTES = 8_000  # Datasette checks SQL with patterns whose time grows as the square of its length
PAGE_ROWS = 1_000
WHOLE_ROWS = 100_000

WHOLE = ContextVar("whole", default=False)  # whether this request is refused sooner than cut
QUEUE_SECONDS = 10

_AT_ONCE = 2  # of as many campaigns


def limits_in_words() -> str:
    return _(
        "This query asks for too much. One may take {seconds} s and {memory} MB, "
        "and give {answer} MB in {rows} rows and {columns} columns. Narrow it, or try again in a moment.",
        seconds=sql_process.SECONDS,
        memory=sql_process.MEMORY_BYTES >> 20,
        answer=sql_process.ANSWER_BYTES >> 20,
        rows=WHOLE_ROWS,
        columns=sql_process.COLUMNS,
    )


class BoundedDatabase(Database):  # type: ignore[misc]
    def __init__(self, datasette: Any, tables: PublicTables) -> None:
        # Datasette shows `path` to visitors, so it holds none of the referee's folders.
        super().__init__(datasette, tables.file.name)
        self._tables = tables
        self._queue = ThreadPoolExecutor(1, "sql-queue")  # so that one campaign never takes every process
        datasette.max_returned_rows = WHOLE_ROWS  # what `_size=max` means. `execute` holds pages to less

    @property
    def size(self) -> int:
        return len(self._tables.in_memory) if self._tables.in_memory else self._tables.file.stat().st_size

    @property
    def mtime_ns(self) -> int:
        return 0 if self._tables.in_memory else self._tables.file.stat().st_mtime_ns

    def connect(self, write: bool = False) -> sqlite3.Connection:
        return self._tables.connect()

    async def execute_fn(self, fn: Callable[[sqlite3.Connection], Any]) -> Any:
        """Run a function on a connection of its own. Datasette's would keep the connection."""

        def run() -> Any:
            with closing(self.connect()) as connection:
                return fn(connection)

        return await to_thread.run_sync(run)

    async def execute(
        self,
        sql: str,
        params: Any = None,
        truncate: bool = False,
        custom_time_limit: int | None = None,
        page_size: int | None = None,
        log_sql_errors: bool = True,
    ) -> Any:
        """Run any SQL of Datasette's within the limits, since even a filter may hold a visitor's."""
        seconds = min(sql_process.SECONDS, (custom_time_limit or self.ds.setting("sql_time_limit_ms")) / 1000)
        whole = truncate and WHOLE.get()
        most = WHOLE_ROWS if whole else PAGE_ROWS if truncate else 0
        if (page_size or 0) > most:
            raise DatasetteError(_("A page has at most {count} rows.", count=most), status=400)
        page_size = page_size or self.ds.setting("default_page_size")
        most += not whole and most == page_size  # a page looks one row ahead
        values = dict(params) if isinstance(params, Mapping) else list(params or ())
        question = sql, values, seconds, most + 1 if most else None
        ask = partial(self._ask, question, time.monotonic())
        found = await asyncio.wrap_future(self._queue.submit(lambda: _THREADS.submit(ask).result()))
        if not isinstance(found, str) and not (whole and len(found[1]) > most):
            columns, rows = found
            return _results(columns, rows, most)
        is_sqls_fault = isinstance(found, str) and found not in (sql_process.TOO_LONG, sql_process.TOO_LARGE)
        fault = found if is_sqls_fault else limits_in_words()
        if whole:  # of any other error, Datasette makes an empty CSV
            raise DatasetteError(fault, status=400)
        if found == sql_process.TOO_LONG:
            raise QueryInterrupted(sqlite3.OperationalError(found), sql, params)
        raise sqlite3.OperationalError(fault)

    def _ask(self, question: tuple[object, ...], asked_at: float) -> Any:
        if time.monotonic() - asked_at > QUEUE_SECONDS:
            return sql_process.TOO_LONG
        if image := self._tables.in_memory:
            return _PROCESS.ask((image, *question))
        try:
            with held_open(self._tables.file) as address:
                return _PROCESS.ask((address, *question))
        except sqlite3.Error as fault:
            return str(fault)


def _results(columns: list[str], rows: list[tuple[Any, ...]], most: int) -> Any:
    """Datasette wants `sqlite3.Row`, which takes its names from a cursor."""
    quoted = ", ".join('NULL AS "{}"'.format(name.replace('"', '""')) for name in columns)
    with closing(sqlite3.connect(":memory:")) as db:
        cursor = db.execute(quoted and f"SELECT {quoted}")
        named = [sqlite3.Row(cursor, row) for row in rows[: most or None]]
        return Results(named, len(named) < len(rows), cursor.description or ())


class _Process(threading.local):
    """Each thread's SQL process, started when it is needed. It ends by itself when the site does."""

    running: Any = None

    def ask(self, question: object) -> Any:
        if self.running is None or self.running.poll() is not None:
            self.running = subprocess.Popen(
                [sys.executable, "-I", "-S", sql_process.__file__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            pickle.dump(question, self.running.stdin)
            self.running.stdin.flush()
            return pickle.load(self.running.stdout)
        self.running.communicate()  # its watchdog ended it
        return sql_process.TOO_LONG


_THREADS = ThreadPoolExecutor(_AT_ONCE, "public-sql")
_PROCESS = _Process()
