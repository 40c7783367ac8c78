"""The operations game: armies on a square grid, half a day at a time (O1–O21)."""
