"""phpBB's feed joins the lines of a code block, and so its orders. The post's own page has them apart."""

import re
from contextlib import suppress

from commands.forum.feeds import Feed
from commands.forum.fetching import Trouble, fetch
from ledger.core.entry import digest

Breaks = dict[str, list[tuple[int, str]]]  # by a joined block's digest, each line's length and ending

_CODE = re.compile(r"(?<=<code>)[^<]*+(?=</code>)")
_LOST = re.compile(r"[\0-\x1f]+")
_BOARD = re.compile(r"(.*?/)(?:app\.php/)?feed(?:/|\.php)")


def restore_lines(feed: Feed, url: str, known: Breaks) -> Breaks:
    """Changes the feed's posts, and returns what to keep so that each page is asked for only once."""
    if not (feed.is_phpbb and (board := _BOARD.match(url))):
        return {}
    found, kept, may_ask = dict(known), Breaks(), True
    for post in feed.posts:
        names = {_name(block) for block in _CODE.findall(post.words) if not _LOST.search(block)}
        if may_ask and not names <= found.keys():
            found = _breaks_on(f"{board[1]}viewtopic.php?p={post.id[1:]}") | found
            may_ask = names <= found.keys()
        kept.update({name: found.get(name, []) for name in names})
        post.words = _CODE.sub(lambda block: _parted(block[0], kept.get(_name(block[0]), [])), post.words)
    return kept


def _breaks_on(page: str) -> Breaks:
    html = ""
    with suppress(Trouble):
        html = (fetch(page).body or b"").decode(errors="replace")
    return {
        _name(_LOST.sub("", block)): list(
            zip(map(len, _LOST.split(block)), _LOST.findall(block), strict=False)
        )
        for block in _CODE.findall(html)
    }


def _parted(block: str, breaks: list[tuple[int, str]]) -> str:
    lines, start = [], 0
    for length, ending in breaks:
        lines.append(block[start : start + length] + ending)
        start += length
    return "".join(lines) + block[start:]


def _name(block: str) -> str:
    return digest(block.encode(errors="replace"))[:16]
