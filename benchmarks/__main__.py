"""`python -m benchmarks [ENTRIES]`, where ENTRIES is the largest campaign's length.

`python -m benchmarks host [CAMPAIGNS]` prints the host's rows alone.
"""

import compileall
import sys
import tempfile
from pathlib import Path

from benchmarks import club, hosting, odds, processes, reading
from benchmarks.history import history
from benchmarks.pages import pages
from benchmarks.peer import peer
from benchmarks.replay import replay


def main(entries: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        small, medium, large = (processes.build(scratch, size) for size in (100, entries // 10, entries))
        costs = processes.long_commands(medium, large)
        processes.short_commands(small, large)
        pages(medium, large)
        processes.peak_memory(large, costs)
        history(large)
        replay(medium, scratch)
        peer(costs["verify"].seconds / large.entries, scratch)
        hosting.main(scratch)
        if sys.platform == "linux":
            club.main(scratch)
    reading.main()
    odds.main()


for package in ("ledger", "projections", "commands"):
    compileall.compile_dir(package, quiet=1)  # as an install does, and as the libraries have been
if sys.argv[1:2] == ["host"]:
    with tempfile.TemporaryDirectory() as folder:
        club.main(Path(folder), *map(int, sys.argv[2:]))
else:
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
