"""The operations game, as the projections see it."""

from ledger.i18n import N_
from projections.view import GameView

VIEW = GameView(
    package=__package__,
    rules_package="ledger.rules.operations",
    rank=20,
    title=N_("Operations: two sides, with hidden moves"),
    players_table="sides",
    player_page="side",
    map_table="troops",
    turn_name=N_("Day {turn}"),
    routine=frozenset({"troop.sighted", "troop.hidden", "assets.sighted", "side.passed", "choice.given"}),
    results=frozenset({"battle.ended", "round.fought"}),
    great_events=(
        *("victory.decided", "promise.broken", "battle.ended", "tower.held"),
        *("treaty.signed", "alliance.signed"),
    ),
    news={"encounter.began": "sides"},
)
