"""A server in a process of its own. Its processor time and memory are read as Linux gives them."""

import asyncio
import os
import re
import resource
import subprocess
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from benchmarks.timing import Arguments, campaign


@dataclass
class Server:
    """Its figures include the processes that it starts."""

    pid: int
    address: str  # with no slash at its end
    peak_megabytes: float = 0.0

    def seconds(self) -> float:
        """Of processor time so far."""
        ticks = os.sysconf("SC_CLK_TCK")
        return sum(own + (int(fields[13]) + int(fields[14])) / ticks for own, fields in self._statistics())

    def megabytes(self) -> float:
        return sum(int(fields[21]) for _own, fields in self._statistics()) * resource.getpagesize() / 10**6

    async def watch_memory(self) -> None:
        while True:
            self.peak_megabytes = max(self.peak_megabytes, self.megabytes())
            await asyncio.sleep(0.1)

    def _statistics(self) -> Iterator[tuple[float, list[str]]]:
        family = [str(self.pid)]
        for pid in family:
            with suppress(OSError):  # it has just ended
                own = time.clock_gettime(~int(pid) << 3 | 2)  # clock_getcpuclockid: finer than /proc's ticks
                yield own, Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
                for children in Path(f"/proc/{pid}/task").glob("*/children"):
                    with suppress(OSError):
                        family += children.read_text().split()


@contextmanager
def started(command: Arguments, *, logs_its_address: bool = False) -> Iterator[Server]:
    stderr = subprocess.STDOUT if logs_its_address else None
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=stderr, text=True) as process:
        try:
            assert process.stdout is not None
            addresses = (re.search(r"http://127[\w.:/-]+\w-*", line) for line in process.stdout)
            yield Server(process.pid, next(filter(None, addresses))[0])
        finally:
            process.terminate()


def site_of(folder: Path, *options: str) -> AbstractContextManager[Server]:
    return started(campaign(folder, "serve", "--port", "0", *options))


def desk_of(folder: Path) -> AbstractContextManager[Server]:
    return started(campaign(folder, "desk", "--no-browser"))
