"""The modules that declare the orders and events of agreements."""

from ledger.agreements import claims, forming, renaming, secrecy, signing, standing, verdicts

TOPICS = (forming, signing, claims, secrecy, verdicts, standing, renaming)
