"""The Civil war scenario, as the projections see it."""

from ledger.i18n import N_
from projections.view import GameView

VIEW = GameView(
    __package__,
    players_table="sides",
    player_page="side",
    map_table="tokens",
    turn_name=N_("Round {turn}"),
    routine=frozenset({"turn.handed_over"}),
)
