"""What every private page goes through, a player's or the referee's: its form, its checks and its errors."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar
from urllib.parse import parse_qsl

from anyio import to_thread
from itsdangerous import BadData, URLSafeSerializer
from starlette.applications import Starlette
from starlette.datastructures import FormData
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from commands.console.output import warn
from commands.web.limits import BODY_BYTES, BODY_SECONDS
from ledger.errors import Unavailable
from ledger.i18n import LANGUAGES, _, speaking
from ledger.i18n.terminal import writing_pages
from projections.site.live import FOR_GOOD, HEADERS, explained

_PRIVATE_HEADERS = HEADERS | {"cache-control": "no-store", "cross-origin-resource-policy": "same-origin"}
_MOST_FIELDS = 10_000


@dataclass(frozen=True)
class Page:
    """`show` answers GET, and `take` a form. Each is given its section's kind of visit, on a thread."""

    path: str  # without its first slash
    show: Callable[[Any], Response] | None = None
    take: Callable[[Any], Any] | None = None
    waits_its_turn: bool = True  # False if it need not wait for its visitor's other requests, nor they for it
    most_bytes: int = BODY_BYTES
    is_password: bool = False  # its address is all the proof that it asks, and is never sent on


_Page = TypeVar("_Page", bound=Page)


class Section(ABC, Generic[_Page]):
    """The part of the application that one kind of visitor sees: the site, or the desk."""

    def __init__(self, key: str) -> None:
        self._tokens = URLSafeSerializer(key, "csrftoken")

    @abstractmethod
    def language(self, request: Request) -> str: ...

    @abstractmethod
    async def answer(self, page: _Page, request: Request, form: FormData) -> Response:
        """For a visitor who was admitted, and whose form is their own."""

    @abstractmethod
    async def error_page(self, request: Request, status: int, message: str) -> Response: ...

    async def admit(self, page: _Page, request: Request) -> str | Response:
        """Who the visitor is, as their forms' tokens name them, or the answer that turns them away."""
        return ""

    def application(self, pages: Iterable[_Page], others: Iterable[BaseRoute]) -> ASGIApp:
        """It can be mounted under any path."""
        routes = [
            Route(
                f"/{page.path}", partial(self._serve, page), methods=["GET", "POST"] if page.take else ["GET"]
            )
            for page in pages
        ]
        app = Starlette(routes=[*routes, *others], exception_handlers={HTTPException: self._apologise})

        async def in_its_language(scope: Scope, receive: Receive, send: Send) -> None:
            if scope["type"] == "http":
                with speaking(self.language(Request(scope))):
                    await app(scope, receive, send)

        return in_its_language

    def csrf_token(self, visitor: str, *notes: str) -> str:
        """For the field `csrftoken`. The notes come back with the form, as `request.state.notes`."""
        return self._tokens.dumps([visitor, *notes])

    async def _serve(self, page: _Page, request: Request) -> Response:
        form, is_post = FormData(), request.method == "POST"
        try:
            if isinstance(visitor := await self.admit(page, request), Response):
                response = visitor
            else:
                if is_post:
                    form = await _form_of(request, page.most_bytes)
                    self._check_origin(page, request, form, visitor)
                with writing_pages():
                    response = await self.answer(page, request, form)
        except Exception as error:
            response = await self._apologise(request, error)
        finally:
            await form.close()
        is_lasting = response.headers.get("cache-control") == FOR_GOOD  # a map's ground, which is public
        response.headers.update(_PRIVATE_HEADERS | ({"cache-control": FOR_GOOD} if is_lasting else {}))
        if page.is_password:
            response.headers["referrer-policy"] = "no-referrer"
        return response

    def _check_origin(self, page: Page, request: Request, form: FormData, visitor: str) -> None:
        """A form must come from a page that this section made for this visitor."""
        if not (token := str(form.get("csrftoken", ""))).isascii():
            raise _unreadable()
        try:
            holder, *request.state.notes = self._tokens.loads(token)
        except BadData:
            holder = None
        is_foreign = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if is_foreign or not (holder == visitor or page.is_password):
            message = _(
                "This form has expired, or comes from another site. Nothing was changed: "
                "load the page again, with cookies allowed."
            )
            raise HTTPException(403, message)

    async def _apologise(self, request: Request, error: Exception) -> Response:
        if isinstance(error, Unavailable):  # what is wrong with the store is for the referee's terminal
            warn(str(error))
            message = _(
                "The ledger can't be reached just now. Reload this page in a moment: "
                "an order that is sent again is not applied twice."
            )
            error = HTTPException(503, message)
        response = await self.error_page(request, *explained(error))
        response.headers.update(_PRIVATE_HEADERS | (getattr(error, "headers", None) or {}))
        return response


def browsers_language(request: Request) -> str:
    wanted = (part.strip()[:2] for part in request.headers.get("accept-language", "").split(","))
    return next((code for code in wanted if code in LANGUAGES), "en")


def link_token(request: Request) -> str:
    return str(request.path_params["token"]).rstrip("/.,)")  # as a chat program may link it


async def _form_of(request: Request, most_bytes: int) -> FormData:
    request = _within_limit(request, most_bytes)
    try:
        async with asyncio.timeout(BODY_SECONDS * most_bytes / BODY_BYTES):
            if request.headers.get("content-type", "").startswith("multipart/"):
                return await request.form(max_fields=_MOST_FIELDS, max_part_size=most_bytes)
            # Starlette would read a program's unescaped UTF-8 as Latin-1.
            text = (await request.body()).decode()
        fields = partial(parse_qsl, text, keep_blank_values=True, max_num_fields=_MOST_FIELDS)
        return FormData([*(fields() if len(text) <= BODY_BYTES else await to_thread.run_sync(fields))])
    except HTTPException as error:
        raise (error if error.status_code == 413 else _unreadable()) from None
    except (ValueError, TimeoutError, ClientDisconnect):
        raise _unreadable() from None


def _within_limit(request: Request, most_bytes: int) -> Request:
    """Its body is refused unread if it claims to be too large, and else as soon as it proves to be.

    Starlette's own limit would answer with a bare line of English, in place of a page.
    """
    received = 0

    async def receive() -> Message:
        nonlocal received
        message = await request.receive()
        received += len(message.get("body", b""))
        if received > most_bytes:
            raise _too_large(most_bytes)
        return message

    if int(request.headers.get("content-length", 0)) > most_bytes:
        raise _too_large(most_bytes)
    return Request(request.scope, receive)


def _too_large(most_bytes: int) -> HTTPException:
    if not (size := most_bytes // 2**20):
        return HTTPException(413, _("This form is too long. Nothing was changed."))
    message = _(
        "This is too large: the desk takes at most {size} MB here, all files together. Nothing was changed.",
        size=size,
    )
    return HTTPException(413, message)


def _unreadable() -> HTTPException:
    return HTTPException(400, _("This form can't be read. Nothing was changed."))
