"""Where visitors reach the site, when a proxy stands in front of it."""

import re
from typing import Any

from ledger.core.model import Json

_HOST = re.compile(rb"[\w.:\[\]-]+")
_FORWARDED = re.compile(rb'\b(host|proto)="?([^";,]+)', re.IGNORECASE)
_LOOPBACK = re.compile(r"(127(\.\d+){3}|localhost|\[::1\])(:\d+)?")
_SIGNS_OF_A_PROXY = {"forwarded", "via", "x-forwarded-for", "x-forwarded-proto", "x-real-ip"}


def as_asked(scope: Json) -> Json:
    """With the host and scheme that a proxy passes on. Whoever lies about them misleads only himself."""
    headers = dict(scope["headers"])
    told = {key.lower(): value for key, value in _FORWARDED.findall(headers.get(b"forwarded", b""))[::-1]}
    host, scheme = (
        headers.get(b"x-forwarded-" + key, told.get(key, b"")).partition(b",")[0].strip()
        for key in (b"host", b"proto")
    )
    if _HOST.fullmatch(host):
        others = [(name, value) for name, value in scope["headers"] if name != b"host"]
        scope = scope | {"headers": [*others, (b"host", host)]}
    return scope | {"scheme": "https"} if scheme == b"https" else scope


def origin_of(request: Any) -> str:
    """Nothing if a proxy hides it: relative links still lead to the right place."""
    if _LOOPBACK.fullmatch(request.host) and _SIGNS_OF_A_PROXY & request.headers.keys():
        return ""
    return f"{request.scheme}://{request.host}"
