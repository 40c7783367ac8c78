"""What each request passes before the desk sees it."""

from secrets import compare_digest, token_urlsafe

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from commands.web.listening import LOOPBACK
from ledger.i18n import LANGUAGES, N_, _, speaking

_CLOSED = N_(
    "This is a referee's desk. It opens only on their computer, with the link that it gave when it started."
)


class Guard:
    """The secret starts every address. A cookie would also go to the players' site, whatever its port."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self.secret = token_urlsafe(24)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return
        key, slash, _rest = scope["path"].removeprefix("/").partition("/")
        app = self._app
        if not (_is_local(scope) and compare_digest(key.encode(errors="replace"), self.secret.encode())):
            app = PlainTextResponse("\n\n".join(map(_closed, LANGUAGES)), 403)
        elif not slash:
            app = RedirectResponse(f"/{self.secret}/", 303)
        await app({**scope, "root_path": f"/{self.secret}"}, receive, send)


def _is_local(scope: Scope) -> bool:
    """Not by a name that another site points at this computer, nor from a form of another site."""
    headers, port = Headers(scope=scope), scope["server"][1]
    host = headers.get("host", "")
    is_own_host = (host if ":" in host else f"{host}:80") in (f"{LOOPBACK}:{port}", f"localhost:{port}")
    return is_own_host and headers.get("origin", f"http://{host}") == f"http://{host}"


def _closed(code: str) -> str:
    with speaking(code):
        return _(_CLOSED)
