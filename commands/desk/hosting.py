"""The players' site, which the desk runs on a port of its own."""

import threading
from contextvars import copy_context

import uvicorn

from commands.web import SERVED_AT
from commands.web.listening import DEFAULT_PORT, LOOPBACK, address_of, listen, reachable_name, server_of
from ledger.campaign import Ledger
from ledger.i18n import N_
from ledger.intake.invitations import Invitations

EVERY_ADDRESS = "0.0.0.0"

_RUNS_ON = "desk runs the site on"  # a setting: host and port, or nothing


class PlayersSite:
    """What `serve --players` runs. Once started, it starts again with the desk."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._running: tuple[uvicorn.Server, threading.Thread] | None = None
        self.host, self.port = LOOPBACK, DEFAULT_PORT

    @property
    def address(self) -> str | None:
        return Invitations(self._ledger).setting(SERVED_AT) if self._running else None

    def resume(self) -> None:
        if setting := Invitations(self._ledger).setting(_RUNS_ON):
            host, port = setting.split()
            self.start(host, int(port))

    def start(self, host: str, port: int) -> None:
        from commands.web.app import application
        from commands.web.open_pages import OpenPages

        self.close()
        pages = OpenPages()
        server = server_of(application(self._ledger, players=True, open_pages=pages), on_stop=pages.stop)
        listener = listen(host, port, N_("Port {port} can't be used ({cause}). Choose another."))
        self.host, self.port = host, listener.getsockname()[1]
        thread = threading.Thread(target=copy_context().run, args=(server.run, [listener]), daemon=True)
        thread.start()
        self._running = server, thread
        invitations = Invitations(self._ledger)
        invitations.remember(SERVED_AT, address_of(reachable_name(host), self.port))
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
