"""Battles, from the attack to the aftermath (N4–N17, N23)."""
