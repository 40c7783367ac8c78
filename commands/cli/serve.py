import socket

import click

from commands.output import say
from commands.session import Session, subcommand
from ledger.errors import Refusal
from ledger.i18n import N_, _
from projections.public import public_path

LOOPBACK = "127.0.0.1"

port_option = click.option(
    "--port", type=click.IntRange(0, 65535), default=8001, metavar="P", help=N_("The port (default: 8001).")
)


@subcommand("serve", N_("Serve the campaign's site, from the public tables alone."))
@port_option
@click.option(
    "--host", default=LOOPBACK, metavar="H", help=N_("The address to listen on (default: 127.0.0.1).")
)
def command(session: Session, port: int, host: str) -> None:
    serve(session, port=port, host=host)


def serve(session: Session, *, port: int, host: str = LOOPBACK) -> None:
    import uvicorn

    from projections.site.plugin import site

    session.refresh()
    opened = session.ledger.opened
    datasette = site(public_path(session.ledger), opened.name, opened.rules)
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise Refusal(
            _(
                "Port {port} of {host} can't be used ({cause}). Choose another with --port.",
                port=port,
                host=host,
                cause=error.strerror,
            )
        ) from None
    say(_("The site is at {url} (Ctrl-C stops it).", url=f"http://{host}:{listener.getsockname()[1]}/"))
    uvicorn.Server(uvicorn.Config(datasette.app(), log_level="warning", lifespan="on")).run([listener])
