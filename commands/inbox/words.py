"""Which of a post's words the site may show with its entries."""

import re

from commands.inbox.posts import Post
from ledger.errors import Refusal
from ledger.language.pastes import Voice, post_lines

_HIDDEN = re.compile(
    r"(?is)spoiler|[\[<](?:i?spoil|hid(?:e|den)|details|cach[eé]|secret)|\|\|.{1,4000}?\|\||>!.{1,4000}?!<|"
    r"class=[^=<>]{0,200}(?:spoil|hid(?:e|den))|display:\s*none"
)
_TAG = re.compile(r"(?i)</?(?:a|b|i|u|em|strong|span|img|br)(?:[ /][^<>]*+)?>")  # as between quotation marks


def may_be_shown(post: Post) -> bool:
    is_gone = post.is_deleted or post.erased
    return not (is_gone or post.is_private or post.has_secret or _HIDDEN.search(post.words))


def is_shown(post: Post) -> bool:
    is_wanted = post.is_open_to_guests if post.wants_words_shown is None else post.wants_words_shown
    return is_wanted and may_be_shown(post)


def as_text(words: str, *, with_quotations: bool = False) -> str:
    """Without its markup, and without what its author struck out."""
    lines = []
    try:
        for line in post_lines(words):
            if line.voice is Voice.QUOTED and with_quotations:
                lines.append(f"> {line.text}")
            elif text := line.text if line.voice in (Voice.OWN, Voice.COMMENT) else line.standing:
                lines.append(f"• {text}" if line.item else text)
    except Refusal:
        return words if with_quotations else ""
    return _TAG.sub("", "\n".join(lines))
