"""What is checked before any rule: a line's bytes, and its dice."""

import json
import re
from binascii import unhexlify
from collections.abc import Iterator
from typing import Any

from msgspec.json import encode

from ledger.core.dice import TurnDice, die_value
from ledger.core.entry import Entry, Roll, digest, not_an_entry
from ledger.core.own_dice import OwnDice
from ledger.errors import Refusal
from ledger.i18n import _

_THIRTY_TWO_BYTES = re.compile(rb'"([0-9a-f]{64})"')
_HEX_AS_ZEROS = bytes.maketrans(b"123456789abcdef", b"0" * 15)
_QUOTED_ZEROS = b'"' + b"0" * 64 + b'"'


def check_one_reading(entry: Entry, line: bytes) -> None:
    """Readers of JSON differ on which of two equal keys counts, so a line could tell two stories."""
    if encode(entry) != line:
        check_no_repeated_key(line)
        if json.loads(line)["rolls"] != entry.rolls:  # reading it has dropped a key that no roll has
            raise not_an_entry()


def check_no_repeated_key(text: bytes | str) -> None:
    json.loads(text, object_pairs_hook=_each_key_once)


def commitments_to_what_shows(line: bytes) -> Iterator[str]:
    """Every hash, salt and seed on a line has a seed's length, and so could be committed to as one."""
    shape, end = line.translate(_HEX_AS_ZEROS), 0  # several times quicker than the regular expression
    while (start := shape.find(_QUOTED_ZEROS, end) + 1) > 0:
        end = start + 64
        yield digest(unhexlify(line[start:end]))


def is_hash(value: str) -> bool:
    return bool(_THIRTY_TWO_BYTES.fullmatch(f'"{value}"'.encode()))


def _each_key_once(pairs: list[tuple[str, Any]]) -> None:
    if len(dict(pairs)) < len(pairs):
        raise Refusal(_("It gives the same key twice, and so can be read in two ways."))


def check_counters(rolls: list[Roll], dice: TurnDice, own: OwnDice | None = None) -> None:
    counted: dict[str, int] = {}
    for roll in rolls:
        stream = roll["stream"]
        n = rolled = counted.get(stream, dice.rolled.get(stream, 0))
        if own:
            n = own.place(stream, rolled) if own.stream_for(stream, dice) == stream else -1
        if roll["n"] != n or roll["luck"] != dice.pinned_luck.get(stream, dice.luck):
            raise Refusal(_("One of its rolls is out of sequence, or uses the wrong luck."))
        counted[stream] = max(n + 1, rolled)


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
