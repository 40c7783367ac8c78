import socket
from contextlib import suppress

import click

from commands.console.output import say, warn
from commands.console.session import Session, subcommand
from commands.web import SERVED_AT
from ledger.errors import Refusal
from ledger.i18n import N_, _

LOOPBACK = "127.0.0.1"

_EVERY_ADDRESS = ("", "0.0.0.0", "::")
_STOP_SECONDS = 5

port_option = click.option(
    "--port", type=click.IntRange(0, 65535), default=8001, metavar="P", help=N_("The port (default: 8001).")
)


@subcommand("serve", N_("Serve the campaign's site, from the public tables alone."))
@port_option
@click.option(
    "--host", default=LOOPBACK, metavar="H", help=N_("The address to listen on (default: 127.0.0.1).")
)
@click.option("--players", is_flag=True, help=N_("Let invited players read their brief and give orders."))
@click.option("--url", metavar="URL", help=N_("The site's address as players reach it. It is remembered."))
def command(session: Session, port: int, host: str, players: bool, url: str | None = None) -> None:
    if url is not None:
        from commands.inviting import set_public_address
        from ledger.intake.invitations import Invitations

        set_public_address(Invitations(session.ledger), url)
    serve(session, port=port, host=host, players=players)


def serve(session: Session, *, port: int, host: str = LOOPBACK, players: bool = False) -> None:
    """Until Ctrl-C, which uvicorn raises again once it has stopped."""
    session.refresh()
    with _listener(host, port) as listener, suppress(KeyboardInterrupt):
        import uvicorn

        from commands.web.app import application
        from commands.web.ticking import ticking
        from ledger.intake.invitations import Invitations

        app = application(session.ledger, players=players)
        address = _address(host, listener.getsockname()[1])
        if players:
            Invitations(session.ledger).remember(SERVED_AT, address)
        say(_("The site is at {url} (Ctrl-C stops it).", url=f"{address}/"))
        if players:
            say(_("Players can give orders. Make each one's link with “campaign invite NAME”."))
            if host not in (LOOPBACK, "::1", "localhost"):
                warn(_("Over plain http, others on the network can read a player's link. Prefer https."))
        # No access log: an invitation's link is a password.
        config = uvicorn.Config(
            app, log_level="warning", access_log=False, lifespan="on", timeout_graceful_shutdown=_STOP_SECONDS
        )
        with ticking(session.service):
            uvicorn.Server(config).run([listener])


def _listener(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise Refusal(
            _(
                "Port {port} of {host} can't be used ({cause}). Choose another with --port.",
                port=port,
                host=host,
                cause=error.strerror,
            )
        ) from None


def _address(host: str, port: int) -> str:
    name = LOOPBACK if host in _EVERY_ADDRESS else host
    return f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}"
