"""Drafts that wait for their owner to confirm them. They outlast a restart."""

from typing import Protocol

from ledger.store.streams import Store

KEPT = 100  # for each owner

_OWNERS = "campaign = :campaign AND owner = :owner"


class _HasStore(Protocol):
    store: Store


class Drafts:
    def __init__(self, ledger_or_store: _HasStore | Store) -> None:
        store = ledger_or_store if isinstance(ledger_or_store, Store) else ledger_or_store.store
        self._tables = store.private.for_play

    def keep(self, owner: str, name: str, body: str) -> None:
        """Add or replace a draft, and forget the owner's oldest if they have too many."""
        with self._tables.transaction() as db:
            db.run(f"DELETE FROM campaign_drafts WHERE {_OWNERS} AND name = :name", owner=owner, name=name)
            db.add("campaign_drafts", {"owner": owner, "name": name, "body": body})
            newest = f"SELECT number FROM campaign_drafts WHERE {_OWNERS} ORDER BY number DESC LIMIT {KEPT}"
            db.run(f"DELETE FROM campaign_drafts WHERE {_OWNERS} AND number NOT IN ({newest})", owner=owner)

    def get(self, owner: str, name: str) -> str | None:
        sql = f"SELECT body FROM campaign_drafts WHERE {_OWNERS} AND name = :name"
        return next((body for (body,) in self._tables.read(sql, owner=owner, name=name)), None)
