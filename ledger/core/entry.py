"""The public format: one line of JSON per entry, chained by SHA-256."""

import json
from datetime import UTC, datetime
from hashlib import sha256
from typing import Literal, NamedTuple, cast

from pydantic import ConfigDict, Field, ValidationError, with_config
from pydantic_core import from_json
from typing_extensions import TypedDict

from ledger.core.model import Json, Model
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


@with_config(ConfigDict(extra="forbid", strict=True))
class Roll(TypedDict):
    stream: str
    luck: str
    n: int
    sides: int
    value: int
    source: Literal["seed", "table"]


Swap = tuple[str, str]  # two streams, each of which takes the other's place


class Entry(Model):
    """A published line, read. Its order and events stay plain until a rule set reads them."""

    model_config = ConfigDict(strict=True)

    format: int | None = None
    n: int
    prev: str
    at: str
    turn: int
    actor: str
    absent: str | None = Field(None, alias="for")
    order: Json
    source: str | None = None
    repeats: int | None = None
    corrects: int | None = None
    given_at: str | None = None  # with either of those, when the order first came
    swapped: list[Swap] | None = None
    rolls: list[Roll]
    events: list[Json]


class Record(NamedTuple):
    """An entry as the private store keeps it."""

    n: int
    line: bytes
    private: bytes = b""


def table_dice(entry: Entry) -> list[int]:
    return [roll["value"] for roll in entry.rolls if roll["source"] == "table"]


def read_entry(line: bytes) -> Entry:
    try:
        entry: Entry = Entry.__pydantic_validator__.validate_json(line)
    except ValidationError:
        _check_format(*_claimed_format(line))
        raise Damaged(_("This line is not a ledger entry.")) from None
    _check_format(entry.format, entry.n)
    return entry


_USUAL_FIELDS = Entry.model_fields.keys() - {"format", "absent", "swapped"}


class _Skimmed:
    format = absent = source = repeats = corrects = given_at = swapped = None


def skim_entry(line: bytes) -> Entry:
    """The same in half the time, with types unchecked: for our own store, or a line checked elsewhere."""
    entry = _Skimmed()
    entry.__dict__ = fields = from_json(line)
    return cast(Entry, entry) if _USUAL_FIELDS.issuperset(fields) else read_entry(line)


def write_entry(
    n: int,
    prev: str,
    at: str,
    turn: int,
    actor: str,
    order: Json,
    rolls: list[Roll],
    events: list[Json],
    *,
    absent: str | None = None,
    source: str | None = None,
) -> bytes:
    fields = {
        "format": FORMAT if n == 1 else None,
        "n": n,
        "prev": prev,
        "at": at,
        "turn": turn,
        "actor": actor,
        "for": absent,
        "order": order,
        "source": source,
        "rolls": rolls,
        "events": events,
    }
    return compact({key: value for key, value in fields.items() if value is not None}).encode()


def line_of(entry: Entry) -> bytes:
    return compact(entry.model_dump(mode="json", by_alias=True, exclude_none=True)).encode()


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
