"""The modules that declare the orders and events of battles."""

from ledger.rules.nations.battle import (
    aftermath,
    allies,
    attack,
    defence,
    initiative,
    losses,
    orders,
    plans,
    retreat,
    strike,
)

TOPICS = (attack, allies, defence, orders, plans, initiative, strike, losses, retreat, aftermath)
