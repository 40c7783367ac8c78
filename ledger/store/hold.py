"""K4: why a campaign's clock waits for its referee. It is a setting, and no part of the history."""

from enum import Enum

from ledger.i18n import N_, _
from ledger.store.tables import Tables

_SETTING = "clock waits"


class Hold(Enum):
    RESTORED = N_("This campaign was restored from a backup: its clock and its news wait to be started.")
    MISSED = N_("The deadline has passed and the desk was not running: the clock waits to be started.")
    VOIDED = N_("After this change the clock would close the turn early, so it waits to be started.")

    def __str__(self) -> str:
        return _(self.value)


def hold_on(tables: Tables) -> tuple[Hold | None, str]:
    """With the deadline that it was set for."""
    name, _space, deadline = (tables.setting(_SETTING) or "").partition(" ")
    return Hold.__members__.get(name), deadline


def set_hold(tables: Tables, hold: Hold | None, deadline: str = "") -> None:
    if hold or hold_on(tables)[0]:  # a read-only folder refuses even to delete what it lacks
        tables.set(_SETTING, f"{hold.name} {deadline}" if hold else None)
