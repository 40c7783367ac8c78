"""The prompt for a real table, whose screen everyone can see."""
