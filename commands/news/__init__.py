"""News for players and for the common channel. Orders never wait for it: another process sends it."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import subprocess

    from ledger.campaign import Ledger


def has_news(ledger: "Ledger") -> bool:
    """Whether any address gets the news."""
    sql = "SELECT 1 FROM campaign_addresses WHERE campaign = :campaign LIMIT 1"
    return bool(ledger.store.private.for_play.read(sql))


def start_sender(folder: Path, *options: str) -> "subprocess.Popen[bytes]":
    """Start the process that sends. It holds none of its caller's streams, so that no shell waits for it."""
    import subprocess

    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, str(folder.resolve()), *options],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
