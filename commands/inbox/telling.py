"""What the news says of waiting posts. No word of a post is quoted, since an address may be shared."""

from collections import defaultdict
from collections.abc import Iterator

from commands.inbox.inbox import Inbox
from commands.inbox.posts import FORUM, Post
from commands.news import has_news, letters
from commands.news.outbox import NEWS, Outbox
from commands.service import Service
from ledger.core import entry, times
from ledger.i18n import _, speaking
from ledger.intake.waiting_posts import wait_for_posts
from ledger.names import REFEREE


def send_word(service: Service, actor: str, sentences: list[str]) -> None:
    if has_news(service.ledger):
        outbox = Outbox(service.ledger)
        for address in (each for each in outbox.every_address() if each.actor == actor):
            outbox.put(address, NEWS, letters.notice(service, address, sentences))


def clock_wait(service: Service) -> tuple[list[int], str]:
    """K5: the posts for which the clock waits, and that in words."""
    ledger = service.ledger
    timetable = ledger.timetable(ledger.shared_game(private=False))
    if not (wait := wait_for_posts(ledger.store, timetable, times.instant(entry.now()), begin=False)):
        return [], ""
    return wait.posts, _(
        "The clock waits until {time} for posts that were written in time to be confirmed. "
        "After that, they are offered for the next turn.",
        time=timetable.moment_in_words(wait.until),
    )


def tell_of_posts(service: Service) -> None:
    """Each thing is told once, in one letter to each person."""
    inbox = Inbox(service)
    if not (has_news(service.ledger) and (posts := inbox.posts.waiting())):
        return
    with speaking(service.ledger.opened.language):
        (awaited, wait), told = clock_wait(service), defaultdict[str, dict[str, None]](dict)
        marks: list[tuple[Post, str]] = []
        for post in posts:
            for mark, actor, text in _news_of(post, wait if post.number in awaited else ""):
                if mark not in post.told and not post.is_private:
                    told[actor][text] = None
                    marks.append((post, mark))
        for actor, sentences in told.items():
            send_word(service, actor, list(sentences))
    for post, mark in marks:
        with inbox.posts.changing(post) as marked:
            marked.told.append(mark)


def _news_of(post: Post, wait: str) -> Iterator[tuple[str, str, str]]:
    """A mark by which it is told only once, to whom, and what."""
    link, is_authors = post.link or "", post.actor and post.reading and not post.is_for_referee_only
    if post.actor and is_authors and (wait or post.kind == FORUM):  # in a chat, the bot has answered it
        yield (
            f"{post.actor} {wait}",
            post.actor,
            _("A post of yours waits to be confirmed. {link}", link=link),
        )
    if (
        post.actor is None
        or post.fault
        or post.has_new_notes
        or (post.entries and (post.is_deleted or post.is_read))
    ):
        text = _("A post of {name} waits for you in the inbox. {link}", name=post.name, link=link)
        yield f"{REFEREE} {post.is_deleted}", REFEREE, text
    for actor in filter(None, (REFEREE, is_authors and post.actor) if wait else ()):
        yield f"{actor} {wait} K5", str(actor), wait
