"""The nation game, as the projections see it."""

from projections.view import GameView

VIEW = GameView(
    __package__,
    players_table="nations",
    player_page="nation",
    map_table="territory",
    routine=frozenset(
        {"income.collected", "upkeep.paid", "population.grew", "units.came_home", "losses.owed"}
    ),
)
