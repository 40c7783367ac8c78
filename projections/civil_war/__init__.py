"""The public tables of the Civil war scenario."""
