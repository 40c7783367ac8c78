"""The modules that declare the orders and events of battles."""

from ledger.rules.nations.battle import aftermath, attack, blows, defence, orders, plans

TOPICS = (attack, defence, orders, plans, blows, aftermath)
