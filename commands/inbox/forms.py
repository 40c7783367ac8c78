"""A post's own form, for a player's page and the desk alike. Its fields are those of `inbox.html`."""

from collections.abc import Mapping
from copy import deepcopy
from difflib import SequenceMatcher
from typing import NamedTuple

from commands.draft_editing import edit_draft
from commands.inbox.inbox import Inbox
from commands.inbox.posts import Post
from commands.inbox.review import Review
from commands.inbox.storage import has_changed, no_such_post
from commands.inbox.words import as_text, is_shown, may_be_shown
from commands.service import Receipt
from ledger.core.times import instant
from ledger.core.timetable import Timetable


class ShownPost(NamedTuple):
    post: Post
    review: Review | None  # of one that can still be settled
    when: str
    lines: list[tuple[str, str]]  # its words, each line with "del" or "ins" if an edit changed it
    words_are_shown: bool
    words_may_be_shown: bool


def shown_post(post: Post, timetable: Timetable, review: Review | None = None) -> ShownPost:
    when = timetable.moment_in_words(instant(post.at))
    return ShownPost(post, review, when, changes_in(post), is_shown(post), may_be_shown(post))


def changes_in(post: Post) -> list[tuple[str, str]]:
    new = as_text(post.words, with_quotations=True).splitlines()
    old = as_text(post.former_words, with_quotations=True).splitlines() if post.former_words else new
    lines = []
    for kind, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        lines += [("" if kind == "equal" else "del", line) for line in old[start:end]]
        lines += [("ins", line) for line in new[new_start:new_end] if kind != "equal"]
    return lines


def numbered(inbox: Inbox, text: str, by: str) -> Post:
    """Its number may be followed by its stamp."""
    text = text.partition(" ")[0]
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise no_such_post(text[:20])
    return inbox.post(int(text), by)


def take_form(inbox: Inbox, post: Post, by: str, fields: Mapping[str, str]) -> Receipt | None:
    """Its answers, and then the button that was pressed."""
    action = fields.get("do", "")
    if action in ("show", "hide"):
        inbox.show_words(post, by, action == "show")
        return None
    if fields.get("draft") != f"{post.number} {post.stamp}":
        raise has_changed()
    if action == "dismiss":
        inbox.dismiss(post, by)
        return None
    draft, previewed = deepcopy(post.draft), post.draft.orders
    edit_draft(draft, fields, lambda: inbox.seat(post))
    post = inbox.change(post, by, draft) if draft != post.draft else post
    if action != "record":
        return None
    # A yes to a repeat or a breach was for the orders that were shown.
    kinds = ("turn", "deleted", *("repeat", "anyway") * (previewed == draft.orders))
    accepts = [kind for kind in kinds if fields.get(f"yes-{kind}")]
    return inbox.record(post, by, accepts=accepts, allow_late=bool(fields.get("allow_late")))
