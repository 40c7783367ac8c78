"""The modules that declare the orders and events of agreements."""

from ledger.agreements import claims, forming, secrecy, signing, standing, verdicts

TOPICS = (forming, signing, claims, secrecy, verdicts, standing)
