"""Which player writes under each account of a forum or a chat."""

from typing import NamedTuple
from unicodedata import normalize

from ledger.store.shelves import AUTHOR_NAMES, AUTHORS, Shelf
from ledger.store.tables import Tables

IGNORED = ""  # in place of a player


class Author(NamedTuple):
    kind: str
    account: str
    name: str
    actor: str


class Authors:
    def __init__(self, tables: Tables) -> None:
        self._actors, self._names = Shelf(tables, AUTHORS), Shelf(tables, AUTHOR_NAMES)

    def actor_of(self, kind: str, account: str) -> str | None:
        """None if nobody has said yet."""
        return self._actors.get(key_of(kind, account))

    def all(self) -> list[Author]:
        names = self._names.all()
        return [
            Author(key.partition(" ")[0], key.partition(" ")[2], names.get(key, key.partition(" ")[2]), actor)
            for key, actor in sorted(self._actors.all().items())
        ]

    def set(self, kind: str, account: str, name: str, actor: str | None) -> None:
        if actor is None:
            self._actors.remove(key_of(kind, account))
        else:
            self._names.put(key_of(kind, account), name)
            self._actors.put(key_of(kind, account), actor)


def key_of(kind: str, account: str) -> str:
    """Case tells no two accounts apart, but an accent may."""
    return f"{kind} {' '.join(normalize('NFC', account).casefold().split())}"
