"""Treaties and contracts: what nations promise each other, and pay (N24–N29, N33)."""
