"""What each request passes before Datasette sees it."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from datasette.utils.asgi import Request

from commands.web import JOIN_PATH
from commands.web.freshness import Freshness
from commands.web.limits import BODY_BYTES, BODY_SECONDS
from ledger.core.model import Json
from ledger.i18n import _, speaking
from projections.site.plugin import CampaignDatasette

TOKEN_KEY = "invitation_token"

_Receive = Callable[[], Awaitable[Any]]
_Send = Callable[[Any], Awaitable[None]]
_STATIC = ("/static/", "/-/static/")


class Gate:
    def __init__(self, datasette: CampaignDatasette, language: str, freshness: Freshness) -> None:
        self._datasette = datasette
        self._app = datasette.app()
        self._language = language
        self._freshness = freshness

    async def __call__(self, scope: Any, receive: _Receive, send: _Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        scope = _without_token(scope)
        if TOKEN_KEY in scope:
            send = _without_referrer(send)
        if not scope["path"].startswith(_STATIC):
            await self._freshness.ensure()
        with speaking(self._language):
            if scope["method"] in ("GET", "HEAD"):
                await self._app(scope, receive, send)
            elif refusal := await self._post(scope, receive, send):
                response = await apology(self._datasette, Request(scope, receive), *refusal)
                await response.asgi_send(send)

    async def _post(self, scope: Json, receive: _Receive, send: _Send) -> tuple[int, str] | None:
        """Answers, or returns a status and the words of a refusal."""
        unreadable = 400, _("This form can't be read. Nothing was changed.")
        try:
            async with asyncio.timeout(BODY_SECONDS):
                body = await _body(receive)
        except (TimeoutError, ConnectionError):
            return unreadable
        if body is None:
            return 413, _("This form is too long. Nothing was changed.")
        answer: list[Json] = []

        async def replay() -> Json:
            return {"type": "http.request", "body": body}

        async def keep(message: Json) -> None:
            answer.append(message)

        try:
            await self._app(scope, replay, keep)
        except Exception:  # only the CSRF check is outside Datasette's error handler, and it trusts its input
            return unreadable
        if _failed_csrf(answer[0]):
            return 403, _(
                "This form has expired, or comes from another site. Nothing was changed: "
                "load the page again, with cookies allowed."
            )
        for message in answer:
            await send(message)
        return None


async def apology(datasette: CampaignDatasette, request: Any, status: int, message: str) -> Any:
    return await datasette.respond(
        request, lambda visit: visit.render("error.html", status=status, message=message), status=status
    )


async def _body(receive: _Receive) -> bytes | None:
    """None if it is over the limit, whatever length it claims."""
    body = b""
    while len(body) <= BODY_BYTES:
        message = await receive()
        if message["type"] != "http.request":
            raise ConnectionError
        body += message.get("body", b"")
        if not message.get("more_body"):
            break
    return body if len(body) <= BODY_BYTES else None


def _failed_csrf(start: Json) -> bool:
    """Datasette's check answers with one bare line of English, and no header but its type."""
    return bool(start["status"] == 403 and len(start["headers"]) == 1)


def _without_token(scope: Json) -> Json:
    """Takes an invitation's token out of the address, so that no page, redirect or log can repeat it."""
    if not scope["path"].startswith(f"{JOIN_PATH}/"):
        return scope
    token = scope["path"].removeprefix(f"{JOIN_PATH}/").rstrip("/.,)")  # as a chat program may link it
    return scope | {"path": JOIN_PATH, "raw_path": JOIN_PATH.encode(), "query_string": b"", TOKEN_KEY: token}


def _without_referrer(send: _Send) -> _Send:
    async def send_private(message: Json) -> None:
        if message["type"] == "http.response.start":
            private = {b"referrer-policy": b"no-referrer", b"cache-control": b"private, no-store"}
            others = [(name, value) for name, value in message["headers"] if name.lower() not in private]
            message = message | {"headers": [*others, *private.items()]}
        await send(message)

    return send_private
