"""Asking a forum for one page, within limits on size, time and redirections."""

import threading
import time
from collections.abc import Mapping
from concurrent.futures import Future
from contextvars import copy_context
from functools import cache
from importlib.metadata import version
from typing import NamedTuple
from urllib.parse import urlsplit

import httpx

from commands import outbound
from ledger import limits
from ledger.errors import Refusal
from ledger.i18n import _

_AGENT = f"campaign-ledger/{version('campaign-ledger')} (feed reader)"
_ACCEPT = "application/atom+xml, application/rss+xml, application/xml;q=0.9, text/html;q=0.8, */*;q=0.5"
_LONGEST_PAUSE = 24 * 3600
_trusted = cache(httpx.create_ssl_context)  # reading the authorities takes longer than a fetch


class Trouble(Refusal):
    """Why a forum gave no feed."""

    pause = 0  # the seconds for which it asked to be left alone


class NotThere(Trouble):
    """It answered, but has nothing at that address for a guest."""


class Fetched(NamedTuple):
    url: str  # after any redirection
    body: bytes | None  # None if it hasn't changed
    headers: Mapping[str, str]
    has_moved: bool  # for good


def checked(url: str) -> str:
    """A web address, and never a file or another scheme."""
    try:
        parts = urlsplit(url)
        is_web = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_web = False
    if not is_web or not url.isprintable() or len(url) > limits.LINE_CHARACTERS:
        raise Trouble(_("A thread's address starts with http:// or https://."))
    if "@" in parts.netloc:
        raise Trouble(_("Give the address with no name or password in it: the thread is read as a guest."))
    return url


def closed_to_guests() -> NotThere:
    return NotThere(_("The forum doesn't let guests read this thread. Open it to them, or paste its posts."))


def fetch(url: str, conditions: Mapping[str, str] | None = None) -> Fetched:
    """On a thread of its own, since a forum that answers drop by drop meets no socket's timeout."""
    answer, give_up = Future[Fetched](), time.monotonic() + limits.FEED_SECONDS

    def ask() -> None:
        try:
            answer.set_result(_ask(url, conditions or {}, give_up))
        except Exception as fault:
            answer.set_exception(fault)

    threading.Thread(target=copy_context().run, args=(ask,), daemon=True).start()
    try:
        return answer.result(limits.FEED_SECONDS)
    except (TimeoutError, httpx.TimeoutException):
        raise Trouble(
            _("The forum didn't answer within {count} seconds.", count=limits.FEED_SECONDS)
        ) from None
    except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError) as fault:
        if "CERTIFICATE" in str(fault):
            raise Trouble(_("The forum's certificate can't be trusted. It may have expired.")) from None
        raise Trouble(_("The forum can't be reached: it may be down, or have another address.")) from None


def _ask(url: str, conditions: Mapping[str, str], give_up: float) -> Fetched:
    headers = {"user-agent": _AGENT, "accept": _ACCEPT, "accept-encoding": "gzip", **conditions}
    statuses: list[int] = []
    with httpx.Client(headers=headers, timeout=limits.FEED_SECONDS, verify=_trusted()) as client:
        for _hop in range(limits.FEED_REDIRECTIONS + 1):
            outbound.check_host(urlsplit(checked(url)).hostname)
            with client.stream("GET", url) as response:
                if response.next_request is None:
                    has_moved = bool(statuses) and {301, 308}.issuperset(statuses)
                    return Fetched(url, _body(response, give_up), dict(response.headers), has_moved)
                url = str(response.next_request.url)
                statuses.append(response.status_code)
            if any(sign in url.lower() for sign in ("mode=login", "/login", "/connexion")):
                raise closed_to_guests()
    raise Trouble(_("The forum redirects more than {count} times.", count=limits.FEED_REDIRECTIONS))


def _body(response: httpx.Response, give_up: float) -> bytes | None:
    status = response.status_code
    if status == 304:
        return None
    if status in (401, 403):
        raise closed_to_guests()
    if status in (404, 410):
        raise NotThere(
            _("The forum has nothing at this address (error {status}): it may have moved.", status=status)
        )
    if status != 200:
        trouble = Trouble(_("The forum is down or busy (error {status}).", status=status))
        asked = response.headers.get("retry-after", "")
        trouble.pause = min(int(asked[:9]), _LONGEST_PAUSE) if asked.isdecimal() else 0
        raise trouble
    body = bytearray()
    for chunk in response.iter_bytes():
        body += chunk
        if len(body) > limits.FEED_BYTES:
            raise Trouble(_("The forum's answer is larger than {size} MB.", size=limits.FEED_BYTES // 2**20))
        if time.monotonic() > give_up:
            raise TimeoutError
    return bytes(body)
