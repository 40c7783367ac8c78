"""K4: why a folder's clock waits for its referee. It is a small file, so the ledger is unchanged."""

from enum import Enum
from pathlib import Path

from ledger.i18n import N_, _

HOLD_FILE = "clock-waits.txt"


class Hold(Enum):
    RESTORED = N_("This campaign was restored from a backup: its clock and its news wait to be started.")
    MISSED = N_("The deadline has passed and the desk was not running: the clock waits to be started.")
    VOIDED = N_("After this void the clock would close the turn early, so it waits to be started.")

    def __str__(self) -> str:
        return _(self.value)


def hold_on(folder: Path | None) -> tuple[Hold | None, str]:
    """With the deadline that it was set for."""
    if folder is None:
        return None, ""
    try:
        text = (folder / HOLD_FILE).read_text(encoding="ascii", errors="replace")
    except FileNotFoundError:
        return None, ""
    name, _space, deadline = text.strip().partition(" ")
    return Hold.__members__.get(name, Hold.RESTORED), deadline


def set_hold(folder: Path, hold: Hold | None, deadline: str = "") -> None:
    if hold:
        (folder / HOLD_FILE).write_text(f"{hold.name} {deadline}", encoding="ascii")
    elif (folder / HOLD_FILE).exists():  # a read-only folder refuses even to unlink what it lacks
        (folder / HOLD_FILE).unlink(missing_ok=True)
