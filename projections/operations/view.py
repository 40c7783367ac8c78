"""The operations game, as the projections see it."""

from ledger.i18n import N_
from projections.view import GameView

VIEW = GameView(
    __package__,
    players_table="sides",
    player_page="side",
    map_table="troops",
    turn_name=N_("Day {turn}"),
    routine=frozenset({"troop.sighted", "troop.hidden", "assets.sighted", "side.passed", "choice.given"}),
    news={"encounter.began": "sides"},
)
