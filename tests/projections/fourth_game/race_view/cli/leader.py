from race_rules.game import Track

from commands.console.output import say
from commands.console.session import subcommand
from ledger.errors import Refusal


@subcommand("leader", "Name the runner who is ahead.")
def command(session):
    track = session.public_game().state
    if not isinstance(track, Track):
        raise Refusal("Only a race has a leader.")
    say(max(track.places, key=track.places.get))
