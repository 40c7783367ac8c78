"""Bringing the waiting posts up to date with their authors, the ledger and each other."""

from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from threading import RLock

from commands.drafts import Draft
from commands.inbox import has_posts
from commands.inbox.authors import IGNORED, Authors
from commands.inbox.posts import Post, Status
from commands.inbox.reading import PostReader
from commands.inbox.review import message_of, review
from commands.inbox.storage import LAST_HEAD, Posts, has_changed
from commands.service import Service
from ledger import limits
from ledger.campaign import Ledger
from ledger.core.entry import digest
from ledger.i18n import _, speaking
from ledger.intake.message import Outcome
from ledger.intake.repeats import may_have_come_before
from ledger.intake.staleness import Stale
from ledger.names import REFEREE

_BEHIND = "story behind"  # posts in which nothing was found, while an earlier one may yet give them a sense
_BRIEFLY = 3  # seconds: enough for a round that asks no model
_READING: dict[object, RLock] = {}  # by campaign, so that no two threads pay for the same reading


def catch_up(service: Service, posts: Posts, authors: Authors, *, wait: bool) -> None:
    ledger = service.ledger
    lock = _READING.setdefault(ledger.folder, RLock())
    if not has_posts(ledger) or not lock.acquire(timeout=-1 if wait else _BRIEFLY):
        return
    try:
        with speaking(ledger.opened.language):
            _notice_a_restore(ledger, posts)
            behind = filter(None, map(posts.find, posts.shelf(_BEHIND).all()))
            in_play, waiting = {post.key: post for post in (*behind, *posts.waiting())}, list[Post]()
            for post in sorted(in_play.values(), key=lambda post: post.place):
                actor = authors.actor_of(post.kind, post.account)
                with suppress(Stale):  # it has changed meanwhile, and the next round looks again
                    post = _renewed(
                        service, posts, post, actor, [each for each in waiting if each.bears_on(post)]
                    )
                waiting += [post] if post.status is Status.WAITING else []
    finally:
        lock.release()


def _renewed(service: Service, posts: Posts, stored: Post, actor: str | None, earlier: list[Post]) -> Post:
    checked_on = digest(ascii((service.ledger.head(), actor, [each.stamp for each in earlier])).encode())
    if checked_on == stored.checked_on:
        return stored
    post = replace(deepcopy(stored), checked_on=checked_on)
    if post.actor != (actor or None) and not post.entries:
        post.actor, post.reading, post.fault, post.draft = actor or None, None, None, Draft()
    if post.entries and post.actor != actor:  # K14: a leaver's edit gives no order to their successor
        post.reading, post.draft = None, Draft()
        post.fault = _("{name} no longer plays {player}.", name=post.name, player=post.actor)
    elif actor == IGNORED:
        post.status = Status.STORY
    elif actor and len(post.words) > limits.POST_CHARACTERS:
        post.fault = _("A post has at most {limit} characters.", limit=limits.POST_CHARACTERS)
    elif actor:
        reader, rows = PostReader(service, post, earlier), post.draft.rows
        is_unsure = post.status is Status.STORY or any(row.is_open for row in rows)
        may_fit_now = is_unsure and not any(row.is_corrected for row in rows)
        if not (post.reading or (post.fault and post.draft.orders)) or (
            may_fit_now and reader.reads_otherwise()
        ):
            reader.read(post.words)
    with posts.writing() as storing:
        if storing.find(post.key) != stored:
            raise has_changed()
        storing.put(post)
        if actor and post.status is Status.STORY and any(each.turn == post.turn for each in earlier):
            storing.shelf(_BEHIND).put(post.key, "")
        else:
            storing.shelf(_BEHIND).remove(post.key)
    return _settled_if_recorded(service, posts, post, earlier)


def _settled_if_recorded(service: Service, posts: Posts, post: Post, earlier: list[Post]) -> Post:
    """By a paste or a correction, or just before a crash."""
    if post.status is not Status.WAITING or not post.reading or post.is_deleted:
        return post
    if post.is_for_referee_only and post.draft.orders == post.settled_orders:
        return post
    by = post.actor if post.is_private and post.actor else REFEREE
    game = service.ledger.shared_game(private=True)
    if not (post.entries or may_have_come_before(service.ledger.store, game, message_of(post, game, by))):
        return post
    found = review(service, post, by, earlier)
    if found.preview and (post.entries or found.preview.already) and not (found.orders or found.has_question):
        return posts.note_recorded(post, Outcome(already=found.preview.already), service.ledger.store)
    return post


def _notice_a_restore(ledger: Ledger, posts: Posts) -> None:
    """The posts whose entries it took back wait again."""
    tables = ledger.store.private.for_play
    n, _space, head = (tables.setting(LAST_HEAD) or "").partition(" ")
    if not n or ledger.head(int(n))[1] != head:
        for gone in (post for post in posts.settled() + posts.waiting() if post.entries):
            if ledger.head(gone.entries[-1])[1] != gone.recorded_head:
                with posts.changing(gone) as post:
                    post.status, post.entries, post.settled_orders = Status.WAITING, [], None
                    post.recorded_orders = None
                    post.came_after, post.is_for_referee_only = min(post.came_after, ledger.head()[0]), False
        tables.set(LAST_HEAD, "{} {}".format(*ledger.head()))
