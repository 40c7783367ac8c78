import ctypes
import gc
import platform
import sys
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from commands.console.output import print_json, print_link, say, warn
from commands.console.session import Session, json_option, subcommand
from commands.host import KEEPER
from commands.web import SERVED_AT
from commands.web.listening import (
    DEFAULT_PORT,
    LOOPBACK,
    address_of,
    listen,
    reachable_name,
    run_until_stopped,
    server_of,
)
from ledger.errors import Refusal
from ledger.i18n import N_, _

if TYPE_CHECKING:
    from commands.host.records import Records

# Whose word is taken for a visitor's address: a proxy on this computer, or on its private network.
_PROXIES = "127.0.0.0/8,::1,10.0.0.0/8,172.16.0.0/12,192.168.0.0/16,fc00::/7"

_M_ARENA_MAX = -8


@subcommand(
    "host", N_("Serve every campaign in a folder, each with its site, its desk, its clock and its news.")
)
@click.argument("root", metavar="DIR", type=click.Path(path_type=Path, file_okay=False))
@click.option("--port", type=click.IntRange(0, 65535), metavar="P", help=N_("The port (default: 8001)."))
@click.option(
    "--host", default=LOOPBACK, metavar="H", help=N_("The address to listen on (default: 127.0.0.1).")
)
@click.option("--url", metavar="URL", help=N_("The site's address as players reach it. It is remembered."))
@click.option(
    "--store",
    metavar="URL",
    help=N_("Keep the host's records and its new campaigns in this PostgreSQL database. It is remembered."),
)
@click.option("--keeper-link", is_flag=True, help=N_("Print a private link for the host's keeper, and stop."))
@click.option(
    "--restore",
    metavar="BACKUPS",
    type=click.Path(path_type=Path),
    help=N_("Bring back from a host's backups all that DIR lacks, and stop."),
)
@json_option
def command(
    session: Session,
    root: Path,
    port: int | None,
    host: str,
    url: str | None,
    store: str | None,
    keeper_link: bool,
    restore: Path | None,
    as_json: bool,
) -> None:
    from commands.host.backups import find_backups
    from commands.host.records import Records
    from commands.inviting import set_public_address
    from ledger.store import STORE_FILE

    if keeper_link and restore:
        raise click.UsageError(_("Give only one of --keeper-link and --restore."))
    if (root / STORE_FILE).exists():
        raise Refusal(
            _("{folder} is a campaign. Give the folder that holds the campaigns' folders.", folder=root)
        )
    backups = restore and find_backups(restore)
    with closing(Records(root, store)) as records:
        if url is not None:
            set_public_address(records.links, url)
        if backups:
            _restore(backups, root, records, as_json)
        elif keeper_link:
            _print_keepers_link(records, host, port, as_json)
        else:
            _serve(root, records, host, DEFAULT_PORT if port is None else port)


def _print_keepers_link(records: "Records", host: str, port: int | None, as_json: bool) -> None:
    if port:
        records.links.remember(SERVED_AT, address_of(reachable_name(host), port))
    link = records.new_link(KEEPER)
    if as_json:
        print_json({"link": link})
        return
    say(_("Whoever opens this link is the host's keeper. It is shown only now: keep it to yourself."))
    print_link(link)


def _restore(backups: Path, root: Path, records: "Records", as_json: bool) -> None:
    from commands.host.backups import restore_host

    rows = []
    for folder, outcome in restore_host(backups, root, records):
        backup, fault = (str(outcome) if isinstance(outcome, kind) else None for kind in (Path, Refusal))
        rows.append({"folder": folder, "backup": backup, "fault": fault})
        if fault:
            warn(f"{folder}: {fault}")
        elif backup and not as_json:
            say(_("{folder} is restored from {file}.", folder=folder, file=backup))
        elif not as_json:
            say(_("{folder} is already there, and is left as it is.", folder=folder))
    if as_json:
        print_json(rows)
    else:
        say(_("Links work as before. Each restored campaign's clock and news wait for its referee."))
    if any(row["fault"] for row in rows):
        raise click.exceptions.Exit(1)


def _serve(root: Path, records: "Records", host: str, port: int) -> None:
    with listen(host, port) as listener, suppress(KeyboardInterrupt):
        from commands import outbound
        from commands.host.app import HostApp
        from commands.host.rounds import Rounds
        from commands.host.state import Host

        listening_at = address_of(reachable_name(host), listener.getsockname()[1])
        records.links.remember(SERVED_AT, listening_at)
        _prepare_process()
        outbound.restrict()
        with closing(Host(root, records)) as state:
            app = HostApp(state)
            say(_("The host is at {url} (Ctrl-C stops it).", url=f"{listening_at}/"))
            if not any(link.actor == KEEPER and not link.revoked for link in records.links.all()):
                say(_("It has no keeper yet: run this command with --keeper-link."))
            with Rounds(state, app.tell_pages).running():
                run_until_stopped(server_of(app, proxies=_PROXIES, on_stop=app.stop), listener)


def _prepare_process() -> None:
    """For months of running, with a socket for each open page."""
    if platform.libc_ver()[0] == "glibc":  # or each thread keeps a heap of its own, which never shrinks
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 2)
    gc.freeze()
    gc.set_threshold(2_000, 10, 5)  # a command's own thresholds would never free a closed campaign
    sys.setswitchinterval(0.0005)  # or beside a long request, each read of a store would wait 5 ms
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):
            most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
            resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
