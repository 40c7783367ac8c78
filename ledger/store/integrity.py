"""Checking stored entries as they go by: the chain, and that each still has its secrets."""

from collections.abc import Iterable, Iterator

from ledger.core.dice import DiceCommitted
from ledger.core.entry import NO_HASH, Record, digest, read_entry
from ledger.core.history import MALFORMED, damaged
from ledger.core.private import read_private
from ledger.core.seals import SecretSealed
from ledger.errors import Damaged
from ledger.i18n import _

_HASH_FIELDS = {DiceCommitted.TYPE: "commitment", SecretSealed.TYPE: "seal"}
_SEED_MARK, _SEAL_MARK = (f'"{kind}"'.encode() for kind in _HASH_FIELDS)


def chained(records: Iterable[Record]) -> Iterator[Record]:
    """A whole ledger, from its first entry."""
    head = NO_HASH
    for record in records:
        try:
            entry = read_entry(record.line)
        except Damaged as fault:
            raise damaged(record.n, fault) from None
        if (entry.n, entry.prev) != (record.n, head):
            raise damaged(record.n, Damaged(_("It doesn't follow from the entry before it.")))
        head = digest(record.line)
        yield record


def with_their_secrets(records: Iterable[Record]) -> Iterator[Record]:
    """Without this, a lost seal would read as if nothing were hidden."""
    for record in records:
        may_hide = record.private or _SEAL_MARK in record.line or _SEED_MARK in record.line
        if may_hide and not _holds_its_secrets(record):
            raise damaged(record.n, Damaged(_("A seed or a secret that it holds is damaged or missing.")))
        yield record


def _holds_its_secrets(record: Record) -> bool:
    try:
        preimages = read_private(record.private).preimages
        return all(
            event[_HASH_FIELDS[event["type"]]] in preimages
            for event in read_entry(record.line).events
            if event["type"] in _HASH_FIELDS
        )
    except (*MALFORMED, RecursionError):
        return False
