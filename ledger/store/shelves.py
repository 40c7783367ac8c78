"""Named texts that stay until they are removed, such as the inbox's posts.

They share the drafts' table, since a new one would need new rights on every PostgreSQL server.
A shelf stands there as an owner whose name begins with a quote, as no player's does.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from ledger.store.tables import Tables, Transaction

AUTHORS = '"authors"'  # by account, the player who writes under it
AUTHOR_NAMES = '"author names"'
WAITING_POSTS = '"waiting posts"'
SETTLED_POSTS = '"settled posts"'
DIRECT_POSTS = '"direct posts" '  # and their player's name
THREADS = '"threads"'
WORDS = '"words"'  # by a post's link, those of its words that anyone may read
PICTURE = '"picture"'
LAST_POST = "last post"  # a setting

_ON_SHELF = "campaign = :campaign AND owner = :shelf"


class Shelf:
    def __init__(self, tables: Tables | Transaction, name: str) -> None:
        """With a transaction, it is read and changed within that one."""
        self._tables, self._name = tables, name if name.startswith('"') else f'"{name}"'

    def get(self, name: str) -> str | None:
        with self._transaction(write=False) as db:
            sql = f"SELECT body FROM campaign_drafts WHERE {_ON_SHELF} AND name = :name"
            return next((body for (body,) in db.run(sql, shelf=self._name, name=name)), None)

    def numbered(self, number: int) -> str | None:
        with self._transaction(write=False) as db:
            sql = f"SELECT body FROM campaign_drafts WHERE {_ON_SHELF} AND number = :number"
            return next((body for (body,) in db.run(sql, shelf=self._name, number=number)), None)

    def all(self, from_number: int = 0) -> dict[str, str]:
        with self._transaction(write=False) as db:
            sql = f"SELECT name, body FROM campaign_drafts WHERE {_ON_SHELF} AND number >= :number"
            return dict(db.run(f"{sql} ORDER BY number", shelf=self._name, number=from_number))

    def namesakes(self) -> list[str]:
        """The shelves whose names begin with this one's."""
        with self._transaction(write=False) as db:
            sql = (
                "SELECT DISTINCT owner FROM campaign_drafts WHERE campaign = :campaign AND owner LIKE :start"
            )
            return [name for (name,) in db.run(sql, start=f"{self._name}%")]

    def put(self, name: str, body: str, number: int = 0) -> None:
        with self._transaction(write=True) as db:
            sql = (
                "INSERT INTO campaign_drafts VALUES (:campaign, :shelf, :name, :number, :body) "
                "ON CONFLICT (campaign, owner, name) DO UPDATE SET number = :number, body = :body"
            )
            db.run(sql, shelf=self._name, name=name, number=number, body=body)

    def remove(self, name: str) -> None:
        with self._transaction(write=True) as db:
            db.run(
                f"DELETE FROM campaign_drafts WHERE {_ON_SHELF} AND name = :name", shelf=self._name, name=name
            )

    @contextmanager
    def _transaction(self, *, write: bool) -> Iterator[Transaction]:
        if isinstance(self._tables, Transaction):
            yield self._tables
        else:
            with self._tables.transaction(write=write) as db:
                yield db
