"""The nation game's public tables."""
