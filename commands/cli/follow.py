from typing import TYPE_CHECKING

import click

from commands.console.output import one_line, print_json, say, warn
from commands.console.session import Session, json_option, subcommand
from ledger.core.model import Json
from ledger.i18n import N_, _, ngettext

if TYPE_CHECKING:
    from commands.forum.threads import Thread


@subcommand("follow", N_("Follow a forum thread, by its address or its feed's. Its posts go to the inbox."))
@click.argument("url", required=False)
@click.option("--list", "listing", is_flag=True, help=N_("List the threads that are followed."))
@click.option("--remove", is_flag=True, help=N_("Stop following it."))
@json_option
def command(session: Session, url: str | None, listing: bool, remove: bool, as_json: bool) -> None:
    from commands.forum.following import Forum
    from commands.inbox.inbox import Inbox

    forum, turn = Forum(session.service), session.ledger.public_game().state.turn
    if listing == (url is not None) or (listing and remove):
        raise click.UsageError(_("Give a thread's address, or --list."))
    if url is None:
        threads = forum.threads.all()
        if as_json:
            print_json([_as_json(thread, turn) for thread in threads])
            return
        for thread in threads:
            say(one_line(f"{thread.title}  {thread.address}"))
            for text in thread.warnings(turn):
                warn(f"  {text}")
        if not threads:
            say(_("No thread is followed yet."))
        return
    if remove:
        forum.threads.remove(thread := forum.named(url))
        told = _("“{title}” is no longer followed.", title=thread.title)
    else:
        thread, inbox = forum.follow(url), Inbox(session.service)
        inbox.catch_up()
        waiting = ngettext(
            "{count} post waits in the inbox.", "{count} posts wait in the inbox.", len(inbox.waiting())
        )
        told = (
            f"{_('“{title}” is followed, through {feed}', title=thread.title, feed=thread.feed)}\n{waiting}"
        )
    if as_json:
        print_json(_as_json(thread, turn))
    else:
        say(told)


def _as_json(thread: "Thread", turn: int) -> Json:
    return {
        "url": thread.address,
        "feed": thread.feed,
        "title": thread.title,
        "fetched_at": thread.fetched_at,
        "trouble": thread.trouble or None,
        "warnings": thread.warnings(turn),
    }
