"""What a backup holds of the inbox: only what any guest could read, and who wrote it on the forum.

So it has no direct message, no chat account that leads to a seat, and no feed that takes a key.
"""

import json
from contextlib import suppress

from ledger.core.entry import compact
from ledger.store.shelves import (
    AUTHOR_NAMES,
    AUTHORS,
    LAST_POST,
    SETTLED_POSTS,
    THREADS,
    WAITING_POSTS,
    WORDS,
    Shelf,
)
from ledger.store.tables import Tables

_POSTS = (WAITING_POSTS, SETTLED_POSTS)
_SHELVES = (*_POSTS, THREADS, AUTHORS, AUTHOR_NAMES, WORDS)


def public_rows(tables: Tables) -> str | None:
    sql = "SELECT name, number, body FROM campaign_drafts WHERE campaign = :campaign AND owner = :shelf"
    with tables.transaction(write=False) as db:
        rows = sorted((shelf, *row) for shelf in _SHELVES for row in db.run(sql, shelf=shelf))
    shown = {name for shelf, name, _number, _body in rows if shelf == WORDS}

    def is_public(shelf: str, name: str, body: str) -> bool:
        if shelf in (*_POSTS, THREADS):
            fields = json.loads(body)
            return bool(fields["is_open_to_guests"] or fields.get("link") in shown)
        return shelf == WORDS or name.startswith("forum ")

    kept = [
        (shelf, name, number, _without_account(body) if shelf in _POSTS else body)
        for shelf, name, number, body in rows
        if is_public(shelf, name, body)
    ]
    return compact(kept) if kept else None


def _without_account(body: str) -> str:
    """A chat's post is there only for the words that its author put on the site."""
    post = json.loads(body)
    return body if post["kind"] == "forum" else compact(post | {"account": ""})


def put_back(tables: Tables, rows: str | None) -> None:
    with suppress(ValueError, TypeError), tables.transaction() as db:  # edited by hand: play must go on
        found = [row for row in json.loads(rows or "[]") if row[0] in _SHELVES]
        for shelf, name, number, body in found:
            Shelf(db, shelf).put(str(name), str(body), int(number))
        if numbers := [number for shelf, _name, number, _body in found if shelf in _POSTS]:
            db.set(LAST_POST, str(max(numbers)))


def clear_inbox(tables: Tables) -> None:
    """Of a restored campaign that is about to get a newer inbox than its backup's."""
    with tables.transaction() as db:
        for shelf in _SHELVES:
            db.run("DELETE FROM campaign_drafts WHERE campaign = :campaign AND owner = :shelf", shelf=shelf)
        db.set(LAST_POST, None)
