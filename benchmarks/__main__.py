"""`python -m benchmarks [ENTRIES]`, where ENTRIES is the largest campaign's length."""

import compileall
import sys
import tempfile
from pathlib import Path

from benchmarks import hosting, odds, processes, reading
from benchmarks.history import history
from benchmarks.pages import pages
from benchmarks.peer import peer
from benchmarks.replay import replay


def main(entries: int) -> None:
    for package in ("ledger", "projections", "commands"):
        compileall.compile_dir(package, quiet=1)  # as an install does, and as the libraries have been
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
    reading.main()
    odds.main()


main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
