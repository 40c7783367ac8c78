"""The nation game, as the projections see it."""

from ledger.i18n import N_
from projections.view import GameView, PlayersOption

VIEW = GameView(
    package=__package__,
    rules_package="ledger.rules.nations",
    rank=10,
    title=N_("Nations: land, armies and treaties"),
    players_table="nations",
    player_page="nation",
    map_table="territory",
    players_option=PlayersOption(
        "nations",
        N_("With --rules: the nations, which each get a métropole."),
        N_("The nations, with commas between them"),
    ),
    places_table="territory",
    routine=frozenset(
        {"income.collected", "upkeep.paid", "population.grew", "units.came_home", "losses.owed"}
    ),
    results=frozenset({"battle.ended", "strike.made", "units.fell", "initiative.rolled", "action.done"}),
    great_events=(
        *("campaign.won", "agreement.disclosed", "promise.broken", "war.declared", "war.ended"),
        *("cell.occupied", "cell.retaken", "cell.ceded", "battle.ended"),
        *("alliance.signed", "treaty.signed", "nation.leaves"),
    ),
    news={
        "war.declared": "enemy",
        "attack.declared": "defender",
        "call.refused": "nation",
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
