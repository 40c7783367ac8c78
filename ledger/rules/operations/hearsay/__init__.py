"""Deciding orders again, for the audit, while the troops are sealed."""
