"""The desk's two servers: its own, and the players' site, which has its own port."""

import socket
import threading
from contextvars import copy_context
from typing import Any

import uvicorn

from commands.web import SERVED_AT
from ledger.campaign import Ledger
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.intake.invitations import Invitations

LOOPBACK = "127.0.0.1"
EVERY_ADDRESS = "0.0.0.0"

_STOP_SECONDS = 5
_RUNS_ON = "desk runs the site on"  # a setting: host and port, or nothing


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port))
    except OSError as error:
        raise Refusal(
            _("Port {port} can't be used ({cause}). Choose another.", port=port, cause=error.strerror)
        ) from None


def server_of(app: Any, *, lifespan: bool = False) -> uvicorn.Server:
    # No access log: a link is a password.
    config = uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,
        lifespan="on" if lifespan else "off",
        timeout_graceful_shutdown=_STOP_SECONDS,
    )
    return uvicorn.Server(config)


class PlayersSite:
    """What `serve --players` runs. Once started, it starts again with the desk."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._running: tuple[uvicorn.Server, threading.Thread] | None = None
        self.host, self.port = LOOPBACK, 8001

    @property
    def address(self) -> str | None:
        return Invitations(self._ledger).setting(SERVED_AT) if self._running else None

    def resume(self) -> None:
        if setting := Invitations(self._ledger).setting(_RUNS_ON):
            host, port = setting.split()
            self.start(host, int(port))

    def start(self, host: str, port: int) -> None:
        from commands.web.app import application

        self.close()
        server = server_of(application(self._ledger, players=True), lifespan=True)
        listener = listen(host, port)
        self.host, self.port = host, listener.getsockname()[1]
        thread = threading.Thread(target=copy_context().run, args=(server.run, [listener]), daemon=True)
        thread.start()
        self._running = server, thread
        invitations = Invitations(self._ledger)
        invitations.remember(SERVED_AT, f"http://{host if host == LOOPBACK else _own_name()}:{self.port}")
        invitations.remember(_RUNS_ON, f"{host} {self.port}")

    def stop(self) -> None:
        self.close()
        Invitations(self._ledger).remember(_RUNS_ON, "")

    def close(self) -> None:
        if self._running:
            server, thread = self._running
            server.should_exit = True
            thread.join()
        self._running = None


def _own_name() -> str:
    """How others on the network reach this computer."""
    name = socket.gethostname()
    try:
        address = socket.gethostbyname(name)
    except OSError:
        return name
    return name if address.startswith("127.") else address
