"""The inbox, as every door sees it. `by` is who acts: a post's own player, or the referee."""

from bisect import bisect_right
from collections.abc import Container, Mapping
from copy import deepcopy
from dataclasses import asdict, replace
from typing import Any

from commands.drafts import OWN, STORY, Draft
from commands.inbox import words
from commands.inbox.authors import IGNORED, Authors, key_of
from commands.inbox.catching_up import catch_up
from commands.inbox.posts import FORUM, Arrival, Post, Status
from commands.inbox.reading import PostReader
from commands.inbox.review import Review, message_of, review, with_yes
from commands.inbox.storage import Posts, has_changed, no_such_post
from commands.service import Receipt, Service
from commands.web import PRIVATE_LINK
from ledger import limits
from ledger.core import entry
from ledger.core.entry import read_entry
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.intake.message import Correction
from ledger.names import REFEREE, REFEREE_NAMES, fold
from ledger.options.seat import Seat


class Inbox:
    def __init__(self, service: Service) -> None:
        self._service, self._ledger = service, service.ledger
        self._tables = service.ledger.store.private.for_play
        self.authors = Authors(self._tables)
        self.posts = Posts(self._tables)

    def receive(self, arrival: Arrival, *, read: bool = True, unchanged_at: str = "") -> Post:
        """A new post, or an edit. `unchanged_at` is the last time that its place showed the former words."""
        now, actor = entry.now(), self.authors.actor_of(arrival.kind, arrival.account)
        text = arrival.words[: limits.POST_CHARACTERS + 1].encode(errors="replace").decode()
        text = PRIVATE_LINK.sub("/…", text.replace("\0", ""))  # so that no page or backup passes it on
        arrival = replace(arrival, words=text, written_at=min(arrival.written_at, now))
        known = self.posts.find(arrival.key)
        if known and known.says(arrival.words) and not known.is_deleted:
            return known
        at = min(max(arrival.written_at, arrival.edited_at or ""), now)
        if known:  # an edit that claims no later time is dated by when it was noticed
            is_dated = at > max(known.written_at, known.edited_at or "")
            at = max(at, unchanged_at, known.at) if is_dated else now
        post = Post(**asdict(arrival), at=at, turn=self._turn_at(at), came_after=self._ledger.head()[0])
        post.actor = actor or None
        if post.is_private and not actor:
            return replace(post, status=Status.STORY)  # nobody could ever see it
        with self.posts.writing() as posts:
            post = _edited(newest, post) if (newest := posts.find(post.key)) else post
            if actor == IGNORED and not post.entries:
                post.status = Status.STORY
            posts.put(post)
        if read:
            self.catch_up()
        return self.posts.find(post.key) or post

    def mark_deleted(self, key: str) -> None:
        """One that waits or was recorded is flagged for the referee."""
        if (found := self.posts.find(key)) and not found.is_deleted:
            with self.posts.changing(found) as post:
                post.is_deleted = True
                if post.is_private:
                    post.status = Status.DISMISSED
                elif post.entries:
                    post.status, post.is_for_referee_only = Status.WAITING, True

    def match(self, kind: str, account: str, name: str, actor: str | None, *, read: bool = True) -> None:
        """With IGNORED, their posts no longer wait. With None, they are unknown again."""
        state = self._ledger.shared_game(private=False).state
        if actor and fold(actor) in REFEREE_NAMES:  # whose reports and examples are no orders
            actor = IGNORED
        actor = actor and state.canonical("player", actor)
        if actor in state.vacant:
            raise Refusal(_("The seat of {player} is vacant: invite a successor first.", player=actor), "K14")
        self.authors.set(kind, account, name, actor)
        for ignored in self.story() if actor else ():
            is_theirs = key_of(ignored.kind, ignored.account) == key_of(kind, account)
            if (
                is_theirs
                and ignored.status is Status.STORY
                and ignored.turn == state.turn
                and ignored.actor != actor
            ):
                with self.posts.changing(ignored) as post:
                    post.status = Status.WAITING
        if read:
            self.catch_up()

    def author_named(self, typed: str) -> tuple[str, str, str]:
        """The kind, account and name of an author that has been seen, or else of one on the forum."""
        name = " ".join(typed.split())
        if not 0 < len(name) <= limits.NAME_CHARACTERS:
            raise Refusal(_("A name has from 1 to {limit} characters.", limit=limits.NAME_CHARACTERS))
        unknown = [(post.kind, post.account, post.name) for post in self.waiting() if post.actor is None]
        seen = [*unknown, *((each.kind, each.account, each.name) for each in self.authors.all())]
        same = (each for each in seen if key_of("", each[2]) == key_of("", name))
        alike = {each for each in unknown if fold(each[2]) == fold(name)}  # but for an accent
        return next(same, alike.pop() if len(alike) == 1 else (FORUM, name, name))

    def find(self, key: str) -> Post | None:
        return self.posts.find(key)

    def post(self, number: int, by: str = REFEREE) -> Post:
        post = self.posts.numbered(number)
        if not (post and self._is_open_to(post, by)):
            raise no_such_post(number)
        return post

    def waiting(self, by: str = REFEREE) -> list[Post]:
        posts = [post for post in self.posts.waiting() if self._is_open_to(post, by)]
        return [post for post in posts if by == REFEREE or not post.is_for_referee_only]

    def story(self, by: str = REFEREE) -> list[Post]:
        """The newest of those that gave no order and wait for nobody."""
        return [post for post in self.settled(by) if post.status is not Status.RECORDED and not post.entries]

    def settled(self, by: str = REFEREE, newest: int | None = limits.POSTS_LISTED) -> list[Post]:
        return [post for post in self.posts.settled(newest) if self._is_open_to(post, by)]

    def review(self, post: Post, by: str = REFEREE, *, allow_late: bool = False) -> Review:
        return review(self._service, post, by, self._before(post), allow_late=allow_late)

    def seat(self, post: Post) -> Seat[Any]:
        return self._reader(post).seat()

    def catch_up(self, *, wait: bool = True) -> None:
        """Read what is unread, and try again what didn't fit. Without `wait`, not behind a slow reading."""
        catch_up(self._service, self.posts, self.authors, wait=wait)

    def answer(self, post: Post, by: str, answers: Mapping[int, str]) -> Post:
        """By row: a reading's index, STORY, or orders."""
        draft = deepcopy(post.draft)
        for n, answer in answers.items():
            row, is_choice = draft.rows[n], answer == STORY or answer.isdigit()
            row.text, row.answer = (row.text, answer) if is_choice else (answer, OWN)
            row.is_corrected = True
        return self.change(post, by, draft)

    def reword(self, post: Post, by: str, text: str) -> Post:
        reworded = replace(post, draft=Draft())
        self._reader(reworded).read(text)
        if reworded.fault:
            raise Refusal(reworded.fault)
        for row in reworded.draft.rows:
            row.is_corrected = True
        return self.change(post, by, replace(reworded.draft, for_referee=post.draft.for_referee))

    def change(self, post: Post, by: str, draft: Draft) -> Post:
        """An order that its author adds or alters has its own time, as in an edit."""
        stored = self.post(post.number, by)
        has_secret = self._reader(replace(stored, draft=draft)).finds_secret()
        offered = {
            line
            for row in stored.draft.rows
            for text in (row.text, *row.readings)
            for line in text.splitlines()
        }
        turn = self._ledger.shared_game(private=False).state.turn
        with self.posts.changing(post, same_words=True) as changed:
            if by != REFEREE and not all(
                offered.issuperset(row.orders or row.text.splitlines()) for row in draft.rows
            ):
                changed.at, changed.turn = entry.now(), turn
            if draft.orders != changed.draft.orders or (
                changed.status is not Status.RECORDED and draft.orders
            ):
                changed.status, changed.is_for_referee_only = Status.WAITING, False
            changed.draft, changed.has_secret = draft, changed.has_secret or has_secret
        return changed

    def record(
        self,
        post: Post,
        by: str = REFEREE,
        *,
        stamp: str | None = None,
        accepts: Container[str] = (),
        allow_late: bool = False,
        luck: str = "",
    ) -> Receipt:
        """`accepts` holds the kinds of doubt to which someone has said yes."""
        post = self._as_shown(post, by, stamp)
        return self._record(self.review(post, by, allow_late=allow_late), by, accepts, allow_late, luck)

    def _record(
        self, found: Review, by: str, accepts: Container[str] = (), allow_late: bool = False, luck: str = ""
    ) -> Receipt:
        post = found.post
        doubts = [each.why for each in found.doubts if not (each.takes_a_yes and each.kind in accepts)]
        if doubts and not (found.preview and found.preview.is_resent):
            raise Refusal("\n".join([*doubts, _("Nothing is recorded yet.")]))
        if any(row.is_open for row in post.draft.rows):
            raise Refusal(_("A question is left, so nothing is recorded yet."))
        if not (post.draft.orders and found.preview):
            raise Refusal(_("There is no order to record."))
        message = with_yes(
            message_of(post, self._ledger.shared_game(private=True), by, allow_late=allow_late), found
        )
        receipt = self._service.record(replace(message, luck=luck))
        self.posts.note_recorded(post, receipt.outcome, self._ledger.store)
        return receipt

    def record_ready(self, shown: Mapping[int, str] | None = None) -> list[tuple[Post, Receipt]]:
        """All that have no question, in the order written. `shown` has the stamps that were seen."""
        done = []
        for seen in self.waiting():
            if shown is None or shown.get(seen.number) == seen.stamp:
                if any(row.is_open for row in seen.draft.rows):
                    self.catch_up()  # what has just been recorded may settle its question
                post = self.post(seen.number)
                likeliest = [line for row in seen.draft.rows for line in row.likeliest]
                is_as_seen = post.words == seen.words and post.draft.orders in (seen.draft.orders, likeliest)
                found = self.review(post) if is_as_seen and post.status is Status.WAITING else None
                if found and found.is_ready and not (found.preview and found.preview.refusal):
                    done.append((post, self._record(found, REFEREE)))
        return done

    def correct(self, post: Post, correction: Correction, *, stamp: str | None = None) -> Receipt:
        """The referee's alone: an edit that changes or removes what was recorded."""
        post = self._as_shown(post, REFEREE, stamp)
        receipt = self._service.correct_to(
            message_of(post, self._ledger.shared_game(private=True), REFEREE), correction
        )
        if not (receipt.dry_run or receipt.outcome.refusal):
            self.catch_up()
        return receipt

    def dismiss(self, post: Post, by: str = REFEREE, *, stamp: str | None = None) -> None:
        """What is for the referee still waits, until the referee dismisses it."""
        post = self._as_shown(post, by, stamp)
        preview = self.review(post, by).preview if post.entries else None
        is_flagged = post.entries and (post.is_deleted or (preview and preview.repeat and preview.repeat.old))
        with self.posts.changing(post, same_words=True) as settled:
            if by != REFEREE and not post.entries:
                for row in settled.draft.rows:
                    row.answer, row.text, row.is_corrected = OWN, "", True
            if by != REFEREE and is_flagged and not post.is_private:
                settled.is_for_referee_only = True
            else:
                settled.settle(Status.DISMISSED, notes_seen=by == REFEREE)

    def show_words(self, post: Post, by: str, wanted: bool) -> None:
        """Its author or the referee removes them for good, and only its author puts them on the site."""
        post = self.post(post.number, by)
        if wanted and (by == REFEREE or not words.may_be_shown(post)):
            raise Refusal(
                _("Only a public post with no spoiler and no secret is shown, if its author says so.")
            )
        with self.posts.changing(post) as changed:
            changed.wants_words_shown = wanted

    def _is_open_to(self, post: Post, by: str) -> bool:
        if by == REFEREE:
            return not post.is_private
        return post.actor == by == self.authors.actor_of(post.kind, post.account)

    def _as_shown(self, post: Post, by: str, stamp: str | None) -> Post:
        newest = self.post(post.number, by)
        if newest.stamp != (stamp or post.stamp):
            raise has_changed()
        return newest

    def _before(self, post: Post) -> list[Post]:
        return [each for each in self.posts.waiting() if each.bears_on(post)]

    def _reader(self, post: Post) -> PostReader:
        if post.actor is None:
            raise Refusal(_("Which player writes as {name}?", name=post.name))
        return PostReader(self._service, post, self._before(post))

    def _turn_at(self, moment: str) -> int:
        """A post from before the campaign opened belongs to its first turn."""
        game, store = self._ledger.shared_game(private=False), self._ledger.store
        if moment >= read_entry(store.newest(game.state.turn_began_in).line).at:
            return game.state.turn
        numbers = range(1, game.state.turn_began_in)
        before = bisect_right(numbers, moment, key=lambda n: read_entry(store.newest(n).line).at)
        return self._ledger.shared_game(max(before, 1), private=False).state.turn


def _edited(known: Post, edit: Post) -> Post:
    if known.words == edit.words and not known.erased:  # it is back
        is_settled = known.entries and known.draft.orders == known.settled_orders and not known.has_new_notes
        return replace(known, is_deleted=False, status=Status.RECORDED if is_settled else known.status)
    is_unsettled = known.is_edited and known.status is Status.WAITING
    return replace(
        known,
        words=edit.words,
        erased="",
        former_words=known.former_words if is_unsettled else known.words,
        edited_at=edit.edited_at,
        at=edit.at,
        turn=edit.turn,
        status=Status.WAITING,
        is_deleted=False,
        is_for_referee_only=False,
        reading=None,
        fault=None,
        checked_on="",
        told=[],
    )
