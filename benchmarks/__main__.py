"""`python -m benchmarks [ENTRIES]` runs them all, where ENTRIES is the largest campaign's length.

These run alone:

    host [CAMPAIGNS]
    war [FOLDER]        on a copy of that campaign, in place of the generated one
    doors [WORD…]       of these doors, campaigns or folders; with `processor`, in processor time
"""

import compileall
import sys
import tempfile
from pathlib import Path

from benchmarks import club, hosting, odds, processes, reading, war
from benchmarks.doors import table
from benchmarks.generators import long_war
from benchmarks.history import history
from benchmarks.pages import pages
from benchmarks.peer import peer
from benchmarks.replay import replay
from benchmarks.subject import copied


def everything(scratch: Path, entries: int = 100_000) -> None:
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
        main(scratch, ["war"])
        table.main(scratch)
    reading.main()
    odds.main()


def main(scratch: Path, arguments: list[str]) -> None:
    match arguments:
        case ["host", *count]:
            club.main(scratch, *map(int, count))
        case ["war", folder]:
            war.main(copied(Path(folder), scratch / "war"))
        case ["war"]:
            long_war.write(scratch / "war")
            war.main(scratch / "war")
        case ["doors", *words]:
            table.main(scratch, words)
        case _ if all(map(str.isdigit, arguments)):
            everything(scratch, *map(int, arguments))
        case _:
            raise SystemExit(__doc__)


for package in ("ledger", "projections", "commands"):
    compileall.compile_dir(package, quiet=1)  # as an install does, and as the libraries have been
with tempfile.TemporaryDirectory() as temporary:
    main(Path(temporary), sys.argv[1:])
