"""Revising the world in mid-campaign (N40)."""
