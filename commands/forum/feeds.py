"""An Atom or RSS feed as posts, without what the board adds to its members' words."""

import re
from dataclasses import dataclass
from html import unescape
from io import BytesIO
from time import strftime
from typing import Any, NamedTuple
from urllib.parse import urljoin

from commands.forum.fetching import Fetched, Trouble, checked
from ledger import limits
from ledger.core.entry import digest
from ledger.core.history import MALFORMED
from ledger.i18n import _

_SESSION = re.compile(r"(?i)(?:(\?)|&(?:amp;)?)(?:sid|phpsessid)=\w++(?(1)(?:&(?:amp;)?)?)")
_PHPBB_POST = re.compile(r"viewtopic\.php\?(?:[^#]*&)?p=(\d+)|#p(\d+)$")
_END = re.compile(rb"(?i)</(?:\w+:)?(?:feed|rss|rdf)\s*>")
_RULE = re.compile(r"(?i)<hr ?/?>$")
_FOOTER = re.compile(r"(?is)(.{1,2000}?)</p>\s*(?:<hr ?/?>|$)")
_CODE_LABEL = re.compile(r"(?i)(<(?:div|dl) class=\"codebox\">)\s*<(p|dt)>.{0,200}?</\2>")
_SPOILER = re.compile(r'(?i)(?:<div class="quotecontent">\s*)?<div [^<>]{0,200}display: ?none[^<>]{0,200}>')
_DOWNLOADS = re.compile(r"(?i)\b(?:viewed|downloaded|vu|consulté|téléchargé) \d+ (?:times?|fois)")
_QUOTE_RULE = re.compile(r"(?i)---(end )?quote(?: \(originally by [^<>\n]{1,80}?\))?---")  # vBulletin's
_BREAKS = re.compile(r"(?i)<br ?/?>|</(?:p|li|blockquote|div)>|(?=<blockquote)")


@dataclass
class FeedPost:
    id: str  # on its board
    author: str
    words: str
    link: str | None
    written_at: str | None
    edited_at: str | None


class Feed(NamedTuple):
    title: str
    posts: list[FeedPost]  # oldest first
    is_phpbb: bool


def without_session(text: str) -> str:
    """A board gives each guest's visit a number, which would make every fetch look like an edit."""
    return _SESSION.sub(lambda found: found[1] or "", text)


def read_feed(fetched: Fetched) -> Feed | None:
    """None if it is no feed."""
    import feedparser

    body = fetched.body or b""
    narrow = body.replace(b"\0", b"")  # as it would be, were it in UTF-16
    if not re.search(rb"(?i)<(?:\w+:)?(?:feed|rss|rdf)[\s>]", narrow) or b"<html" in narrow[:500].lower():
        return None
    if b"<!ENTITY" in narrow or not _END.search(narrow):
        raise _damaged()
    # From a stream, since the library takes a string for a file's name. No page shows its HTML as such.
    try:
        parsed = feedparser.parse(
            BytesIO(body),
            response_headers={"content-type": fetched.headers.get("content-type", "application/xml")},
            sanitize_html=False,
            resolve_relative_uris=False,
        )
    except MALFORMED:
        raise _damaged() from None
    if not parsed.get("version"):
        return None
    if len(parsed.entries) > limits.FEED_POSTS:
        raise Trouble(_("A feed has at most {limit} posts.", limit=limits.FEED_POSTS))
    posts = {
        post.id: post for post in (_post(each, parsed.feed, fetched.url) for each in parsed.entries[::-1])
    }
    ordered, links = sorted(posts.values(), key=lambda post: post.written_at or "9"), set()
    for post in ordered:
        if post.link and post.link in links:  # two posts at one address would be taken for an edit
            post.link += f"{'-' if '#' in post.link else '#'}{digest(ascii(post.id).encode())[:8]}"
        links.add(post.link)
    title = (parsed.entries[-1] if _is_phpbb(ordered) else parsed.feed).get("title", "")
    return Feed(re.sub(r"^Re ?: ?", "", _name(title)), ordered, _is_phpbb(ordered))


def _damaged() -> Trouble:
    return Trouble(_("The forum's feed is cut short or damaged."))


def _is_phpbb(posts: list[FeedPost]) -> bool:
    return bool(posts) and all(re.fullmatch(r"p\d+", post.id) for post in posts)


def _post(entry: Any, feed: Any, base: str) -> FeedPost:
    author = _name(
        entry.get("author_detail", {}).get("name") or entry.get("author") or feed.get("author") or ""
    )
    written, edited = (_moment(entry, name) for name in ("published_parsed", "updated_parsed"))
    link, given = _link(entry.get("link", ""), base), without_session(entry.get("id", ""))
    number = _PHPBB_POST.search(given) or _PHPBB_POST.search(link or "")
    content = (entry.get("content") or [entry.get("summary_detail", {})])[0]
    words = content.get("value", "")
    if "html" in content.get("type", ""):
        words = _own_words(without_session(words), author, is_phpbb=bool(number))
    words = _QUOTE_RULE.sub(lambda rule: "[/quote]" if rule[1] else "[quote]", words)
    name = f"p{number[1] or number[2]}" if number else given or f"{link} {author} {written or link or words}"
    name = name if len(name) < 200 and name.isprintable() else digest(ascii(name).encode())
    return FeedPost(name, author or "?", words, link, written or edited, edited)


def _name(text: str) -> str:
    shown = "".join(sign for sign in " ".join(unescape(text).split()) if sign.isprintable())
    return shown[: limits.NAME_CHARACTERS]


def _moment(entry: Any, name: str) -> str | None:
    moment = dict.get(entry, name)
    return strftime("%Y-%m-%dT%H:%M:%SZ", moment) if moment and moment.tm_year > 1970 else None


def _link(link: str, base: str) -> str | None:
    try:
        return checked(without_session(urljoin(base, link.strip())).rstrip("?")) if link else None
    except (Trouble, ValueError):
        return None


def _own_words(html: str, author: str, *, is_phpbb: bool) -> str:
    """With a line of text for each line that its readers see."""
    before, _start, last = html.rpartition("<p>")
    if footer := _FOOTER.match(last):
        is_signed = "mode=viewprofile" in footer[1] or author in unescape(footer[1])
        if is_signed and (footer[1].lower().startswith("statisti") or (is_phpbb and " — " in footer[1])):
            html = before + last[footer.end() :]
    html = _RULE.sub("", html.strip())
    html = _DOWNLOADS.sub("", _CODE_LABEL.sub(r"\1", html)) if is_phpbb else html
    if "spoil" in html.lower():  # its readers can open it, so it is neither struck out nor a quotation
        html = _SPOILER.sub(lambda found: "<div>" * found[0].lower().count("<div") + "<spoiler>", html)
    if re.search(r"(?i)<(?:br|p)\b", html) and "<pre" not in html.lower():
        html = " ".join(html.split("\n"))
    return _BREAKS.sub(lambda found: found[0] + "\n", html).strip()
