"""A web service's request for a pause. Apprise would keep it to itself, or sleep and then send again."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any

import requests

_TOO_MANY, _UNAVAILABLE = 429, 503
_LONGEST_SECONDS = 7 * 24 * 3600  # more is a mistake, and would silence the address for good


@dataclass
class Pause:
    status: int | None = None
    seconds: float = 0


_pause: ContextVar[Pause] = ContextVar("pause")
_send = requests.Session.send


@contextmanager
def listening_for_pause() -> Iterator[Pause]:
    """Within it, a request that is told to wait fails at once, and fills in the pause."""
    requests.Session.send = _send_and_listen  # type: ignore[method-assign, assignment]
    token = _pause.set(pause := Pause())
    try:
        yield pause
    finally:
        _pause.reset(token)


def _send_and_listen(session: requests.Session, request: Any, **options: Any) -> requests.Response:
    response = _send(session, request, **options)
    if (pause := _pause.get(None)) and response.status_code in (_TOO_MANY, _UNAVAILABLE):
        pause.status, pause.seconds = response.status_code, min(_seconds_asked(response), _LONGEST_SECONDS)
        response.raise_for_status()
    return response


def _seconds_asked(response: requests.Response) -> float:
    """The longest of what the headers and the body say. Telegram says it under `parameters`."""
    header, asked = response.headers.get("Retry-After", ""), [0.0]
    for read in (
        lambda: header,
        lambda: parsedate_to_datetime(header).timestamp() - time.time(),
        lambda: response.json()["retry_after"],
        lambda: response.json()["parameters"]["retry_after"],
    ):
        with suppress(ValueError, LookupError, TypeError):
            asked.append(float(read()))
    return max(asked)
