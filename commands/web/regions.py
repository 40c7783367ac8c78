"""The elements of a page that are marked `data-live`, which an open page gets again only if they change."""

import re
from base64 import urlsafe_b64encode
from collections.abc import Iterator
from hashlib import blake2s
from typing import NamedTuple

# Users' text is escaped, so it can't pass for a tag.
_MARK = re.compile(r" data-live(?=[ >])")
_OPENING = re.compile(r'<(\w+)[^<>]*? id="([^"]+)"')


class Region(NamedTuple):
    id: str
    digest: str
    html: str  # whose `data-live` holds the digest
    start: int
    end: int


def regions_of(page: str, ignored: str = "") -> Iterator[Region]:
    """`ignored` differs each time that the page is made, and so changes no digest."""
    end = 0
    while mark := _MARK.search(page, end):
        start, end = page.rfind("<", 0, mark.start()), mark.end()
        if start < page.rfind(">", 0, end) or not (opening := _OPENING.match(page, start)):
            continue
        depth = 0
        for tag in re.compile(rf"<(/?){opening[1]}\b[^>]*?(/?)>").finditer(page, start):
            depth += -1 if tag[1] else not tag[2]
            if not depth:
                end = tag.end()
                break
        hashed = blake2s(page[start:end].replace(ignored, "").encode(errors="replace"), digest_size=6)
        digest = urlsafe_b64encode(hashed.digest()).decode()
        html = f'{page[start : mark.end()]}="{digest}"{page[mark.end() : end]}'
        yield Region(opening[2], digest, html, start, end)


def stamped(page: str, ignored: str = "") -> str:
    """The page with each region's digest, by which it later says what it has."""
    parts: list[str] = []
    end = 0
    for region in regions_of(page, ignored):
        parts += page[end : region.start], region.html
        end = region.end
    return "".join([*parts, page[end:]])


def changed(page: str, have: str, ignored: str = "") -> dict[str, str]:
    """By id, the regions whose digests aren't among those that a browser has."""
    digests = set(have.split("."))
    return {each.id: each.html for each in regions_of(page, ignored) if each.digest not in digests}
