"""The sender: `python -m commands.news FOLDER [gather] [patient]`."""

import os
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

_WAIT_SECONDS = 900  # for the sender before, which may have many messages for a slow service


def main(folder: Path, options: list[str]) -> None:
    # One sender at a time on this host. SQLite's lock works on every system, and a killed holder lets go.
    with closing(sqlite3.connect(folder / "notify.lock", timeout=_WAIT_SECONDS)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        from commands.host.restricting import restrict_if_hosted
        from commands.news.delivery import deliver
        from commands.news.gathering import gather
        from commands.news.outbox import Outbox
        from commands.news.recipients import sort_out
        from commands.service import Service
        from ledger.campaign import Ledger

        restrict_if_hosted(folder)
        with closing(Ledger.open(folder)) as ledger:
            if "gather" in options:
                gather(Service(ledger))
            outbox = Outbox(ledger)
            if any(address.waiting for address in outbox.addresses()):
                sort_out(outbox)
                deliver(outbox, patient="patient" in options)


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]), sys.argv[2:])
    finally:
        os._exit(0)  # Python would wait for the thread of a service that hangs
