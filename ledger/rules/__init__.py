"""One package per rule set, reached through `ledger.registry`."""
