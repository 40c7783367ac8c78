"""The private store: the one package that knows eventsourcing."""

from ledger.store.streams import STORE_FILE, Conflict, Store

__all__ = ["STORE_FILE", "Conflict", "Store"]
