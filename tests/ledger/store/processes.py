"""Running `campaign` in real processes, which can be killed, starved of disk or stripped of rights."""

import ctypes
import multiprocessing
import os
import resource
import signal
import sqlite3
import traceback
from itertools import count
from typing import NamedTuple

from click.testing import CliRunner

from commands.main import campaign

# Forked from one interpreter that has done the imports, so that hundreds of runs stay quick.
_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(
    [
        "pytest",
        "commands.cli.submit",
        "ledger.store.backup",
        "ledger.rules.nations.game",
        "projections.nations.projector",
        "projections.database.public",
        "ledger.store.postgres",
    ]
)
_HUNG_SECONDS = 300
KILLED = -signal.SIGKILL


class Result(NamedTuple):
    status: int
    stdout: str = ""
    stderr: str = ""


class Process:
    """One command, repeated `times`. `before` is a function of this module, then its arguments."""

    def __init__(self, folder, *arguments, before=(), times=1):
        self._results, sender = _CONTEXT.Pipe(duplex=False)
        arguments = ["-C", str(folder), *map(str, arguments)]
        self._process = _CONTEXT.Process(
            target=_child, args=(sender, dict(os.environ), arguments, before, times), daemon=True
        )
        self._process.start()
        sender.close()

    def is_running(self):
        return not self._results.poll(0.01)

    def results(self):
        assert self._results.poll(_HUNG_SECONDS), "the command hangs"
        try:
            results = self._results.recv()
        except EOFError:
            results = None
        self._process.join()
        self._results.close()
        assert not isinstance(results, str), results
        return results or [Result(self._process.exitcode)]

    def result(self):
        (result,) = self.results()
        return result


def run(folder, *arguments, status=0, before=()):
    result = Process(folder, *arguments, before=before).result()
    assert result.status == status, result
    return result


def together(number):
    """A `before` with which that many processes start at the same moment."""
    return _wait, _CONTEXT.Barrier(number)


def _wait(barrier):
    barrier.wait(_HUNG_SECONDS)


def without_locks(barrier):
    """As on a system that can't lock a folder: only the store's own check is left."""
    from contextlib import nullcontext

    from ledger.store import Store

    Store.exclusive = lambda store: nullcontext()
    _wait(barrier)


def killed_at_statement(number):
    """SIGKILL just before the process's nth statement on a database. Rows of one table count as three."""
    statements, recent = count(1), []

    def step(sql):
        kind = str(sql)[:30]
        recent.append(kind)
        if recent[-4:] != [kind] * 4 and next(statements) == number:
            os.kill(os.getpid(), signal.SIGKILL)

    connect = sqlite3.connect

    def traced(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_trace_callback(
            lambda sql: sql.startswith(("INSERT", "COMMIT", "DELETE", "PRAGMA wal_")) and step(sql)
        )
        return connection

    sqlite3.connect = traced
    if "CAMPAIGN_TEST_POSTGRES" in os.environ:
        import psycopg

        execute = psycopg.Cursor.execute

        def executed(cursor, query, *arguments, **options):
            done = execute(cursor, query, *arguments, **options)
            if "INSERT" in str(query):
                step(query)
            return done

        psycopg.Cursor.execute = executed


def killed_before_public_tables():
    import projections.database.public

    projections.database.public.refresh = lambda *arguments, **options: os.kill(os.getpid(), signal.SIGKILL)


def disk_full_at(size):
    """No file may be written past this size."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def bound_by_permissions():
    """Root gives up its capabilities, after which a read-only file is read-only to it too."""
    if os.geteuid() == 0:
        version_3_for_this_process = (ctypes.c_uint32 * 2)(0x20080522, 0)
        assert ctypes.CDLL(None).capset(version_3_for_this_process, (ctypes.c_uint32 * 6)()) == 0


def _child(sender, environment, arguments, before, times):
    os.environ.clear()
    os.environ.update(environment)
    try:
        if before:
            before[0](*before[1:])
        runs = [CliRunner().invoke(campaign, arguments, catch_exceptions=False) for _ in range(times)]
        sender.send([Result(run.exit_code, run.stdout, run.stderr) for run in runs])
    except Exception:
        sender.send(traceback.format_exc())
