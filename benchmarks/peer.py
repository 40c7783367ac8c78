"""`verify` beside the `diplomacy` package, which runs in an environment of its own."""

import subprocess
import venv
from pathlib import Path

from benchmarks.timing import print_ratio

_PEER = "diplomacy==1.1.2"


def peer(seconds_per_order: float, scratch: Path) -> None:
    venv.create(scratch / "peer", with_pip=True)
    python = scratch / "peer" / "bin" / "python"
    subprocess.run([python, "-m", "pip", "install", _PEER], check=True, capture_output=True)
    script = Path(__file__).with_name("diplomacy_game.py")
    theirs = float(subprocess.run([python, "-I", script], check=True, capture_output=True).stdout)
    print_ratio(
        "verify against diplomacy's check, in ms per order", 1000 * seconds_per_order, 1000 * theirs, 1 / 3
    )
