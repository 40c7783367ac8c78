from contextlib import suppress

import click

from commands.console.output import say, warn
from commands.console.session import Session, subcommand
from commands.web import SERVED_AT
from commands.web.listening import EVERY_ADDRESS, LOOPBACK, address_of, listen, run_until_stopped, server_of
from ledger.i18n import N_, _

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
def command(session: Session, port: int, host: str, players: bool, url: str | None) -> None:
    if url is not None:
        from commands.inviting import set_public_address
        from ledger.intake.invitations import Invitations

        set_public_address(Invitations(session.ledger), url)
    serve(session, port=port, host=host, players=players)


def serve(session: Session, *, port: int, host: str = LOOPBACK, players: bool = False) -> None:
    """Run the site until Ctrl-C, which uvicorn raises again once it has stopped."""
    session.service.refresh()
    with listen(host, port) as listener, suppress(KeyboardInterrupt):
        from commands.ticking import ticking
        from commands.web.app import application
        from commands.web.open_pages import OpenPages
        from ledger.intake.invitations import Invitations

        session.service.back_up()  # if one is due, now rather than while the first visitors wait
        open_pages = OpenPages()
        app = application(session.ledger, players=players, open_pages=open_pages)
        address = address_of(LOOPBACK if host in EVERY_ADDRESS else host, listener.getsockname()[1])
        if players:
            Invitations(session.ledger).remember(SERVED_AT, address)
        say(_("The site is at {url} (Ctrl-C stops it).", url=f"{address}/"))
        if players:
            say(_("Players can give orders. Make each one's link with “campaign invite NAME”."))
            if host not in (LOOPBACK, "::1", "localhost"):
                warn(_("Over plain http, others on the network can read a player's link. Prefer https."))
        with ticking(session.service):
            run_until_stopped(server_of(app, on_stop=open_pages.stop), listener)
