"""From a thread's ordinary address to its feed."""

import re
from collections.abc import Iterator
from html import unescape
from urllib.parse import urldefrag, urljoin, urlsplit

from commands.forum.feeds import Feed, read_feed, without_session
from commands.forum.fetching import Fetched, NotThere, Trouble, checked, closed_to_guests, fetch
from ledger.i18n import _

_TOPIC_PAGE = re.compile(r"(.*/)viewtopic\.php\?(?:[^#]*&)?t=(\d+)")
_TOPIC_FEED = re.compile(r"/feed/topic/\d+|[?&;](?:t|tid|topic|topic_id)=\d+")
_LINK = re.compile(r"(?i)<link\s[^<>]{0,2000}>")
_ATTRIBUTE = re.compile(r"""\b([\w-]{1,20})\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
_MOST_TRIED = 4


def tidied(typed: str) -> str:
    """As it is pasted: perhaps between brackets, without its scheme, or with its visitor's session."""
    url = typed.strip().strip("<>\"'«»“” \xa0\u202f\u200b\ufeff")
    if re.match(r"[\w-]+(?:\.[\w-]+)+(?::\d+)?/", url):
        url = f"https://{url}"
    return without_session(checked(url).replace("&amp;", "&")).rstrip("?")


def find_feed(url: str) -> tuple[Fetched, Feed]:
    tried: dict[str, NotThere | None] = {}

    def first_feed(addresses: list[str]) -> tuple[Fetched, Feed] | None:
        for address in [each for each in addresses if each not in tried][:_MOST_TRIED]:
            try:
                tried[address] = None
                if feed := read_feed(fetched := fetch(address)):
                    return fetched, feed
            except NotThere as trouble:
                tried[address] = trouble
        return None

    if found := first_feed(topic_feeds(url)):
        return found
    if any(str(trouble) == str(closed_to_guests()) for trouble in tried.values()):
        raise closed_to_guests()
    page = fetch(urldefrag(url).url)
    if feed := read_feed(page):
        return page, feed
    html = (page.body or b"").decode(errors="replace")
    if found := first_feed(list(_offered(page.url, html))):
        return found
    if 'class="postbody"' not in html and 'id="login"' in html:
        raise closed_to_guests()
    raise Trouble(
        _(
            "No feed was found for this thread. Give the address of the thread itself, or of its Atom or RSS "
            "feed. On phpBB, an administrator turns feeds on under “General”, “Feed settings”, with those "
            "of topics."
        )
    )


def topic_feeds(url: str) -> list[str]:
    """As phpBB 3.2 and later have it, then with rewritten addresses, then as 3.0 and 3.1 had it."""
    if not (found := _TOPIC_PAGE.match(url)):
        return []
    board, topic = found.groups()
    return [f"{board}app.php/feed/topic/{topic}", f"{board}feed/topic/{topic}", f"{board}feed.php?t={topic}"]


def _offered(url: str, html: str) -> Iterator[str]:
    """The feeds that a page names. A whole board's would bring in every other thread."""
    links = [
        {name.lower(): unescape("".join(value)) for name, *value in _ATTRIBUTE.findall(tag)}
        for tag in _LINK.findall(html)
    ]
    feeds, pages = [], [url]
    for link in links:
        try:
            address = checked(without_session(urljoin(url, link.get("href", ""))).rstrip("?"))
        except (Trouble, ValueError):
            continue
        if re.search("atom|rss", link.get("type", "")):
            feeds.append(address)
        elif link.get("rel") == "canonical":
            pages.append(address)
    path = urlsplit(url).path.rstrip("/")
    yield from (feed for feed in feeds if _TOPIC_FEED.search(feed))
    if not re.search(r"(?i)phpbb|viewtopic\.php", html):
        yield from sorted(feeds, key=lambda feed: not urlsplit(feed).path.startswith(path))
    elif title := re.search(r'class="topic-title"><a href="([^"]{1,500})"', html):
        pages.append(urljoin(url, unescape(title[1])))
    yield from (feed for page in pages for feed in topic_feeds(page))
