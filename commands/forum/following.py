"""Following threads: their new, edited and deleted posts go to the inbox."""

from datetime import datetime, timedelta
from threading import RLock
from urllib.parse import urlsplit

from commands.forum.code_blocks import restore_lines
from commands.forum.feeds import Feed, read_feed
from commands.forum.fetching import Fetched, Trouble, closed_to_guests, fetch
from commands.forum.finding import find_feed, tidied, topic_feeds
from commands.forum.threads import Thread, Threads, takes_no_key
from commands.inbox.inbox import Inbox
from commands.inbox.posts import FORUM, Arrival
from commands.inbox.telling import send_word
from commands.service import Service
from ledger import limits
from ledger.core import entry, times
from ledger.errors import Refusal, Unavailable
from ledger.i18n import _
from ledger.names import REFEREE

_FULL_FEED = 15  # posts, on phpBB by default
_FETCHING: dict[object, RLock] = {}  # by campaign


class Forum:
    """It only stores what comes: `Inbox.catch_up` reads it."""

    def __init__(self, service: Service) -> None:
        self._service, self._inbox = service, Inbox(service)
        self.threads = Threads(service.ledger.store.private.for_play)
        self._lock = _FETCHING.setdefault(service.ledger.folder, RLock())

    def follow(self, typed: str) -> Thread:
        fetched, feed = find_feed(address := tidied(typed))
        with self._lock:
            known = self.threads.all()
            thread = next(
                (each for each in known if fetched.url == each.feed or address == each.address), None
            )
            if thread is None and len(known) >= limits.THREADS:
                raise Refusal(_("A campaign follows at most {limit} threads.", limit=limits.THREADS))
            thread = thread or Thread(
                address, fetched.url, self._board_of(feed, fetched.url), takes_no_key(fetched.url)
            )
            thread.feed, thread.paused_until = fetched.url, ""
            thread.tried_at = thread.changed_at = entry.now()
            thread.is_open_to_guests &= takes_no_key(fetched.url)
            self._take(thread, fetched, feed)
            self.threads.put(thread, is_new=True)
        return thread

    def named(self, typed: str) -> Thread:
        """By its address or its feed's, or by another page of the same thread."""
        address = tidied(typed)
        for thread in self.threads.all():
            names = {thread.address, thread.feed, *topic_feeds(thread.address)}
            if names & {address, *topic_feeds(address)}:
                return thread
        raise Refusal(_("No thread is followed at that address."))

    def warnings(self) -> list[str]:
        threads = self.threads.all()
        turn = self._service.ledger.shared_game(private=False).state.turn if threads else 0
        return [text for thread in threads for text in thread.warnings(turn)]

    def dismiss_notices(self) -> None:
        with self._lock:
            for thread in self.threads.all():
                thread.notices = {}
                self.threads.put(thread)

    def fetch(self, *, now_all: bool = False, unless_since: datetime | None = None) -> None:
        """The threads whose time has come; or all, or all that weren't tried since a moment."""
        with self._lock:
            for thread in self.threads.all():
                now = entry.now()
                is_due = thread.next_at <= times.instant(now)
                if unless_since:
                    is_due = times.instant(thread.tried_at or "2000-01-01") < unless_since
                if (now_all or is_due) and thread.paused_until <= now:
                    self._fetch(thread, now, is_asked=now_all)

    def _fetch(self, thread: Thread, now: str, *, is_asked: bool) -> None:
        thread.tried_at = now
        try:
            fetched = fetch(thread.feed, thread.conditions)
            feed = None if fetched.body is None else read_feed(fetched) or _no_feed(fetched)
        except Unavailable:
            raise
        except Refusal as trouble:
            is_new, thread.trouble = thread.trouble != str(trouble), str(trouble)
            pause = timedelta(seconds=trouble.pause if isinstance(trouble, Trouble) else 0)
            thread.failures, thread.paused_until = (
                thread.failures + 1,
                f"{times.instant(now) + pause:%Y-%m-%dT%H:%M:%SZ}",
            )
            if is_new:
                self._tell(thread.trouble_in_words)
            elif is_asked:
                self._service.warn(thread.trouble_in_words)
        else:
            if fetched.has_moved and fetched.url != thread.feed:
                thread.feed = fetched.url
                moved = _(
                    "The thread {address} has moved, and is now read at {feed}.",
                    address=thread.address,
                    feed=thread.feed,
                )
                self._notice(thread, moved)
            self._take(thread, fetched, feed)
        self.threads.put(thread)

    def _take(self, thread: Thread, fetched: Fetched, feed: Feed | None) -> None:
        """The thread is stored after its posts, so that a crash between the two loses none."""
        if feed:
            thread.title, thread.conditions = thread.title or feed.title, _conditions(fetched, feed)
            thread.code_breaks = restore_lines(feed, fetched.url, thread.code_breaks)
            self._take_posts(thread, feed)
        thread.fetched_at, thread.failures, thread.trouble = thread.tried_at, 0, ""

    def _take_posts(self, thread: Thread, feed: Feed) -> None:
        inbox, now = self._inbox, thread.tried_at
        arrivals = {
            (key := f"{FORUM} {thread.board} {post.id}"): Arrival(
                key=key,
                kind=FORUM,
                account=post.author,
                name=post.author,
                words=post.words,
                written_at=post.written_at or now,
                link=post.link,
                edited_at=post.edited_at,
                is_open_to_guests=thread.is_open_to_guests,
            )
            for post in feed.posts
        }
        if not arrivals:
            return
        posts = [
            inbox.receive(each, read=False, unchanged_at=thread.fetched_at) for each in arrivals.values()
        ]
        gone = {key: at for key, at in thread.window.items() if key not in arrivals}
        oldest = min(max(each.written_at, each.edited_at or "") for each in arrivals.values())
        is_cut = (
            len(posts) >= _FULL_FEED
            and posts[0].turn == self._service.ledger.shared_game(private=False).state.turn
        )
        # A deletion can bring an older post back into the feed, which then reaches far enough.
        if len(gone) == len(thread.window) and (oldest >= max(gone.values()) if gone else is_cut):
            notice = _(
                "Posts may be missing before that of {name}, on {moment}: the feed holds only the newest "
                "{count}. Look at the thread, and paste any orders: {address}",
                name=posts[0].name,
                moment=times.in_words(posts[0].written_at, "UTC"),
                count=len(posts),
                address=posts[0].link if thread.address == thread.feed and posts[0].link else thread.address,
            )
            self._notice(thread, notice)
        else:
            has_room = feed.is_phpbb and len(posts) < len(thread.window)
            for key in (key for key, at in gone.items() if at > oldest or has_room):
                inbox.mark_deleted(key)
        if arrivals.keys() != thread.window.keys():
            thread.changed_at = now
        thread.window = {post.key: post.written_at for post in posts}

    def _board_of(self, feed: Feed, url: str) -> str:
        """That of posts which are known already, if the board has moved."""
        marks = {(post.id, post.author, post.written_at) for post in feed.posts}
        for post in self._inbox.waiting() + self._inbox.settled():
            _kind, board, name = [*post.key.split(" ", 2), "", ""][:3]
            if post.kind == FORUM and (name, post.name, post.written_at) in marks:
                return board
        parts = urlsplit(url)
        folder = parts.path.partition("/app.php")[0].partition("/feed")[0] if feed.is_phpbb else parts.path
        return f"{parts.netloc.removeprefix('www.')}{folder}".replace(" ", "%20")

    def _notice(self, thread: Thread, text: str) -> None:
        turn = self._service.ledger.shared_game(private=False).state.turn
        thread.notices = {old: since for old, since in thread.notices.items() if since >= turn - 1} | {
            text: turn
        }
        self._tell(text)

    def _tell(self, text: str) -> None:
        self._service.warn(text)
        send_word(self._service, REFEREE, [text])


def _no_feed(fetched: Fetched) -> Feed:
    if b'type="password"' in (fetched.body or b""):
        raise closed_to_guests()
    raise Trouble(
        _("The forum gives a page in place of its feed. It may be closed, or have turned feeds off.")
    )


def _conditions(fetched: Fetched, feed: Feed) -> dict[str, str]:
    """phpBB's date is that of its newest post, which a deletion or an edit of that post leaves as it was."""
    names = {"etag": "if-none-match"} | ({} if feed.is_phpbb else {"last-modified": "if-modified-since"})
    headers = fetched.headers
    if headers.get("last-modified") == headers.get("date"):  # it may change again within that second
        names.pop("last-modified", None)
    return {asking: headers[name] for name, asking in names.items() if headers.get(name, "\0").isprintable()}
