"""The public format: one line of JSON per entry, chained by SHA-256."""

import json
from datetime import UTC, datetime
from hashlib import sha256
from typing import Literal, NamedTuple, TypedDict

import msgspec

from ledger.core.model import Json
from ledger.errors import Damaged
from ledger.i18n import _

FORMAT = 1
CORRECTED_FORMAT = 2  # given by each line that a correction writes
NO_HASH = "0" * 64

compact = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), allow_nan=False).encode


def digest(data: bytes) -> str:
    return sha256(data).hexdigest()


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


class Roll(TypedDict):
    stream: str
    luck: str
    n: int
    sides: int
    value: int
    source: Literal["seed", "table"]


Swap = tuple[str, str]  # two streams, each of which takes the other's place


class Entry(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """A published line, read. Its order and events stay plain until a rule set reads them."""

    format: int | None = None
    n: int
    prev: str
    at: str
    turn: int
    actor: str
    absent: str | None = msgspec.field(default=None, name="for")
    order: Json
    source: str | None = None
    repeats: int | None = None
    corrects: int | None = None
    given_at: str | None = None  # with either of those, when the order first came
    swapped: list[Swap] | None = None
    rolls: list[Roll]
    events: list[Json]

    def fields(self) -> Json:
        """As its line has them."""
        fields: Json = msgspec.to_builtins(self)
        return fields


class Record(NamedTuple):
    """An entry as the private store keeps it."""

    n: int
    line: bytes
    private: bytes = b""


def table_dice(entry: Entry) -> list[int]:
    return [roll["value"] for roll in entry.rolls if roll["source"] == "table"]


_decode = msgspec.json.Decoder(Entry).decode


def read_entry(line: bytes) -> Entry:
    try:
        entry = _decode(line)
    except (ValueError, RecursionError):
        _check_format(*_claimed_format(line))
        raise not_an_entry() from None
    if entry.format:
        _check_format(entry.format, entry.n)
    return entry


def not_an_entry() -> Damaged:
    return Damaged(_("This line is not a ledger entry."))


def line_of(entry: Entry) -> bytes:
    return compact(entry.fields()).encode()


def _claimed_format(line: bytes) -> tuple[object, object]:
    try:
        return (fields := json.loads(line)).get("format"), fields.get("n", 1)
    except (ValueError, AttributeError, RecursionError):
        return None, None


def _check_format(claimed: object, n: object) -> None:
    if isinstance(claimed, int) and claimed > (FORMAT if n == 1 else CORRECTED_FORMAT):
        raise Damaged(
            _(
                "This ledger is in format {format}, from a newer version: upgrade campaign-ledger.",
                format=claimed,
            )
        )
