"""The socket and the server under the site and the desk."""

import os
import signal
import socket
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ledger.errors import Refusal
from ledger.i18n import N_, _

if TYPE_CHECKING:
    import uvicorn

LOOPBACK = "127.0.0.1"
DEFAULT_PORT = 8001
EVERY_ADDRESS = ("", "0.0.0.0", "::")

_STOP_SECONDS = 5
_IDLE_SECONDS = 130  # longer than a proxy's, which might else send a form as the connection closes
_UNUSABLE = N_("Port {port} of {host} can't be used ({cause}). Choose another with --port.")


def listen(host: str, port: int, unusable: str = _UNUSABLE) -> socket.socket:
    """`unusable` is the untranslated refusal."""
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise Refusal(_(unusable, port=port, host=host, cause=error.strerror)) from None
    # Or each answer's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def reachable_name(host: str) -> str:
    """How others reach a server that listens there."""
    if host not in EVERY_ADDRESS:
        return host
    name = socket.gethostname()
    try:
        address = socket.gethostbyname(name)
    except OSError:
        return name
    return name if address.startswith("127.") else address


def server_of(
    app: Any, *, proxies: str | None = None, on_stop: Callable[[], None] = lambda: None
) -> "uvicorn.Server":
    """`proxies` are believed about a visitor's address. `on_stop` comes before it waits for its answers."""
    import uvicorn

    class Server(uvicorn.Server):
        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            on_stop()
            await super().shutdown(sockets)

    config = uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,  # a link is a password
        lifespan="off",
        timeout_keep_alive=_IDLE_SECONDS,
        timeout_graceful_shutdown=_STOP_SECONDS,
        forwarded_allow_ips=os.environ.get("FORWARDED_ALLOW_IPS", proxies),
    )
    return Server(config)


def run_until_stopped(server: "uvicorn.Server", listener: socket.socket) -> None:
    """Returns when the system or a closed window asks it to stop, so that the caller can tidy up."""
    for name in ("SIGTERM", "SIGHUP", "SIGBREAK"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, lambda *_details: setattr(server, "should_exit", True))
    server.run([listener])
