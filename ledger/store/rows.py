"""How an entry is laid out in one of eventsourcing's rows, whichever database holds it."""

import re
from collections.abc import Iterator, Sequence
from secrets import token_hex
from typing import Any
from zlib import crc32

from eventsourcing.persistence import StoredEvent

from ledger.core.entry import Record
from ledger.core.history import damaged
from ledger.errors import Damaged
from ledger.i18n import _

LAYOUT = 1
PAGE = 2_000

# The chain can't vouch for the newest line, so each has a checksum. Secrets have their seals.
_TOPIC = f"entry/{LAYOUT} %08x"


class Rows(Sequence[StoredEvent]):
    """The rows of one write, made as they are needed, since a file may hold 100,000 orders."""

    def __init__(self, stream: str, records: Sequence[Record]) -> None:
        self._stream, self._records = stream, records
        # Two writers can give the same order in the same second: only this tells their rows apart.
        self._mark = f" {token_hex(8)}"

    def __len__(self) -> int:
        return len(self._records)

    def __getitem__(self, index: Any) -> Any:
        found = self._records[index]
        return list(map(self._row, found)) if isinstance(index, slice) else self._row(found)

    def _row(self, record: Record) -> StoredEvent:
        n, line, private = record
        topic = _TOPIC % crc32(line) + (self._mark if record is self._records[-1] else "")
        return StoredEvent(self._stream, n, topic, line + b"\n" + private)


def pages(rows: Sequence[StoredEvent]) -> Iterator[Sequence[StoredEvent]]:
    return (rows[start : start + PAGE] for start in range(0, len(rows), PAGE))


def record_of(row: StoredEvent) -> Record:
    if isinstance(row.state, bytes) and isinstance(row.topic, str):
        line, _separator, private = row.state.partition(b"\n")
        if row.topic.startswith(_TOPIC % crc32(line)):
            return Record(row.originator_version, line, private)
    if (claimed := re.match(r"entry/(\d{1,9})\b", str(row.topic))) and int(claimed[1]) > LAYOUT:
        raise newer_layout()
    raise damaged(row.originator_version)


def newer_layout() -> Damaged:
    return Damaged(_("This campaign was stored by a newer version: upgrade campaign-ledger."))
