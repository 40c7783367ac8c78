"""Where a page is: on the live site, and as a published file."""

import re
from hashlib import sha256
from typing import NamedTuple
from urllib.parse import quote, urlencode, urlsplit

from ledger.names import fold

GROUND = "ground"  # the page whose names are those of files

_PLAIN = re.compile(r"[A-Za-z0-9]+(-[A-Za-z0-9]+)*")
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)


class Address(NamedTuple):
    page: str  # "" is the home page; one with a dot is a file, such as "feed.atom"
    name: str | None = None
    query: tuple[tuple[str, str], ...] = ()

    @property
    def url(self) -> str:
        path = f"/{self.page}" if self.name is None else f"/{self.page}/{quote(self.name, safe='')}"
        return f"{path}?{urlencode(self.query)}" if self.query else path

    @property
    def file(self) -> str:
        if "." in self.page:
            return self.page
        if self.page == GROUND:
            return f"{GROUND}/{self.name}"
        parts = [] if self.name is None else [file_name(self.name)]
        parts += [f"{key}-{file_name(value)}" for key, value in self.query]
        return f"{self.page}/{'.'.join(parts)}.html" if parts else f"{self.page or 'index'}.html"


def file_name(name: str) -> str:
    """A name that any disk and any host accept, and that no other name gives."""
    if _PLAIN.fullmatch(name) and not _RESERVED_ON_WINDOWS.fullmatch(name):
        return name
    letters = "-".join(re.findall("[a-z0-9]+", fold(name)))[:40]
    return f"{letters or 'x'}_{sha256(name.encode()).hexdigest()[:10]}"


def web_address(text: str | None) -> str | None:
    """The text, if it is an http or https address."""
    try:
        parts = urlsplit(text or "")
    except ValueError:
        return None
    return text if text and text.lower().startswith(("http://", "https://")) and parts.netloc else None
