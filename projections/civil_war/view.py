"""The Civil war scenario, as the projections see it."""

from ledger.i18n import N_
from projections.view import GameView

VIEW = GameView(
    package=__package__,
    rules_package="ledger.rules.civil_war",
    rank=30,
    title=N_("Civil war: a battle on a tabletop"),
    players_table="sides",
    player_page="side",
    map_table="tokens",
    turn_name=N_("Round {turn}"),
    results=frozenset({"models.lost", "civilians.killed", "hits.rolled", "shot.fired_blind"}),
    great_events=("game.decided", "civilians.rescued", "civilians.killed", "trap.sprung", "unit.spawned"),
    routine=frozenset({"turn.handed_over"}),
)
