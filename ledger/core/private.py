"""The part of an entry that is stored with it and never published."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from ledger.core.entry import compact, digest

Spans = list[tuple[int, int]]  # runs of entries, each by its first and its last


class Keys(NamedTuple):
    """How to know a message again, and what it became. Private: it is derived from sealed orders too."""

    fingerprint: str  # of its first `orders` orders
    orders: int
    entries: Spans
    turn: int
    whole: bool  # False if a refusal stopped it after dice were seen
    token: str | None = None
    words: str | None = None  # the digest of the post that it was read from


class Private(NamedTuple):
    preimages: dict[str, bytes]  # seeds by commitment, and salted contents by seal
    keys: Keys | None = None  # on the last entry of a message


NOTHING = Private({})


def numbers_in(spans: Spans) -> list[int]:
    return [n for first, last in spans for n in range(first, last + 1)]


def write_private(preimages: Sequence[bytes], keys: Keys | None = None) -> bytes:
    if not preimages and keys is None:
        return b""
    file = keys._asdict() if keys else None
    return compact({"preimages": [preimage.hex() for preimage in preimages], "file": file}).encode()


def read_private(stored: bytes) -> Private:
    if not stored:
        return NOTHING
    fields = json.loads(stored)
    preimages = {digest(preimage): preimage for preimage in map(bytes.fromhex, fields["preimages"])}
    if not (file := fields["file"]):
        return Private(preimages)
    spans = [(int(first), int(last)) for first, last in file["entries"]]
    if not spans:
        raise ValueError("a message that was taken has entries")
    keys = Keys(str(file["fingerprint"]), int(file["orders"]), spans, int(file["turn"]), bool(file["whole"]))
    return Private(preimages, keys._replace(token=file.get("token"), words=file.get("words")))
