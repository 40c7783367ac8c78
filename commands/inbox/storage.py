"""The inbox's posts in the private store, and beside them the words that the site may show."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache

from pydantic import TypeAdapter

from commands.inbox.posts import Post, Status
from commands.inbox.words import as_text, is_shown
from ledger.core.entry import digest, read_entry
from ledger.core.history import sealed_order_of
from ledger.core.private import numbers_in
from ledger.errors import Refusal, Unavailable
from ledger.i18n import _
from ledger.intake.message import Outcome
from ledger.intake.staleness import Stale
from ledger.store import Store
from ledger.store.shelves import DIRECT_POSTS, LAST_POST, SETTLED_POSTS, WAITING_POSTS, WORDS, Shelf
from ledger.store.tables import Tables, Transaction

LAST_HEAD = "inbox's head"  # a setting: the newest entry that the posts know of


class Posts:
    def __init__(self, tables: Tables | Transaction) -> None:
        self._tables = tables

    @property
    def _shelves(self) -> list[str]:
        return [WAITING_POSTS, SETTLED_POSTS, *Shelf(self._tables, DIRECT_POSTS).namesakes()]

    def find(self, key: str) -> Post | None:
        found = (Shelf(self._tables, shelf).get(key) for shelf in self._shelves)
        return next(map(_read, filter(None, found)), None)

    def numbered(self, number: int) -> Post | None:
        found = (Shelf(self._tables, shelf).numbered(number) for shelf in self._shelves)
        return next(map(_read, filter(None, found)), None)

    def waiting(self) -> list[Post]:
        posts = self._on([shelf for shelf in self._shelves if shelf != SETTLED_POSTS])
        return [post for post in posts if post.status is Status.WAITING]

    def settled(self, newest: int | None = None) -> list[Post]:
        """The public ones, among so many of the `newest` posts."""
        last = int(self._tables.setting(LAST_POST) or 0)
        return self._on([SETTLED_POSTS], last + 1 - newest if newest else 0)

    @contextmanager
    def writing(self) -> Iterator["Posts"]:
        """What is read within it stays true until it ends."""
        assert isinstance(self._tables, Tables)
        with self._tables.transaction() as db:
            yield Posts(db)

    @contextmanager
    def changing(self, post: Post, *, same_words: bool = False) -> Iterator[Post]:
        """Its newest version, which is stored again."""
        with self.writing() as posts:
            if (newest := posts.find(post.key)) is None:
                raise no_such_post(post.number)
            if same_words and newest.words != post.words:
                raise has_changed()
            yield newest
            posts.put(newest)

    def note_recorded(self, post: Post, outcome: Outcome, store: Store) -> Post:
        numbers = sorted({*post.entries, *numbers_in(outcome.already), *(each.n for each in outcome.records)})
        lines = [store.newest(n).line for n in numbers]
        with suppress(Unavailable), self.changing(post) as settled:  # its receipt is due all the same
            settled.entries, settled.recorded_head = numbers, digest(lines[-1]) if lines else ""
            settled.has_secret |= any(sealed_order_of(read_entry(line)) for line in lines)
            settled.came_after = min([settled.came_after, *(n - 1 for n in numbers)])
            if settled.stamp == post.stamp and not outcome.refusal:
                settled.recorded_orders = settled.draft.orders
                settled.settle(Status.RECORDED, notes_seen=False)
            post = settled
        with suppress(Unavailable):
            self._tables.set(LAST_HEAD, f"{(newest := store.newest()).n} {digest(newest.line)}")
        return post

    def put(self, post: Post) -> None:
        if not post.number:
            post.number = int(self._tables.setting(LAST_POST) or 0) + 1
            self._tables.set(LAST_POST, str(post.number))
        post.drop_needless_words()
        shelf = WAITING_POSTS if post.status is Status.WAITING else SETTLED_POSTS
        for other in (WAITING_POSTS, SETTLED_POSTS):
            Shelf(self._tables, other).remove(post.key)
        Shelf(self._tables, f"{DIRECT_POSTS}{post.actor}" if post.is_private else shelf).put(
            post.key, _stored_form().dump_json(post).decode(), post.number
        )
        if post.link and not (post.entries and is_shown(post)):
            self.shelf(WORDS).remove(post.link)
        elif post.link and post.reading and post.draft.orders == post.recorded_orders:
            self.shelf(WORDS).put(post.link, as_text(post.words))

    def shelf(self, name: str) -> Shelf:
        return Shelf(self._tables, name)

    def _on(self, shelves: list[str], from_number: int = 0) -> list[Post]:
        bodies = (body for shelf in shelves for body in Shelf(self._tables, shelf).all(from_number).values())
        return sorted(map(_read, bodies), key=lambda post: post.place)


def no_such_post(number: object) -> Refusal:
    return Refusal(_("There is no post {n} in the inbox.", n=number))


def has_changed() -> Stale:
    return Stale(_("This post has changed since it was shown. Nothing was recorded: look again."))


def _read(body: str) -> Post:
    return _stored_form().validate_json(body)


@cache
def _stored_form() -> TypeAdapter[Post]:
    return TypeAdapter(Post)
