from collections.abc import Callable

import click

from commands.cli.log import under_turn_headings
from commands.console.output import print_json_list, print_table, say
from commands.console.receipts import print_head, print_passage
from commands.console.session import Session, json_option, subcommand
from ledger.core.engine import blank_game
from ledger.core.history import advance, voided_by
from ledger.core.model import Json
from ledger.i18n import N_, _
from projections.database.lookup import check_entry
from projections.database.projector import projector_of
from projections.story import Hindsight, Passage


@subcommand("replay", N_("Tell the history with the standings as they change, and what opened seals held."))
@click.option("--to", "upto", type=int, metavar="N", help=N_("Stop after entry N."))
@click.option("--step", is_flag=True, help=N_("Wait for a key after each entry."))
@json_option
def command(session: Session, upto: int | None, step: bool, as_json: bool) -> None:
    session.service.refresh_if_possible()
    ledger = session.ledger
    newest = ledger.head()[0]
    if upto is not None:
        check_entry(upto, newest)
    hindsight = Hindsight(ledger.published(0, newest))
    if upto is not None:
        hindsight.voided = voided_by(ledger.published(0, upto))
    game, _setup = blank_game(ledger.opened)
    standings: Callable[..., list[Json]] = projector_of(game.rules_name).standings

    def play(line: bytes) -> Passage:
        passage = hindsight.tell(line, game.rules)
        advance(game, passage.entry, line, hindsight.opened, voided=passage.voided)
        return passage

    passages = map(play, ledger.published(0, upto or newest))
    if as_json:
        print_json_list(passage.as_json() | {"standings": standings(game.state)} for passage in passages)
        return
    before: list[Json] = []
    story = (each for each in passages if not (each.voided and each.entry.n in hindsight.repeated))
    for passage in under_turn_headings(story):
        print_passage(passage)
        now = standings(game.state)
        if changed := [row for row in now if row not in before]:
            print_table(changed, indent="    | ")
        before = now
        if step:
            click.pause(_("Press a key to go on."))
    say()
    print_table(before)
    print_head(game.n, game.head)
