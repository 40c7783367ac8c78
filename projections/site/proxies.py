"""Where visitors reach the site, when a proxy stands in front of it."""

import re
from collections.abc import Container
from urllib.parse import quote, unquote, urlsplit

from starlette.requests import Request
from starlette.types import Scope

_HOST = re.compile(rb"[\w.:\[\]-]+")
_FORWARDED = re.compile(rb'\b(host|proto)="?([^";,]+)', re.IGNORECASE)
_LOOPBACK = re.compile(r"(127(\.\d+){3}|localhost|\[::1\])(:\d+)?")
_SIGNS_OF_A_PROXY = {"forwarded", "via", "x-forwarded-for", "x-forwarded-proto", "x-real-ip"}
_PREFIX = "site_prefix"  # in a scope. Each mount lengthens `root_path`


def under_prefix(scope: Scope, address: str, names: Container[str]) -> Scope:
    """The request as the visitor made it, whether a proxy passed on the path of `address` or stripped it.

    `names` are those with which the site's own paths start, since the prefix may be one of them.
    """
    mount, stated = scope.get("root_path", ""), unquote(urlsplit(address).path).rstrip("/")
    prefix, path = stated if stated.endswith(mount) else mount, scope["path"]
    passed = mount
    if not mount and f"{path}/".startswith(f"{prefix}/"):
        rest = path.removeprefix(prefix)
        if _first_name(path) not in names or (rest and _first_name(rest) in names):
            passed = prefix
    raw_path = quote(prefix).encode() + _raw_path_after(scope, passed)
    paths = {"path": prefix + (path.removeprefix(passed) or "/"), "raw_path": raw_path}
    return {**_with_forwarded_host(scope), **paths, "root_path": prefix, _PREFIX: prefix}


def without_prefix(scope: Scope) -> Scope:
    """As the site would get the request at the root of a host."""
    prefix = scope.get("root_path", "")
    paths = {"path": scope["path"].removeprefix(prefix), "raw_path": _raw_path_after(scope, prefix)}
    return {**scope, **paths, "root_path": ""}


def root_of(scope: Scope) -> str:
    """What every link starts with: "/", or "/war/"."""
    return f"{quote(scope[_PREFIX])}/"


def _first_name(path: str) -> str:
    return re.split("[/.]", path[1:])[0]


def _raw_path_after(scope: Scope, prefix: str) -> bytes:
    raw: bytes = scope.get("raw_path") or quote(scope["path"]).encode()
    return b"/" + b"/".join(raw.partition(b"?")[0].split(b"/")[prefix.count("/") + 1 :])


def _with_forwarded_host(scope: Scope) -> Scope:
    """With the host and scheme that a proxy passes on. Whoever lies about them misleads nobody else."""
    headers = dict(scope["headers"])
    told = {key.lower(): value for key, value in _FORWARDED.findall(headers.get(b"forwarded", b""))[::-1]}
    host, scheme = (
        headers.get(b"x-forwarded-" + key, told.get(key, b"")).partition(b",")[0].strip()
        for key in (b"host", b"proto")
    )
    if _HOST.fullmatch(host):
        others = [(name, value) for name, value in scope["headers"] if name != b"host"]
        scope = {**scope, "headers": [*others, (b"host", host)]}
    return {**scope, "scheme": "https"} if scheme == b"https" else scope


def origin_of(request: Request, address: str) -> str:
    """The site's scheme and host. Nothing if a proxy hides them: relative links still lead right."""
    if address:
        return "{}://{}".format(*urlsplit(address))
    host = request.headers.get("host", "localhost")
    if _LOOPBACK.fullmatch(host) and _SIGNS_OF_A_PROXY.intersection(request.headers):
        return ""
    return f"{request.scope['scheme']}://{host}"
