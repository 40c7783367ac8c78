import sys

import click

from commands.console.ordering import as_option
from commands.console.session import Session, subcommand
from commands.play.sitting import TableSession
from ledger import limits
from ledger.i18n import N_, _
from ledger.inputs.text import check_size, decode
from ledger.language.order_lines import find_actor


@subcommand("play", N_("A prompt for a real table, which keeps sealed orders off the shared screen."))
@as_option
def command(session: Session, actor: str | None) -> None:
    actor = actor and find_actor(actor, session.public_game().state)
    if sys.stdin.isatty():
        from commands.play.prompt import Prompt

        Prompt(session, actor).run()
        return
    sitting = TableSession(session, actor)
    # Line by line, so that a script may wait for each receipt.
    for number, line in enumerate(
        iter(lambda: sys.stdin.buffer.readline(limits.ORDER_FILE_BYTES + 1), b""), start=1
    ):
        check_size(line, limits.ORDER_FILE_BYTES, _("standard input"))
        for text in decode(line).splitlines():
            sitting.take(text, number)
        if sitting.over:
            break
    if sitting.refusals:
        raise click.exceptions.Exit(1)
