"""The public tables of the operations game."""
