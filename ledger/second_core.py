"""Handing part of a long job to another process. It only saves time: if that fails, the caller does it."""

import atexit
import gc
import os
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

_Result = TypeVar("_Result")

WORTH_IT_FROM = 20_000  # entries; below that, starting a process costs more than it saves


def is_worth_it(entries: int) -> bool:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return entries >= WORTH_IT_FROM and cores > 1


def collect_less_often() -> None:
    """Replaying makes many short-lived objects and next to no cycles: collections only cost time."""
    gc.set_threshold(100_000, 50, 50)
    atexit.register(gc.freeze)  # nor is it worth searching a process that ends


@contextmanager
def without_numpy() -> Iterator[None]:
    """sqlite-utils imports numpy and pandas if it finds them, which adds a third to a command's time."""
    hidden = [name for name in ("numpy", "pandas") if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    yield
    for name in hidden:
        del sys.modules[name]


@contextmanager
def started(job: Callable[[], _Result]) -> Iterator[Callable[[], _Result | None]]:
    """Start a job that can be pickled. What is yielded waits for its result, which is None if it failed."""
    import subprocess

    # Not multiprocessing: a fork would share open databases, and a spawn would run the caller's script again.
    command = [sys.executable, "-P", "-m", __name__]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    try:
        process = subprocess.Popen(command, env=environment, **pipes)  # type: ignore[call-overload]
    except OSError:
        yield lambda: None
        return

    def result() -> _Result | None:
        answer = process.stdout.read()
        return None if process.wait() else pickle.loads(answer)

    with process:
        with suppress(OSError), process.stdin:
            pickle.dump(job, process.stdin)
        try:
            yield result
        finally:
            process.kill()


if __name__ == "__main__":
    collect_less_often()
    with without_numpy():
        job = pickle.loads(sys.stdin.buffer.read())
    pickle.dump(job(), sys.stdout.buffer)
