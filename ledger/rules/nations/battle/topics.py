"""The modules that declare the orders and events of battles."""

from ledger.rules.nations.battle import (
    aftermath,
    allies,
    attack,
    cancelling,
    defence,
    initiative,
    losses,
    orders,
    plans,
    retreat,
    sealed_attacks,
    settlement,
    standing_answers,
    strike,
)

TOPICS = (
    *(attack, sealed_attacks, cancelling, allies, standing_answers, defence),
    *(orders, plans, settlement, initiative, strike, losses, retreat, aftermath),
)
