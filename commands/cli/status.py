from commands.console.output import print_json, print_table, say
from commands.console.receipts import how_to_start, print_awaited, print_head
from commands.console.session import Session, json_option, subcommand
from ledger.core.model import Json
from ledger.i18n import N_, _, listing, ngettext
from ledger.i18n.keywords import keyword
from ledger.i18n.naming import shown
from ledger.language.writer import actor_name


@subcommand("status", N_("The turn, the standings, and who owes which answer or payment."))
@json_option
def command(session: Session, as_json: bool) -> None:
    if not as_json:
        print_status(session)
        return
    game, standings, awaited, overdue = session.service.status()
    state = game.state
    print_json(
        {
            "name": state.name,
            "rules": game.rules_name,
            "turn": state.turn,
            "ended": state.ended,
            "deadline": state.deadline,
            "paused": bool(state.paused_at),
            "graces": [
                {"actor": step.closing.player, "cell": step.closing.cell, "until": step.at.isoformat()}
                for step in session.ledger.timetable(game).graces()
            ],
            "clock_waits": (hold := session.service.hold()) and hold.name.lower(),
            "clock": state.schedule and state.schedule.fields(),
            "standings": standings,
            "awaited": [owed._asdict() for owed in awaited],
            "overdue": [owed._asdict() for owed in overdue],
            "silent": session.service.silent(game),
            "silent_turns": session.service.silent_turns(game),
            "vacant": state.vacant,
            "winners": state.winners,
            "commitment": None if state.ended else state.dice.commitment,
            "entries": game.n,
            "head": game.head,
        }
    )


def print_status(session: Session) -> None:
    game, standings, awaited, overdue = session.service.status()
    state = game.state
    heading = N_("{name}: over, in turn {turn}") if state.ended else N_("{name}: turn {turn}")
    say(_(heading, name=state.name, turn=state.turn), bold=True)
    for line in session.ledger.timetable(game).in_words():
        say(line)
    if hold := session.service.hold():
        say(how_to_start(hold))
    if state.deadline and not state.paused_at and (silent := session.service.silent(game)):
        say(_("No order yet from {players}.", players=listing(silent)))
    for player in state.vacant:
        say(_("The seat of {player} is vacant.", player=player))
    if state.winners:
        say(_("The campaign is won by {winners}.", winners=listing(state.winners)))
    for player, turns in session.service.silent_turns(game).items():
        if turns and not state.ended:
            say(
                ngettext(
                    "{player} has been silent for {count} turn.",
                    "{player} has been silent for {count} turns.",
                    turns,
                    player=player,
                )
            )
    say()
    print_table([_for_people(row) for row in standings])
    say()
    print_awaited(awaited)
    if overdue:
        say(_("Overdue:"), bold=True)
    for actor, what, instalments in overdue:
        say("    " + _("{actor}: {what}", actor=actor_name(actor), what=what))
        say(f"        {instalments}")
    if not (awaited or overdue or state.ended):
        say(_("Nobody owes an answer or a payment."))
    print_head(game.n, game.head)


def _for_people(row: Json) -> Json:
    (column, name), *_others = row.items()
    return row | {column: shown(name)} | ({"role": keyword(row["role"])} if "role" in row else {})
