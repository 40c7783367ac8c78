"""What is checked on a line's bytes, before any rule."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ledger.core.entry import Entry, digest
from ledger.errors import Refusal
from ledger.i18n import _

_THIRTY_TWO_BYTES = re.compile(rb'"([0-9a-f]{64})"')


def check_one_reading(entry: Entry, line: bytes) -> None:
    """Readers of JSON differ on which of two equal keys counts, so a line could tell two stories."""
    if entry.__pydantic_serializer__.to_json(entry, by_alias=True, exclude_none=True) != line:
        check_no_repeated_key(line)


def check_no_repeated_key(text: bytes | str) -> None:
    json.loads(text, object_pairs_hook=_each_key_once)


def commitments_to_what_shows(line: bytes) -> Iterator[str]:
    """Every hash, salt and seed on a line has a seed's length, and so could be committed to as one."""
    return (digest(bytes.fromhex(value.decode())) for value in set(_THIRTY_TWO_BYTES.findall(line)))


def is_hash(value: str) -> bool:
    return bool(_THIRTY_TWO_BYTES.fullmatch(f'"{value}"'.encode()))


def _each_key_once(pairs: list[tuple[str, Any]]) -> None:
    if len(dict(pairs)) < len(pairs):
        raise Refusal(_("It gives the same key twice, and so can be read in two ways."))
