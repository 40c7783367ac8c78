"""Actions and holdings, which a setup defines as data (N41–N43)."""
