from collections.abc import Iterable

import click

from commands.console.output import print_json_list, say
from commands.console.receipts import print_passage
from commands.console.session import Session, json_option, subcommand
from ledger.core.entry import read_entry
from ledger.i18n import N_, _
from ledger.language.order_lines import find_actor
from projections.story import Hindsight, Passage


@subcommand("log", N_("Tell the history as a story."))
@click.option("--turn", type=int, metavar="T", help=N_("Only this turn."))
@click.option("--actor", metavar="ACTOR", help=N_("Only this player's orders."))
@click.option("--last", type=click.IntRange(1), metavar="N", help=N_("Only the newest N entries."))
@json_option
def command(session: Session, turn: int | None, actor: str | None, last: int | None, as_json: bool) -> None:
    game, ledger = session.public_game(), session.ledger
    actor = actor and find_actor(actor, game.state)
    after = max(game.n - last, 0) if last else 0
    hindsight = Hindsight(ledger.published(after, game.n))

    def is_asked_for(line: bytes) -> bool:
        entry = read_entry(line)
        is_told = as_json or entry.n not in hindsight.repeated
        return is_told and turn in (None, entry.turn) and actor in (None, entry.actor)

    lines = filter(is_asked_for, ledger.published(after, game.n))
    passages = (hindsight.tell(line, game.rules) for line in lines)
    if as_json:
        print_json_list(passage.as_json() for passage in passages)
        return
    for passage in under_turn_headings(passages):
        print_passage(passage)


def under_turn_headings(passages: Iterable[Passage]) -> Iterable[Passage]:
    turn = None
    for passage in passages:
        if passage.entry.turn != turn:
            say(("" if turn is None else "\n") + _("== Turn {turn} ==", turn=passage.entry.turn), bold=True)
            turn = passage.entry.turn
        yield passage
