import threading
import webbrowser
from contextlib import closing, suppress

import click

from commands.console.output import say
from commands.console.session import Session, subcommand
from commands.web.listening import LOOPBACK, listen, run_until_stopped, server_of
from ledger.i18n import N_, _


@subcommand("desk", N_("Open the referee's desk in the browser, where everything can be done."))
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    metavar="P",
    help=N_("The port (default: a free one)."),
)
@click.option("--no-browser", is_flag=True, help=N_("Only print the desk's link."))
def command(session: Session, port: int, no_browser: bool) -> None:
    from commands.desk.app import application
    from commands.desk.guard import Guard
    from commands.desk.state import DeskState

    with (
        listen(LOOPBACK, port) as listener,
        closing(DeskState(session.folder, session.chosen_language)) as desk,
        suppress(KeyboardInterrupt),
    ):
        app = Guard(application(desk))
        server = server_of(app)
        desk.on_leaving = lambda: setattr(server, "should_exit", True)
        link = f"http://{LOOPBACK}:{listener.getsockname()[1]}/{app.secret}/"
        say(_("Your desk is at this link, which is for you alone:"))
        say(f"    {link}")
        say(_("Leave this window open while you use it. Ctrl-C stops it."))
        if not no_browser:  # some browsers don't return until they are closed
            threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
        run_until_stopped(server, listener)
