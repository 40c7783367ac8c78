"""Checking an entry's rolls against its turn's dice."""

from ledger.core.dice import TurnDice, die_value
from ledger.core.entry import Roll
from ledger.errors import Refusal
from ledger.i18n import _


def check_counters(rolls: list[Roll], dice: TurnDice) -> None:
    counted: dict[str, int] = {}
    for roll in rolls:
        stream = roll["stream"]
        n = counted.get(stream, dice.rolled.get(stream, 0))
        if roll["n"] != n or roll["luck"] != dice.pinned_luck.get(stream, dice.luck):
            raise Refusal(_("One of its rolls is out of sequence, or uses the wrong luck."))
        counted[stream] = n + 1


def check_values(rolls: list[Roll], seed: bytes | None, *, table_allowed: bool) -> bool:
    """False if a roll must wait for its seed."""
    checked = True
    for roll in rolls:
        if not 1 <= roll["value"] <= roll["sides"]:
            raise Refusal(_("A D{sides} can't show {value}.", sides=roll["sides"], value=roll["value"]))
        if roll["source"] == "table":
            if not table_allowed:
                raise Refusal(_("It uses table dice, which this campaign doesn't allow."))
        elif seed is None:
            checked = False
        elif roll["value"] != die_value(seed, roll["stream"], roll["luck"], roll["n"], roll["sides"]):
            raise Refusal(_("One of its rolls is not what the turn's seed gives."))
    return checked
