"""Encounters and battles (O12, O14–O21)."""
