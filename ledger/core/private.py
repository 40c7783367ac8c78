"""The part of an entry that is stored with it and never published."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from ledger.core.entry import compact, digest
from ledger.core.state import Submission


class Private(NamedTuple):
    preimages: dict[str, bytes]  # seeds by commitment, and salted contents by seal
    submission: Submission | None = None  # on the last entry of a file


NOTHING = Private({})


def write_private(preimages: Sequence[bytes], submission: Submission | None = None) -> bytes:
    if not preimages and submission is None:
        return b""
    file = submission._asdict() if submission else None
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
        raise ValueError("a file that was taken has entries")
    return Private(
        preimages,
        Submission(
            str(file["fingerprint"]), int(file["orders"]), spans, int(file["turn"]), bool(file["whole"])
        ),
    )
