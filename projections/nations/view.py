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
    news={
        "war.declared": "enemy",
        "attack.declared": "defender",
        "sealed_attack.dropped": "nation",
        "battle.ended": "attacker defender",
        "cell.occupied": "former",
        "cell.retaken": "former",
        "cell.ceded": "nation",
        "payment.made": "payee",
        "debt.incurred": "debtor beneficiary",
        "units.leased": "host",
        "units.stationed": "host",
    },
)
