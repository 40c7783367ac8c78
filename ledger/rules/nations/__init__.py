"""The nation game: combat, conquest, alliances and mercenaries (N1–N34)."""
