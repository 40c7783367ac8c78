"""News for players and for the common channel. Orders never wait for it: another process sends it."""

import subprocess
import sys
from pathlib import Path

NEWS_FILE = "notify.db"


def has_news(folder: Path | None) -> bool:
    """Whether the referee ever gave an address."""
    return folder is not None and (folder / NEWS_FILE).exists()


def start_sender(folder: Path, *options: str) -> "subprocess.Popen[bytes]":
    """It outlives its caller, and holds none of its streams, so that no shell waits for it."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, str(folder.resolve()), *options],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
